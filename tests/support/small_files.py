"""Small files to read in tests."""

import io
import shutil
import zipfile

import pymupdf
import pytest

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")


def texts(document, kind=None):
    assert document.unreadable is None
    return [block.text for block in document.blocks if kind in (None, block.kind)]


def pdf(*pages, **saving):
    """A page is a text, a picture's bytes, or a list of (x, y, text) in the order in which they are stored."""
    document = pymupdf.open()
    for content in pages:
        page = document.new_page()
        if isinstance(content, bytes):
            page.insert_image(page.rect, stream=content)
        elif isinstance(content, str):
            page.insert_htmlbox(page.rect + (72, 72, -72, -72), content)  # noqa: RUF005
        else:
            for x, y, text in content:
                page.insert_text((x, y), text)
    return document.tobytes(**saving)


def endless_pdf():
    """3 KB whose form objects nest ten deep, ten to a level."""
    document = pymupdf.open(stream=pdf([(72, 72, "Words")]))
    inner, drawing = None, b"0 0 m 1 1 l S"
    for _ in range(11):
        form = document.get_new_xref()
        resources = f"/Resources<</XObject<</F {inner} 0 R>>>>" if inner else ""
        document.update_object(form, f"<</Type/XObject/Subtype/Form/BBox[0 0 99 99]{resources}>>")
        document.update_stream(form, drawing)
        inner, drawing = form, b"/F Do " * 10
    document.xref_set_key(document[0].xref, "Resources", f"<</XObject<</F {inner} 0 R>>>>")
    document.update_stream(document[0].get_contents()[0], b"/F Do")
    return document.tobytes()


def picture_of(html, turned=0):
    page = pymupdf.open(stream=pdf(html))[0]
    return page.get_pixmap(matrix=pymupdf.Matrix(2, 2).prerotate(turned)).tobytes()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def saved(document):
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()
