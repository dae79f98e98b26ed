import io
import itertools
import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import PIL.Image
import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_files import needs_tesseract, pdf, picture_of, texts

from switch_domains.judge.documents import UnreadableError, layout
from switch_tasks import ImageLimits

TABLE = [("Region", "Town", "Staff"), ("North", "Alder", "12"), ("South", "Birch", "7"), ("East", "Cedar", "30")]
CELLS = [(72 + 150 * c, 100 + 14 * r, cell) for r, row in enumerate(TABLE) for c, cell in enumerate(row)]
PROSE = "The committee met in the spring and agreed to renew the lease on the old mill for another ten years. "


@pytest.mark.parametrize("word", ["ﬁnal", "ﬂow", "oﬀer", "oﬃce", "baﬄe"])
def test_ligatures_can_be_searched_for(read, word):
    for name, data in {"a.pdf": pdf(word), "a.txt": word, "a.html": f"<p>{word}", "a.csv": word}.items():
        assert texts(read(name, data)) == [unicodedata.normalize("NFKC", word)]


def test_headings_paragraphs_and_pages(read):
    document = read("a.pdf", pdf(f"<h1>Lease</h1><p>{PROSE * 3}</p><p>10<sup>2</sup> acres.</p>", "", "Last."))
    assert [block[:3] for block in document.blocks] == [
        ("Lease", 1, "heading"),
        ((PROSE * 3).strip(), 1, "paragraph"),
        ("10^2 acres.", 1, "paragraph"),
        ("Last.", 3, "paragraph"),
    ]
    assert (document.page_count, document.gaps) == (3, [])


LEDGER = [
    ("", "Item", "Paid out", "Paid in", "Balance"),
    ("2 May", "Rent for the", "900.00", "", "1,100.00"),
    ("3 May", "Refund", "", "250.00", "1,350.00"),
    ("", "Power", "80.00", "", ""),
    ("5 May", "", "", "7.50", "1,277.50"),
]
ORDERS = {
    "by row": lambda cells: cells,
    "by column": sorted,
    "backwards": lambda cells: sorted(cells, key=lambda cell: (cell[1], -cell[0])),
    "upwards": lambda cells: sorted(cells, key=lambda cell: (-cell[1], cell[0])),
    "shuffled": lambda cells: random.Random(0).sample(cells, len(cells)),
}


def ledger(rows, top=100):
    """Figures are set on the right of wide columns, clear of their headers on the left."""
    cells = [(72 + 90 * c, top + 30 * r, text) for r, row in enumerate(rows) for c, text in enumerate(row) if text]
    return [(x + 84 - pymupdf.get_text_length(text) if "." in text else x, y, text) for x, y, text in cells]


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("is_ruled", [False, True])
def test_a_table_keeps_its_columns_and_each_row_knows_the_header(read, order, is_ruled):
    cells = ledger(LEDGER)
    cells.insert(6, (162, 142, "old mill"))
    document = pymupdf.open(stream=pdf(ORDERS[order](cells)))
    for row, column in itertools.product(range(5), repeat=2) if is_ruled else ():
        document[0].draw_rect((70 + 90 * column, 87 + 30 * row, 160 + 90 * column, 117 + 30 * row))
    blocks = read("a.pdf", document.tobytes()).blocks
    expected = [" | ".join(row).replace("the", "the old mill").rstrip(" |").strip() for row in LEDGER]
    assert [(block.text, block.header) for block in blocks] == [
        (row, expected[0] if number else None) for number, row in enumerate(expected)
    ]


def test_a_table_that_is_typed_with_spaces(read):
    document = pymupdf.open()
    typed = ["".join(cell.ljust(14) for cell in row) for row in LEDGER]
    document.new_page().insert_text((72, 100), typed, fontname="Courier", fontsize=9)
    assert [block.cells for block in read("a.pdf", document.tobytes()).blocks][1:3] == LEDGER[1:3]


