import io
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


@pytest.mark.parametrize("cells", [CELLS, sorted(CELLS)], ids=["stored by row", "stored by column"])
def test_a_table_reads_by_row_and_each_row_knows_the_header(read, cells):
    document = read("a.pdf", pdf(cells))
    assert texts(document, "row") == [" | ".join(row) for row in TABLE]
    assert [block.header for block in document.blocks] == [None] + ["Region | Town | Staff"] * 3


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
    lines = [(60 * x, 12 * y, 60 * x + 50, 12 * y + high, text, 10, False, y // 3) for x, y, high, text in placed]
    found = "".join(block.text for block in layout.page_blocks(lines, 1))
    assert sorted(found.replace("|", "").replace(" ", "")) == sorted(
        "".join(line[4] for line in lines).replace(" ", "")
    )
