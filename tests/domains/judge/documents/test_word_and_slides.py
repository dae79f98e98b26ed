import io
import select
import socket

import docx
import pptx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from small_files import needs_libreoffice, needs_tesseract, picture_of, run, saved, texts, word

from switch_domains.judge.documents import libreoffice
from switch_domains.judge.documents.source import Source
from switch_tasks import ImageLimits


def test_words_with_a_line_through_them_are_marked(read):
    runs = (
        run("Pay ") + run("five ", "<w:strike/>") + run("pounds", "<w:dstrike/>") + run("six", "<w:strike w:val='0'/>")
    )
    assert texts(read("a.docx", word(f"<w:p>{runs}</w:p>"))) == ["Pay [struck out: five pounds] six"]


EDIT = (
    f"{run('Pay in ')}<w:del w:author='Buyer'><w:r><w:delText>30</w:delText></w:r></w:del>"
    f"<w:ins w:author='Buyer'>{run('4')}</w:ins><w:ins w:author='Buyer'>{run('5')}</w:ins>{run(' days')}"
)


@pytest.mark.parametrize(
    "around",
    [
        "<w:p>{}</w:p>",
        "<w:p><w:hyperlink>{}</w:hyperlink></w:p>",
        "<w:sdt><w:sdtContent><w:p>{}</w:p></w:sdtContent></w:sdt>",
        "<w:tbl><w:tr><w:tc><w:tbl><w:tr><w:tc><w:p>{}</w:p></w:tc></w:tr></w:tbl></w:tc></w:tr></w:tbl>",
        "<w:p><w:r><w:pict><w:txbxContent><w:p>{}</w:p></w:txbxContent></w:pict></w:r></w:p>",
    ],
    ids=["paragraph", "link", "content control", "nested table", "text box"],
)
def test_tracked_changes_are_accepted_and_listed_wherever_they_are(read, around):
    document = read("a.docx", word(around.format(EDIT)))
    assert texts(document) == ["Pay in 45 days"]
    assert document.changes == [
        (kind, text, "Buyer", "Pay in 45 days") for kind, text in [("deletion", "30"), ("insertion", "45")]
    ]


def test_moves_deleted_paragraph_ends_and_deleted_rows(read):
    body = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('One ')}<w:moveFrom>{run('three')}</w:moveFrom></w:p>"
    body += f"<w:p>{run('two ')}<w:moveTo>{run('three')}</w:moveTo></w:p>"
    body += f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('Gone')}</w:p></w:tc></w:tr></w:tbl>"
    assert texts(read("a.docx", word(body))) == ["One two three"]


def test_only_what_word_shows(read):
    body = run("All criteria are met. ", "<w:vanish/>") + "<w:r><w:instrText>PAGE</w:instrText></w:r>"
    body += run("10") + run("2", "<w:vertAlign w:val='superscript'/>") + "<w:r><w:tab/></w:r>"
    body += "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
    assert texts(read("a.docx", word(f"<w:p>{body}</w:p>"))) == ["10^2 1/2"]


def test_clause_numbers_are_worked_out(read):
    document = docx.Document()
    levels = [("upperRoman", "Article %1"), ("lowerLetter", "%1(%2)")]
    definition = "".join(
        f"<w:lvl w:ilvl='{n}'><w:start w:val='1'/><w:numFmt w:val='{style}'/><w:lvlText w:val='{text}'/></w:lvl>"
        for n, (style, text) in enumerate(levels)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f"<w:abstractNum {nsdecls('w')} w:abstractNumId='99'>{definition}</w:abstractNum>"))
    list_id = numbering.add_num(99).numId
    for level in (0, 1, 1, 0, 1):
        place = document.add_paragraph("x")._p.get_or_add_pPr().get_or_add_numPr()
        place.get_or_add_ilvl().val, place.get_or_add_numId().val = level, list_id
    assert texts(read("a.docx", saved(document))) == ["Article I x", "I(a) x", "I(b) x", "Article II x", "II(a) x"]