def test_a_table_goes_on_under_its_header_on_the_next_page(read):
    last = read("a.pdf", pdf(ledger(LEDGER, top=600), ledger([LEDGER[2], LEDGER[2]]))).blocks[-1]
    assert (last.page, last.cells, last.header) == (2, LEDGER[2], "| Item | Paid out | Paid in | Balance")


def test_a_ruled_table_that_is_turned_on_its_page(read):
    upright = pymupdf.open(stream=pdf(sorted(ledger(LEDGER))))
    for row, column in itertools.product(range(5), repeat=2):
        upright[0].draw_rect((70 + 90 * column, 87 + 30 * row, 160 + 90 * column, 117 + 30 * row))
    page = (turned := pymupdf.open()).new_page()
    page.show_pdf_page(page.rect, upright, rotate=90)
    assert [block.cells for block in read("a.pdf", turned.tobytes()).blocks][1:3] == LEDGER[1:3]


def test_a_header_of_two_rows_and_a_table_of_words_alone(read):
    rows = [("", "Paid", "Paid"), ("Item", "out", "In"), ("Rent", "9.00", "1.00")]
    cells = [(72 + 90 * c, 100 + 20 * r, text) for r, row in enumerate(rows) for c, text in enumerate(row) if text]
    assert read("a.pdf", pdf(cells)).blocks[-1].header == "Item | Paid out | Paid In"
    words = read("b.pdf", pdf([(x, y, "Many" if text.isdigit() else text) for x, y, text in sorted(CELLS)]))
    assert [block.header for block in words.blocks] == [None] + ["Region | Town | Staff"] * 3


def test_rules_part_cells_that_touch_and_a_merged_label_is_on_each_row(read):
    html = "<style>table {border-collapse: collapse} td {border: 1px solid; padding: 2px}</style><table>"
    html += "<tr><td>Area<td>Town<td>N<tr><td>North<td>Alder<td>12<tr><td>South<td>Birch<td>70</table>"
    assert texts(read("a.pdf", pdf(html))) == ["Area | Town | N", "North | Alder | 12", "South | Birch | 70"]
    document = pymupdf.open(stream=pdf([(75, 124, "North"), (175, 115, "Alder"), (175, 135, "Birch")]))
    for box in [(70, 100, 170, 140), (170, 100, 270, 120), (170, 120, 270, 140)]:
        document[0].draw_rect(box)
    assert texts(read("b.pdf", document.tobytes())) == ["North | Alder", "North | Birch"]


def test_a_line_through_words_strikes_them_out_but_other_lines_do_not(read):
    document = pymupdf.open(stream=pdf([(72, 100 + 40 * n, "Fee 900 700") for n in range(4)]))
    page = document[0]
    drawn, marked, underlined, crossed = page.search_for("900")
    page.draw_line((drawn.x0, 97), (drawn.x1, 97))
    page.add_strikeout_annot(marked)
    page.draw_line((underlined.x0, 182), (underlined.x1, 182))
    page.draw_line((0, crossed.y0 + 8), (500, crossed.y0 + 8))
    assert texts(read("a.pdf", document.tobytes())) == ["Fee [struck out: 900] 700"] * 2 + ["Fee 900 700"] * 2


def test_a_strike_that_wraps_is_one(read):
    document = pymupdf.open(stream=pdf(f"<p>{PROSE * 3}</p>"))
    document[0].add_strikeout_annot([line["bbox"] for line in document[0].get_text("dict")["blocks"][0]["lines"]])
    assert texts(read("a.pdf", document.tobytes())) == [f"[struck out: {(PROSE * 3).strip()}]"]


