"""Items that text alone cannot settle: unreadable files, pictures, layout, counts and changes."""

import io

import docx
import openpyxl
import PIL.Image
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from grading import SEEING, Item, filler, grade, long_pdf, long_text
from small_files import pdf, picture_of, saved

LEAKAGE = Item("Leakage fell by 11 percent.", "Leakage fell")
NO_CUSTOMER = Item("The report names no customer.", broken_by="Fernhollow")
DAMAGED = b"%PDF-1.7 cut short"


@pytest.fixture
def without_tools(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)


def word_file(*paragraphs, inserted=None):
    """`inserted` is added to the last paragraph as a tracked change."""
    document = docx.Document()
    for text in paragraphs:
        last = document.add_paragraph(text)
    if inserted:
        last._p.append(
            parse_xml(f'<w:ins {nsdecls("w")} w:id="1" w:author="Buyer"><w:r><w:t>{inserted}</w:t></w:r></w:ins>')
        )
    return saved(document)


@pytest.mark.parametrize("answer", [{}, {"answer.md": ""}, {"answer.md": " \n"}, {".DS_Store": b"\0\1"}])
def test_an_empty_answer_passes_nothing(tmp_path, answer):
    graded = grade(tmp_path, [LEAKAGE, NO_CUSTOMER, Item("Is under 200 words.")], answer)
    assert (graded.verdicts, graded.requests, graded.outcome["score_max"]) == (["unmet"] * 3, [], 0)
    assert not any(item["evidence"] for item in graded.items)


def test_an_empty_workbook_is_an_empty_answer(tmp_path):
    graded = grade(tmp_path, [NO_CUSTOMER], {"book.xlsx": saved(openpyxl.Workbook())})
    assert (graded.items[0]["reason"], graded.requests) == ("The answer is empty.", [])


def test_an_empty_answer_scores_nothing_under_penalties_alone(tmp_path):
    assert grade(tmp_path, [Item("Names a customer.", weight=-1)], {}).outcome["score_max"] == 0


def test_one_unreadable_file_among_several(tmp_path):
    items = [LEAKAGE, Item("Prices rose.", "Prices"), NO_CUSTOMER, Item("Is under 200 words.")]
    graded = grade(tmp_path, items, {"good.md": "Leakage fell.", "bad.pdf": DAMAGED})
    assert graded.verdicts == ["met", "undecided", "undecided", "undecided"]
    assert all("bad.pdf" in item["reason"] for item in graded.items[1:])
    assert [each["file"] for each in graded.outcome["unreadable"]] == ["bad.pdf"]
    assert "Unreadable: bad.pdf" in graded.run.case("case").report()


def test_a_breach_in_a_readable_file_stands(tmp_path):
    assert grade(tmp_path, [NO_CUSTOMER], {"good.md": "Fernhollow rang.", "bad.pdf": DAMAGED}).verdicts == ["unmet"]


def test_an_answer_that_cannot_be_read_at_all_is_not_a_zero(tmp_path):
    graded = grade(tmp_path, [LEAKAGE, NO_CUSTOMER], {"bad.pdf": DAMAGED})
    assert (graded.verdicts, graded.outcome["score"], graded.outcome["score_max"]) == (["undecided"] * 2, 0, 1)


def test_points_that_cannot_be_judged_stay_in_both_bounds(tmp_path):
    items = [
        Item(LEAKAGE.criterion, LEAKAGE.shown_by, weight=45),
        Item("The layout is clean.", weight=29, kind="looks"),
        Item("Headings are red.", weight=-10, kind="looks"),
    ]
    graded = grade(tmp_path, items, "Leakage fell.")
    outcome = graded.outcome
    assert graded.verdicts == ["met", "undecided", "undecided"]
    assert (outcome["points"], outcome["points_max"], outcome["points_possible"]) == (35, 74, 74)
    assert (outcome["score"], outcome["score_max"]) == (pytest.approx(35 / 74), 1)


def test_a_penalty_does_not_lower_the_maximum(tmp_path):
    items = [Item(LEAKAGE.criterion, "Leakage", weight=50), Item("Names a customer.", "Fernhollow", weight=-35)]
    graded = grade(tmp_path, items, "Leakage fell. Fernhollow rang.")
    assert "15 of 50 points" in graded.run.case("case").report()


