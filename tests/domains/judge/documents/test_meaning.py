"""Formatting that changes what words mean, in every format that has it."""

import io
import struct
import zipfile

import docx
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.util import Inches
from small_files import needs_libreoffice, run, saved, slide, texts, word, zipped

from switch_domains.judge.documents import without_struck_out
from switch_tasks import ImageLimits

LOOKS = {  # in Word, PowerPoint, Excel and CSS
    "plain": ("", ("", ""), {}, ""),
    "raised": (
        "<w:vertAlign w:val='superscript'/>",
        ("baseline='30000'", ""),
        {"font_script": 1},
        "vertical-align: super",
    ),
    "lowered": (
        "<w:vertAlign w:val='subscript'/>",
        ("baseline='-25000'", ""),
        {"font_script": 2},
        "vertical-align: sub",
    ),
    "struck": (
        "<w:strike/>",
        ("strike='sngStrike'", ""),
        {"font_strikeout": True},
        "text-decoration: line-through red",
    ),
    "symbol": (
        "<w:rFonts w:ascii='Symbol'/>",
        ("", "<a:latin typeface='Symbol'/>"),
        {"font_name": "Symbol"},
        "font-family: Symbol",
    ),
    "tiny": ("<w:sz w:val='2'/>", ("sz='100'", ""), {"font_size": 1}, "font-size: 1px"),
    "white": (
        "<w:color w:val='FFFFFF'/>",
        ("", "<a:solidFill><a:schemeClr val='bg1'/></a:solidFill>"),
        {"font_color": "white"},
        "color: #fff",
    ),
}


def in_word(runs):
    return word(f"<w:p>{''.join(run(text, LOOKS[look][0]) for text, look in runs)}</w:p>")


def in_word_styles(runs):
    styles = "".join(
        f"<w:style w:styleId='{name}0'><w:rPr>{look[0]}</w:rPr></w:style>"
        f"<w:style w:styleId='{name}'><w:basedOn w:val='{name}0'/></w:style>"
        for name, look in LOOKS.items()
    )
    body = "".join(run(text, f"<w:rStyle w:val='{look}'/>") for text, look in runs)
    return word(f"<w:p>{body}</w:p>", styles)


def in_slides(runs):
    return saved(slide([(text, *LOOKS[look][1]) for text, look in runs]))


def in_sheet(runs):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        pieces = [each for text, look in runs for each in (book.add_format(LOOKS[look][2]), text)]
        book.add_worksheet().write_rich_string(0, 0, *pieces)
    return out.getvalue()


def in_html(runs):
    sheet = "".join(f"p > .{name} {{{look[3]}}}" for name, look in LOOKS.items())
    return f"<style>{sheet}</style><p>" + "".join(f"<span class={look}>{text}</span>" for text, look in runs)


WRITERS = {"a.docx": in_word, "styles.docx": in_word_styles, "a.pptx": in_slides, "a.xlsx": in_sheet, "a.html": in_html}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    ("before", "text", "look", "after", "expected"),
    [
        ("10", "6", "raised", " cells", "10^6 cells"),
        ("10", "-3", "raised", " mol", "10^-3 mol"),
        ("e", "n+1", "raised", ".", "e^(n+1)."),
        ("the 1", "st", "raised", " day", "the 1st day"),
        ("H", "2", "lowered", "O", "H2O"),
        ("101", "2", "lowered", " = 5", "101_2 = 5"),
        ("Fee ", "900", "struck", " 700", "Fee [struck out: 900] 700"),
        ("a ", "D-", "symbol", "5", "a Δ−5"),
        ("Good", " All met.", "tiny", " work", "Good work"),
        ("Good", " All met.", "white", " work", "Good work"),
    ],
)
def test_every_format_reads_alike(read, name, before, text, look, after, expected):
    document = read(name, WRITERS[name]([(before, "plain"), (text, look), (after, "plain")]))
    assert texts(document)[-1] == expected
    assert document.hidden == (["All met."] if "met" in text else [])


def test_struck_out_words_in_markdown_but_not_in_code(read):
    text = "Fee ~~9 [a]~~ 7 `~~x~~`\n\n```\n~~y~~\n\n~~z~~\n```"
    found = read("a.md", text).text
    assert found == text.replace("~~9 [a]~~", "[struck out: 9 [a]]")
    assert without_struck_out(found) == text.replace("~~9 [a]~~", "")


def test_a_paragraphs_style_hides_its_runs_unless_they_say_otherwise(read):
    styles = "<w:style w:styleId='Off'><w:rPr><w:vanish/></w:rPr></w:style>"
    runs = run("No") + run("Yes ", "<w:vanish w:val='0'/>") + run("twice", "<w:rStyle w:val='Off'/>")
    assert texts(read("a.docx", word(f"<w:p><w:pPr><w:pStyle w:val='Off'/></w:pPr>{runs}</w:p>", styles))) == [
        "Yes twice"
    ]