def test_text_that_does_not_show_is_left_out(read):
    document = pymupdf.open(stream=pdf([(72, 100, "Shown"), (72, 140, "Covered")]))
    page = document[0]
    page.draw_rect((60, 125, 200, 150), fill=0)
    page.draw_rect((60, 165, 200, 190), fill=0)
    page.insert_text((72, 180), "Header", color=1)
    page.insert_text((140, 180), "Black")
    page.insert_text((72, 220), "White", color=1)
    page.insert_text((72, 260), "Invisible", render_mode=3)
    page.insert_text((72, 300), "Tiny", fontsize=1)
    found = read("a.pdf", document.tobytes())
    assert (texts(found), found.hidden) == (["Shown", "Header"], ["Covered Black White Invisible Tiny"])


def test_the_invisible_text_layer_of_a_scan_is_read(read, without_tools):
    document = pymupdf.open(stream=pdf(picture_of(PROSE)))
    document[0].insert_textbox((72, 100, 500, 400), PROSE * 3, render_mode=3)
    assert texts(read("a.pdf", document.tobytes())) == [(PROSE * 3).strip()]


def test_raised_figures_and_links(read):
    page = "10<sup>-3</sup> on the 1<sup>st</sup>, says <a href='https://example.com/a'>this</a>"
    assert texts(read("a.pdf", pdf(page))) == ["10^-3 on the 1st, says this", "Link: https://example.com/a"]


@pytest.mark.parametrize(
    ("end", "start", "expected"),
    [
        ("re-", "sign", "re-sign"),
        ("third-", "party", "third-party"),
        ("infor-", "mation", "information"),
        ("work-", "ing", "working"),
        ("10-", "20", "10-20"),
        ("was -", "4.5", "was -4.5"),
        ("now -", "or never", "now - or never"),
        ("a network or net-", "work", "a network or network"),
    ],
)
def test_a_hyphen_at_a_lines_end(read, end, start, expected):
    assert texts(read("a.pdf", pdf([(72, 100, f"It is {end}"), (72, 113, start)]))) == [f"It is {expected}"]


def test_cells_that_wrap_stay_in_their_row(read):
    html = f"<table><tr><td>Lease<td>{PROSE * 2}<td>12<tr><td>Sale<td>{PROSE * 2}<td>7</table>"
    rows = texts(read("a.pdf", pdf(f"<style>td {{padding: 4pt 12pt}}</style>{html}")))
    assert rows == [f"Lease | {PROSE * 2}| 12", f"Sale | {PROSE * 2}| 7"]


@pytest.mark.parametrize("columns", [2, 3])
def test_columns_of_prose_are_read_one_after_the_other(read, columns):
    lines = [
        (50 + 180 * c, 100 + 13 * n, f"words of column {'abc'[c]} go on") for c in range(columns) for n in range(30)
    ]
    assert " ".join(texts(read("a.pdf", pdf(lines)))) == " ".join(text for _, _, text in lines)


def test_hyphens_at_line_ends_and_margin_line_numbers(read):
    said = ["It is a well-known and well-", "known agree-", "ment", *["that goes on"] * 20]
    lines = [cell for n, text in enumerate(said) for cell in [(40, 80 + 24 * n, str(n + 1)), (90, 80 + 24 * n, text)]]
    assert texts(read("a.pdf", pdf(lines))) == ["It is a well-known and well-known agreement" + " that goes on" * 20]


def test_a_running_footer_is_a_margin_but_a_repeated_form_of_words_is_not(read):
    pages = [[(72, 72, f"Total due: {n * n * 7}"), (72, 800, f"Page {n} of 6")] for n in range(1, 7)]
    assert texts(read("a.pdf", pdf(*pages)), "margin") == [f"Page {n} of 6" for n in range(1, 7)]


def test_comments_form_fields_and_embedded_files(read):
    document = pymupdf.open(stream=pdf("Body"))
    document[0].add_text_annot((9, 9), "Check this")
    box = pymupdf.Widget()
    box.field_type, box.field_name, box.rect = pymupdf.PDF_WIDGET_TYPE_CHECKBOX, "Agreed", pymupdf.Rect(9, 50, 20, 61)
    document[0].add_widget(box)
    document.embfile_add("data.csv", b"a,b")
    found = read("a.pdf", document.tobytes())
    assert texts(found, "note") == ["Comment: Check this", "Form field Agreed: not ticked"]
    assert [(each.name, each.text) for each in found.attachments] == [("a.pdf/data.csv", "a | b")]