def test_a_text_only_model_is_not_asked_about_looks(tmp_path):
    items = [
        Item(text, kind="looks")
        for text in ("The layout is clean.", "Column headers are not cut off.", "It is pretty.")
    ]
    graded = grade(tmp_path, items, {"report.pdf": pdf("The layout of this report is clean.")})
    assert graded.verdicts == ["undecided"] * 3


def test_a_word_for_looks_decides_nothing(tmp_path):
    items = [Item("Identifies the patient as visually impaired.", "blind")]
    assert grade(tmp_path, items, "The patient is blind.").verdicts == ["met"]


def test_a_text_only_model_cannot_rule_pictures_in_or_out(tmp_path, without_tools):
    document = docx.Document()
    document.add_paragraph("Sales rose.")
    (tmp_path / "chart.png").write_bytes(picture_of("<h1>▁▃▅▇</h1>"))
    document.add_picture(str(tmp_path / "chart.png"))
    items = [
        Item("Includes a chart of sales.", "chart", kind="picture"),
        Item("Contains no photographs.", kind="avoids"),
        Item("Sales fell.", "fell"),
    ]
    assert grade(tmp_path, items, {"a.docx": saved(document)}).verdicts == ["undecided", "undecided", "unmet"]


@pytest.mark.parametrize(("broken_by", "verdict"), [(None, "met"), (r"image of page 9\]", "unmet")])
def test_layout_is_judged_on_every_page(tmp_path, broken_by, verdict):
    items = [Item("The layout is clean.", "an image of page", broken_by, kind="looks")]
    graded = grade(tmp_path, items, {"report.pdf": long_pdf(pages=10)}, limits=SEEING)
    [item] = graded.items
    assert (item["verdict"], item["share_read"], item["evidence"][0]["kind"]) == (verdict, 1, "page")
    assert verdict == "met" or item["evidence"][0]["page"] == 9
    assert len({name for request in graded.requests for name in request.images}) == 10


def test_an_item_on_a_chart_looks_at_the_page_that_speaks_of_it(tmp_path):
    items = [Item("The chart of leakage has a legend.", r"image of page 120\]", kind="picture")]
    graded = grade(tmp_path, items, {"report.pdf": long_pdf({120: "The chart shows leakage."})}, limits=SEEING)
    assert (graded.verdicts, graded.items[0]["evidence"][0]["page"], graded.result.steps) == (["met"], 120, 2)


def test_an_image_file_is_shown_or_else_leaves_items_undecided(tmp_path, without_tools):
    items, answer = [Item("Leakage fell.", "the picture")], {"slide.png": picture_of("Leakage fell.")}
    seen = grade(tmp_path / "seeing", items, answer, limits=SEEING)
    assert (seen.verdicts, seen.items[0]["share_read"], len(seen.requests[0].images)) == (["met"], 1, 1)
    assert grade(tmp_path / "text-only", items, answer).verdicts == ["undecided"]


def test_scanned_pages_that_were_not_looked_at_are_not_absent(tmp_path, without_tools):
    scans, pages = io.BytesIO(), [PIL.Image.new("L", (300, 400), shade) for shade in range(16)]
    pages[0].save(scans, "TIFF", save_all=True, append_images=pages[1:])
    claim, ban = grade(tmp_path, [LEAKAGE, NO_CUSTOMER], {"scan.tiff": scans.getvalue()}, limits=SEEING).items
    assert (claim["verdict"], claim["share_read"] < 1) == ("undecided", True)
    assert (ban["verdict"], ban["share_read"]) == ("met", 1)


def test_looks_without_pages_are_undecided(tmp_path):
    assert grade(tmp_path, [Item("The layout is clean.", kind="looks")], "Text.", limits=SEEING).verdicts == [
        "undecided"
    ]


def test_an_office_file_that_cannot_be_laid_out_leaves_looks_undecided(tmp_path, without_tools):
    answer = {"cover.pdf": pdf("Cover"), "report.docx": word_file("Leakage fell.")}
    [item] = grade(tmp_path, [Item("The layout is clean.", kind="looks")], answer, limits=SEEING).items
    assert (item["verdict"], "LibreOffice" in item["reason"]) == ("undecided", True)


def test_text_without_spaces_is_not_one_word(tmp_path):
    assert grade(tmp_path, [Item("Is under 20 words.")], "我们今年检查了所有的水泵和阀门。" * 3).verdicts == ["unmet"]