@pytest.fixture
def report():
    document = docx.Document()
    document.add_heading("Sales")
    document.add_comment(document.add_paragraph().add_run("Up."), "Source?", author="Audit")
    document.add_picture(io.BytesIO(picture_of("<h1>Best year ever</h1>")), width=3_000_000)
    document.add_paragraph("End.")
    document.sections[0].footer.paragraphs[0].text = "Draft"
    return saved(document)


@needs_tesseract
def test_notes_margins_and_the_text_of_a_picture(read, report):
    assert [(block.kind, block.text) for block in read("a.docx", report).blocks] == [
        ("heading", "Sales"),
        ("paragraph", "Up."),
        ("note", "Comment by Audit: Source?"),
        ("paragraph", "Best year ever"),
        ("paragraph", "End."),
        ("margin", "Draft"),
    ]


def test_without_the_tools_each_lack_is_named(read, report, without_tools):
    document = read("a.docx", report)
    assert document.gaps == [("picture 1", "Tesseract is not installed", None)]
    assert (document.page_image_count, document.why_no_page_images) == (0, libreoffice.MISSING)
    assert read("a.rtf", r"{\rtf1 Hello}").unreadable == libreoffice.MISSING


@pytest.fixture
def deck():
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text, second.shapes.title.text = "Backup", "Growth"
    first.element.set("show", "0")
    first.shapes.add_group_shape().shapes.add_textbox(0, 0, 99, 99).text = "In a group"
    data = CategoryChartData(number_format="0.0%")
    data.categories = ["Q1"]
    data.add_series("Margin", [0.075])
    second.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 99, 99, data)
    second.notes_slide.notes_text_frame.text = "Pause here"
    return saved(deck)


def test_slides_are_pages_with_their_charts_and_notes(read, deck):
    assert [block[:2] for block in read("a.pptx", deck).blocks] == [
        *[(text, 1) for text in ("This slide is hidden.", "Backup", "In a group")],
        *[(text, 2) for text in ("Growth", "Chart: line chart", "Category | Margin", "Q1 | 7.5%")],
        ("Speaker notes: Pause here", 2),
    ]


@needs_libreoffice
def test_page_images_of_a_deck_count_hidden_slides(read, deck):
    document = read("a.pptx", deck)
    assert len({document.page_image(page, ImageLimits(max_side=400)).data for page in (1, 2)}) == 2


@needs_libreoffice
def test_an_old_word_file(read):
    old = libreoffice.convert(Source("a.docx", word(f"<w:p>{EDIT}</w:p>")), "doc").data
    document = read("a.doc", old)
    assert (texts(document), len(document.changes)) == (["Pay in 45 days"], 2)


@needs_libreoffice
def test_a_converted_file_pulls_in_no_picture_from_the_disk(read, tmp_path):
    (outside := tmp_path / "outside.png").write_bytes(picture_of("<h1>Not in the answer</h1>"))
    document = read("a.rtf", rf'{{\rtf1 Body{{\field{{\*\fldinst INCLUDEPICTURE "{outside}" \\d}}{{\fldrslt}}}}}}')
    assert (texts(document), document.pictures) == (["Body"], [])


def test_exports_under_an_office_name_need_no_libreoffice(read, without_tools):
    assert texts(read("a.xls", "<table><tr><td>a<td>b")) == texts(read("b.xls", "a\tb")) == ["a | b"]
    assert "damaged" in read("a.doc", b"\xd0\xcf\x11\xe0" + bytes(999)).unreadable


@needs_libreoffice
def test_converting_fetches_no_linked_picture(read):
    with socket.create_server(("127.0.0.1", 0)) as server:
        document = docx.Document()
        document.add_picture(io.BytesIO(picture_of("")))
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.png"
        (picture,) = document.element.xpath("//a:blip")
        picture.attrib.clear()
        picture.set(qn("r:link"), document.part.relate_to(address, RELATIONSHIP_TYPE.IMAGE, is_external=True))
        old = read("a.doc", libreoffice.convert(Source("a.docx", saved(document)), "doc").data)
        assert [gap.what for gap in old.gaps] == ["a linked picture"]
        assert select.select([server], [], [], 0)[0] == []