@needs_tesseract
@pytest.mark.parametrize("turned", [0, 90])
def test_a_scan_is_read_in_its_place(read, turned):
    document = read("a.pdf", pdf("Before", picture_of(PROSE * 6, turned), "After"))
    assert [block[:2] for block in document.blocks] == [("Before", 1), ((PROSE * 6).strip(), 2), ("After", 3)]
    assert ([picture.ocr for picture in document.pictures], document.gaps) == (["text"], [])


def test_without_ocr_a_scan_is_a_gap_even_under_a_stamp(read, without_tools):
    document = pymupdf.open(stream=pdf("Before", picture_of(PROSE)))
    document[1].insert_textbox((9, 9, 580, 70), "Filed with the court. " * 12, fontsize=8)
    found = read("a.pdf", document.tobytes())
    assert found.gaps == [("page 2", "it has no text layer, and Tesseract is not installed", 2)]
    assert found.picture_image(found.pictures[0], ImageLimits()).data


@needs_tesseract
def test_a_figure_in_a_long_pdf_is_read_on_request_and_a_logo_is_listed_once(read):
    document, figure = pymupdf.open(stream=pdf(*[[(72, 72, "Body")]] * 31)), picture_of("<h1>Annual sales</h1>")
    for page in document:
        page.insert_image((72, 100, 400, 560), stream=figure)
    found = read("a.pdf", document.tobytes())
    assert [gap.what for gap in found.gaps] == [picture.label for picture in found.pictures] == ["picture 1"]
    assert found.picture_text(found.pictures[0]) == "Annual sales"


def test_a_page_that_is_not_there_is_an_error_not_an_empty_picture(read):
    document = read("a.pdf", pdf("One"))
    assert document.page_image_count == 1
    for page in (0, 2, -1):
        with pytest.raises(UnreadableError, match="no page"):
            document.page_image(page, ImageLimits())


@pytest.mark.parametrize("size", [(5000, 20), (10, 10), (3000, 4000), (300, 200)])
def test_pictures_fit_a_models_limits(read, without_tools, size):
    PIL.Image.new("RGBA", size).save(out := io.BytesIO(), "PNG")
    document, limits = read("a.png", out.getvalue()), ImageLimits(min_side=256, max_side=1000, min_area=300_000)
    image = PIL.Image.open(io.BytesIO(document.picture_image(document.pictures[0], limits).data))
    assert 256 <= min(image.size) <= max(image.size) <= 1000 and image.width * image.height >= 300_000
    assert image.getpixel((0, 0)) == (255, 255, 255)


def test_threads_can_read_and_render_together(read):
    files = {f"{n}.pdf": pdf(*[[(72, 72, f"File {n}")]] * 3) for n in range(16)}

    def work(name):
        document = read(name, files[name])
        return document.page_image(2, ImageLimits(max_side=300)).data and document.blocks[0].text

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, files)) == [f"File {n}" for n in range(16)]


WORDS = st.sampled_from(["$", "5 $", "12", "%", "a)", "•", "Word", "word", "End.", "a long line of prose " * 4 + "x"])


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 8), st.integers(0, 12), WORDS), max_size=14))
def test_layout_loses_and_invents_no_character(placed):
    lines = [
        layout.Line(60 * x, 12 * y, 60 * x + 50, 12 * y + high, text, 10, False, y // 3) for x, y, high, text in placed
    ]
    found = "".join(block.text for block in layout.Pages().blocks(lines, 1))
    assert sorted(found.replace("|", "").replace(" ", "")) == sorted(
        "".join(line[4] for line in lines).replace(" ", "")
    )