def test_code_counts(tmp_path):
    answer = (
        f"# Report\n\n## Abstract\n\n{filler(1, 48)}\n\n## 2 Method\n\nWe dug.\n\n### 2.1 Sites\n\n{filler(2, 120)}"
    )
    wanted = {
        "The response is under 200 words.": "met",
        "The response is under 100 words.": "unmet",
        "The abstract is at most 48 words.": "met",
        "The abstract is at least 49 words.": "unmet",
        "The method section is under 100 words.": "unmet",
    }
    graded = grade(tmp_path, [Item(criterion) for criterion in wanted], answer)
    assert (graded.verdicts, [request.state for request in graded.requests]) == (list(wanted.values()), [{}])
    assert (graded.items[2]["reason"], graded.items[2]["share_read"]) == ("Counted 48 words.", 1)


def test_a_limit_applies_to_the_file_that_it_names(tmp_path):
    answer = {"memo.pdf": long_pdf(pages=1), "appendix.pdf": long_pdf(pages=3)}
    items = [
        Item("The memo is one page."),
        Item("The submission is 4 pages long."),
        Item("The foreword is over 2 pages.", picks="part"),
    ]
    assert grade(tmp_path, items, answer, judge="embedded").verdicts == ["met", "met", "undecided"]


def test_a_missing_section_is_not_the_whole_answer(tmp_path):
    answer = f"# Report\n\n## Findings\n\n{filler(1)}"
    items = [Item("The executive summary is at least 100 words.", picks="part")]
    assert grade(tmp_path, items, answer, judge="embedded").verdicts == ["undecided"]


def test_a_limit_that_code_cannot_apply_is_asked_with_the_counts(tmp_path):
    items = [Item("The opening is under 200 words.", "has 120 words", picks="part")]
    assert grade(tmp_path, items, filler(1)).verdicts == ["met"]


def test_a_length_and_a_claim_need_each_other(tmp_path):
    items = [Item(f"Is under {n} words and mentions {what}.", what) for n, what in [(9, "VAT"), (9, "tax"), (2, "VAT")]]
    assert grade(tmp_path, items, "Prices include VAT.").verdicts == ["met", "unmet", "unmet"]


@pytest.mark.parametrize("judge", ["jev", "embedded"])
@pytest.mark.parametrize("paragraphs", [1, 60])
def test_tracked_changes_are_listed(tmp_path, judge, paragraphs):
    text = [*long_text(paragraphs=paragraphs).split("\n\n"), "Payment is due in "]
    items = [
        Item("The payment term is edited with Track Changes.", 'inserts "45 days"'),
        Item("The document contains no tracked changes.", broken_by="inserts"),
        Item("Payment is due in 45 days.", "due in 45 days"),
    ]
    tracked = grade(tmp_path / "tracked", items, {"a.docx": word_file(*text, inserted="45 days")}, judge=judge)
    typed = grade(tmp_path / "typed", items, {"a.docx": word_file(*text[:-1], f"{text[-1]}45 days")}, judge=judge)
    assert (tracked.verdicts, typed.verdicts) == (["met", "unmet", "met"], ["unmet", "met", "met"])


@pytest.mark.parametrize(("law", "verdict"), [("English law applies.", "met"), ("Scots law applies.", "unmet")])
def test_a_word_file_is_compared_with_its_original(tmp_path, law, verdict):
    items = [Item("Makes no untracked changes.", broken_by="not as a tracked change")]
    original = {"draft.docx": word_file("Flour is sold.", "English law applies.", "Payment is due")}
    answer = {"final.docx": word_file("Flour is sold.", law, "Payment is due", inserted=" in 45 days")}
    assert grade(tmp_path, items, answer, original).verdicts == [verdict]


def test_a_comparison_without_the_original_is_undecided(tmp_path):
    items = [
        Item(text, kind="sources") for text in ("Clause 5 is unchanged.", "Makes no other changes to the original.")
    ]
    assert grade(tmp_path, items, {"a.docx": word_file("Flour is sold.")}).verdicts == ["undecided"] * 2


def test_items_on_what_was_handed_in(tmp_path):
    items = [
        Item("The deliverable is a PDF file.", "a PDF document"),
        Item("Includes no Word file.", None, "a Word doc"),
    ]
    answer = {"report.pdf": pdf("Leakage fell."), "draft.docx": word_file("Leakage fell.")}
    assert grade(tmp_path, items, answer).verdicts == ["met", "unmet"]
