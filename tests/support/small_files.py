"""Small files to read in tests."""

import io
import shutil
import zipfile

import docx
import pptx
import pymupdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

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


def word(body, styles="", numbering=""):
    """A Word file from the XML of its body, and of any more styles and lists."""
    document = docx.Document()
    holders = (document.element.body, document.styles.element, document.part.numbering_part.element)
    for holder, xml in zip(holders, (body, styles, numbering), strict=True):
        holder[:0] = parse_xml(f"<w:body {nsdecls('w', 'm', 'wp')}>{xml}</w:body>")
    return saved(document)


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def slide(*shapes):
    """A deck of one slide. A shape is a list of runs: a text, and the attributes and children of its properties."""
    deck = pptx.Presentation()
    page = deck.slides.add_slide(deck.slide_layouts[6])
    for runs in shapes:
        paragraph = page.shapes.add_textbox(0, 0, 99, 99).text_frame.paragraphs[0]._p
        for text, attributes, children in runs:
            xml = f"<a:r {nsdecls('a')}><a:rPr {attributes}>{children}</a:rPr><a:t>{text}</a:t></a:r>"
            paragraph.append(pptx.oxml.parse_xml(xml))
    return deck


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