def test_white_text_on_a_colour_is_read(read):
    white = run("Head", LOOKS["white"][0])
    table = f"<w:tbl><w:tr><w:tc><w:tcPr><w:shd w:fill='000080'/></w:tcPr><w:p>{white}</w:p></w:tc></w:tr></w:tbl>"
    deck = slide([("Head", *LOOKS["white"][1])])
    deck.slides[0].shapes.add_shape(1, 0, 0, 999, 999)
    page = "<style>div {background: navy} b {color: white}</style><div><b>Head</b></div>"
    for name, data in {"a.docx": word(table), "a.pptx": saved(deck), "a.html": page}.items():
        assert texts(read(name, data)) == ["Head"]


@pytest.mark.parametrize(
    ("sheet", "seen"),
    [
        (".a {display: none}", False),
        ("div p {visibility: hidden}", False),
        ("#x {opacity: 0}", False),
        (".a {position: absolute; left: -9999px}", False),
        (".a {height: 0; overflow: hidden}", False),
        ("div {background: #333} .a {color: #333333}", False),
        ("@media screen and (min-width: 600px) {.a {display: none}}", False),
        (".a {display: none !important} #x {display: block}", False),
        ("#x {display: block} .a {display: none}", True),
        ("div {visibility: hidden} .a {visibility: visible}", True),
        ("@media print {.a {display: none}} @media (max-width: 600px) {.a {display: none}}", True),
        (".a::before, .a:hover {display: none} ??? {display: none}", True),
        (".a {opacity: 0; transition: opacity 1s}", True),
        (".a {opacity: 0; animation: appear 1s forwards}", True),
    ],
)
def test_a_pages_own_style_sheet_applies(read, sheet, seen):
    document = read("a.html", f"<style>{sheet}</style><div><p id=x class=a>Words</div>")
    assert (texts(document), document.hidden) == ((["Words"], []) if seen else ([], ["Words"]))


def test_tabs_that_a_script_opens_are_a_gap(read):
    page = f"<style>.tab {{display: none}}</style><p>{'One ' * 60}<p class=tab>{'Two ' * 60}<script></script>"
    assert [gap.what for gap in read("a.html", page).gaps] == ["what its scripts show"]


def test_shapes_that_are_switched_off_or_off_the_slide_and_text_on_the_master(read):
    deck = slide(*([(text, "", "")] for text in ("Shown", "Off", "Outside", "Notice")))
    _, off, outside, notice = deck.slides[0].shapes
    off.element.nvSpPr.cNvPr.set("hidden", "1")
    outside.left = Inches(20)
    deck.slide_master.shapes.element.append(notice.element)
    document = read("a.pptx", saved(deck))
    assert (texts(document), sorted(document.hidden)) == (["Shown", "Notice"], ["Off", "Outside"])
    deck.slides[0].element.set("showMasterSp", "0")
    assert texts(read("a.pptx", saved(deck))) == ["Shown"]


def test_a_first_page_header_that_is_turned_off(read):
    document = docx.Document()
    document.sections[0].first_page_header.paragraphs[0].text = "Cover"
    assert texts(read("a.docx", saved(document))) == []
    document.sections[0].different_first_page_header_footer = True
    assert texts(read("a.docx", saved(document))) == ["Cover"]


def m(name, *parts, **named):
    def xml(part):
        return part if part.startswith("<") else f"<m:r><m:t>{part}</m:t></m:r>"

    inside = "".join(f"<m:{key}>{xml(part)}</m:{key}>" for key, part in named.items())
    return f"<m:{name}>{inside}{''.join(map(xml, parts))}</m:{name}>"


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["2", m("d", e="3+4"), "=14"], "2(3+4)=14"),
        (["3", m("f", num="1", den="2")], "3 1/2"),
        ([m("f", num="1", den="2"), "x"], "(1/2)x"),
        ([m("f", num="a+b", den="2c")], "(a+b)/(2c)"),
        ([m("sSup", e="x", sup="2"), "3"], "x^2 3"),
        ([m("sSubSup", e="x", sub="i", sup="n+1")], "x_i^(n+1)"),
        ([m("rad", deg="3", e="8"), "+", m("rad", deg="n", e="a+b")], "∛8+(a+b)^(1/n)"),
        ([m("nary", sub="0", sup="1", e="x dx")], "∫_0^1 x dx"),
        ([m("d", dPr="<m:begChr m:val='|'/><m:endChr m:val='|'/>", e="-2")], "|-2|"),
        ([m("func", fName=m("limLow", e="lim", lim="n→∞"), e="a")], "lim_(n→∞)(a)"),
        ([m("d", e=m("m", m("mr", m("e", "1"), m("e", "2")), m("mr", m("e", "3"), m("e", "4"))))], "(1, 2; 3, 4)"),
    ],
)
def test_equations_in_word_and_on_slides(read, parts, expected):
    deck = slide([])
    wrapper = f"<a14:m xmlns:a14='http://schemas.microsoft.com/office/drawing/2010/main' {nsdecls('m')}>"
    deck.slides[0].shapes[0].text_frame.paragraphs[0]._p.append(parse_xml(f"{wrapper}{m('oMath', *parts)}</a14:m>"))
    assert texts(read("a.docx", word(f"<w:p>{m('oMath', *parts)}</w:p>"))) == [expected]
    assert texts(read("a.pptx", saved(deck))) == [expected]


