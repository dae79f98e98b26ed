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