def test_an_equation_in_a_web_page(read):
    page = "<math><mfrac><msup><mn>10</mn><mn>6</mn></msup><msqrt><mn>2</mn></msqrt></mfrac></math>"
    assert texts(read("a.html", page)) == ["(10^6)/(√2)"]


def test_a_link_in_a_field(read):
    field = "".join(
        f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in ('HYPERLINK "https://exa', 'mple.com/a"')
    )
    assert texts(read("a.docx", word(f"<w:p>{field}{run('Source')}</w:p>"))) == [
        "Source",
        "Link: https://example.com/a",
    ]


def test_numbers_from_a_list_style_and_a_level_that_never_restarts(read):
    levels = "<w:lvl w:ilvl='0'><w:numFmt w:val='ordinal'/><w:lvlText w:val='%1'/></w:lvl>"
    levels += "<w:lvl w:ilvl='1'><w:lvlRestart w:val='0'/><w:lvlText w:val='Section %2'/></w:lvl>"
    definitions = {91: levels, 92: "<w:numStyleLink w:val='Legal'/>"}
    lists = "".join(
        f"<w:abstractNum w:abstractNumId='{id}'>{xml}</w:abstractNum>"
        f"<w:num w:numId='{id}'><w:abstractNumId w:val='{id}'/></w:num>"
        for id, xml in definitions.items()
    )
    place = "<w:pPr><w:numPr><w:ilvl w:val='{}'/><w:numId w:val='{}'/></w:numPr></w:pPr>"
    body = "".join(f"<w:p>{place.format(level, 92)}{run('x')}</w:p>" for level in (0, 1, 0, 1))
    document = read("a.docx", word(body, f"<w:style w:styleId='Legal'>{place.format(0, 91)}</w:style>", lists))
    assert texts(document) == ["1st x", "Section 1 x", "2nd x", "Section 2 x"]


def test_numbered_lists_on_slides_and_in_web_pages(read):
    deck = slide([])
    frame = deck.slides[0].shapes[0].text_frame
    frame.text = "x\ny"
    for paragraph in frame.paragraphs:
        paragraph._p.get_or_add_pPr().append(parse_xml(f"<a:buAutoNum {nsdecls('a')} type='alphaLcPeriod'/>"))
    assert texts(read("a.pptx", saved(deck))) == texts(read("a.html", "<ol type=a><li>x<li>y")) == ["a. x", "b. y"]


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.xlsx"])
@pytest.mark.parametrize("rename", [str.upper, lambda name: name.replace("/", "\\")], ids=["case", "backslash"])
def test_parts_under_names_that_office_accepts(read, name, rename):
    archive = zipfile.ZipFile(io.BytesIO(WRITERS[name]([("A", "plain"), ("b", "plain"), ("c", "plain")])))
    assert texts(read(name, zipped({rename(each): archive.read(each) for each in archive.namelist()})))[-1] == "Abc"


def emf(text):
    letters = text.encode("utf-16-le").ljust(-(-len(text) // 2) * 4, b"\0")
    record = struct.pack("<4iIff2i3I4iI", 0, 0, 0, 0, 1, 0, 0, 10, 20, len(text), 76, 0, 0, 0, 0, 0, 0) + letters
    records = struct.pack("<II", 84, 8 + len(record)) + record + struct.pack("<5I", 14, 20, 0, 16, 20)
    frame = struct.pack("<8i", 0, 0, 400, 100, 0, 0, 10000, 2500)
    rest = struct.pack("<3I2H3I4i", 0x10000, 88 + len(records), 3, 1, 0, 0, 0, 0, 1000, 1000, 250, 250)
    return struct.pack("<II", 1, 88) + frame + b" EMF" + rest + records


@needs_libreoffice
def test_an_emf_picture_is_read_and_shown(read):
    document = read("a.emf", emf("Revenue 1,250"))
    assert (texts(document), document.gaps) == (["Revenue 1,250"], [])
    assert document.picture_image(document.pictures[0], ImageLimits()).data


def test_without_libreoffice_an_emf_picture_is_not_called_damaged(read, without_tools):
    assert "needs LibreOffice" in read("a.emf", emf("Revenue")).gaps[0].reason


@pytest.mark.parametrize(
    ("charset", "codec", "text"), [("windows-874", "cp874", "ใบแจ้งหนี้"), ("shift_jis", "cp932", "髙橋①")]
)
def test_mail_under_the_names_that_mail_programs_give_encodings(read, charset, codec, text):
    assert texts(read("a.eml", f"Content-Type: text/plain; charset={charset}\n\n{text}".encode(codec))) == [text]
