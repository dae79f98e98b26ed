# ruff: noqa: F811
import json
import shutil
from dataclasses import replace
from email.message import EmailMessage

import docx
import pytest
from browsing import browser, fits_the_window, page, scripted_run, serve  # noqa: F401
from click.testing import CliRunner
from grading import filler, long_pdf
from small_files import needs_libreoffice, needs_tesseract, pdf, picture_of, saved, zipped

from switch_flows.cli import main
from switch_tasks import BoolAnswer, ImageLimits, InputError, Limits, has_local_extra
from switch_tasks.deciders.escalating import EscalatingDecider
from switch_tasks.testing import ScriptedDecider
from switch_tasks.viewer.export import export
from switch_tasks.viewer.site import Site

expect = pytest.importorskip("playwright.sync_api").expect

CRACK, SOLAR = "A crack was found in the spillway.", "Solar panels were installed at the works."
STATED = BoolAnswer(0.9, stated=True)
FILLER = "Rangers counted walkers and anglers along the shore through the whole of that season. " * 14
RUBRIC = [
    {"id": "crack", "criterion": CRACK},
    {"id": "solar", "criterion": "Photovoltaic cells generate electricity."},
    {"id": "plant", "criterion": "A desalination plant is planned."},
]


def finds_the_crack(request):
    """Passes that item when it is shown the sentence, and fails the others: `solar` only just."""
    parts = request.state.get("answer", {})
    parts = parts if isinstance(parts, dict) else {"all": parts}
    holding = [id for id, text in parts.items() if "crack" in str(text)]

    def answer(id, question):
        item = id.partition(".")[0]
        if hasattr(question, "options"):
            return next(key for key in [*holding, "says", "stop", *question.options] if key in question.options)
        return 0.97 if item == "crack" and holding else 0.45 if item == "solar" else 0.02

    return {id: answer(id, question) for id, question in request.questions.items()}


def write_case(folder, files, rubric=RUBRIC):
    for name, content in {"task.md": "Report on the year.", "rubric.json": json.dumps(rubric), **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def graded(tmp_path, files, rubric=RUBRIC[:1], **settings):
    return scripted_run(write_case(tmp_path / "case", files, rubric), tmp_path / "run", finds_the_crack, **settings)


@pytest.fixture(scope="module")
def report():
    pages = [f"<p>{FILLER}</p><p>{FILLER}</p>"] * 30
    pages[16], pages[24] = f"<p>{FILLER}</p><h2>The dam</h2><p>{CRACK}</p>", f"<p>{FILLER}</p><p>{SOLAR}</p>"
    return pdf(*pages)


@pytest.fixture
def run(tmp_path, report):
    labels = {"crack": True, "solar": {"met": True, "evidence": [{"file": "report.pdf", "page": 25, "quote": SOLAR}]}}
    return graded(tmp_path, {"answer/report.pdf": report, "labels.json": json.dumps(labels)}, RUBRIC)


def cells(page, selector):
    """The pages whose cells in the strip match."""
    return page.locator(f".strip {selector}").evaluate_all("cells => cells.map(cell => +cell.title.split(' ')[1])")


def test_a_verdict_opens_its_page_with_the_quote_marked(page, serve, run):
    page.goto(serve(run) + "#case=case")
    page.get_by_role("button", name=CRACK).click()
    expect(page.locator(".folio")).to_have_text("page 17 of 30")
    expect(page.locator(".pictured mark.evidence").last).to_be_in_viewport()
    read = next(run.results()).outcome["items"]["crack"]["read"]["report.pdf"]
    assert (
        cells(page, "span.evidence") == [17] and cells(page, "span:is(.evidence, .for-item)") == read and len(read) < 30
    )
    page.get_by_role("button", name="Text", exact=True).click()
    expect(page.locator(".typed mark").last).to_have_text(CRACK)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".folio")).to_have_text("page 18 of 30")
    page.get_by_title("page 3", exact=True).click()
    expect(page.locator(".folio")).to_have_text("page 3 of 30")


def test_a_verdict_leads_to_its_questions_and_the_passage_that_was_chosen(page, serve, run):
    page.goto(serve(run) + "#case=case&item=crack")
    page.get_by_role("link", name="1. read the likeliest").click()
    expect(page.locator(".pointed")).to_contain_text(CRACK)
    assert {id.partition(".")[0] for id in page.locator(".question > header code").all_inner_texts()} == {"crack"}
    other = page.locator(".options li:not(.chosen) .pointer").first
    other.click()
    expect(page.locator(".pointed > dt")).to_have_text(other.inner_text())


def test_a_disagreement_stands_out_and_shows_what_the_label_cites(page, serve, run):
    page.goto(serve(run))
    expect(page.locator("tbody td.number").first).to_have_text("1")
    page.get_by_role("link", name="case", exact=True).click()
    expect(page.locator('.disagrees [aria-expanded="true"]')).to_contain_text("labelled met")
    page.locator(".quote.cited").click()
    expect(page.locator(".folio")).to_have_text("page 25 of 30")
    expect(page.locator(".pictured mark.cited")).to_have_count(1)
    assert cells(page, ":has(> .cited) > span") == [25]
    page.get_by_role("button", name="disagree").click()
    expect(page.locator(".verdicts > li")).to_have_count(1)


def test_a_reviewer_searches_and_corrects_and_score_uses_it(page, serve, run, tmp_path):
    (tmp_path / "case/labels.json").unlink()
    before = next(run.results())
    page.goto(serve(run) + "#view=review")
    expect(page.locator(".decision")).to_contain_text("Photovoltaic")
    expect(page.locator(".folio")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("SOLAR  panels")
    expect(page.locator(".pictured mark.found")).to_have_count(2)
    assert cells(page, ":has(> .found) > span") == [25]
    page.keyboard.press("Escape")
    expect(page.get_by_role("searchbox")).not_to_be_focused()
    page.keyboard.press("1")
    expect(page.locator(".title")).to_contain_text("1 of 3 reviewed1 corrected")
    counts = json.loads(CliRunner().invoke(main, ["score", run.location, "--json"]).stdout)["counts"]
    assert (counts["corrected"], counts["false_fails"], counts["right"]) == (1, 1, 0)
    assert next(run.results()) == before


def test_find_counts_its_matches_and_visits_each_in_turn(page, serve, tmp_path):
    files = {"answer/a.pdf": pdf(f"<p>{CRACK} Fees, fees.</p>", "<p>Nothing.</p>", "<p>FEES</p>")}
    page.goto(serve(graded(tmp_path, files | {"answer/b.txt": "The Distributor\u2019s fees."})) + "#case=case")
    page.get_by_role("searchbox").fill("fees")
    lefts = []
    for number, key in enumerate(["Enter", "Enter", "Enter"], 1):
        expect(page.locator(".matches")).to_have_text(f"{number} of 4")
        expect(page.locator(".folio")).to_have_text(f"page {1 if number < 3 else 3} of 3")
        lefts.append(page.locator(".pictured mark.current").bounding_box()["x"])
        page.keyboard.press(key)
    assert lefts[2] < lefts[0] < lefts[1]
    expect(page.locator(".typed mark.current")).to_have_text("fees")
    for key in "Enter", "Enter", "Shift+Enter":
        page.keyboard.press(key)
    expect(page.locator(".matches")).to_have_text("1 of 4")
    page.get_by_role("searchbox").fill("Distributor's")
    expect(page.locator(".typed mark.current")).to_have_text("Distributor\u2019s")
    page.get_by_role("searchbox").fill("absent")
    expect(page.locator(".matches")).to_have_text("No match")


def test_find_works_again_once_the_server_answers_again(page, serve, run):
    page.goto(serve(run) + "#case=case")
    expect(page.locator(".folio")).to_be_visible()
    page.route("**/data/**", lambda route: route.abort())
    page.get_by_role("searchbox").fill("spill")
    expect(page.locator(".desk .notice")).to_contain_text("does not answer")
    page.unroute("**/data/**")
    page.get_by_role("searchbox").fill("spillway")
    expect(page.locator(".matches")).to_have_text("1 of 1")


def test_in_a_very_long_document_each_page_is_told_apart(page, serve, tmp_path):
    run = graded(tmp_path, {"answer/a.pdf": long_pdf({300: CRACK}, pages=500)})
    read = next(run.results()).outcome["items"]["crack"]["read"]["a.pdf"]
    page.goto(serve(run) + "#case=case")
    expect(page.locator(".legend")).to_contain_text(f"never read: {500 - len(read)}")
    assert cells(page, "span.unread") == [number for number in range(1, 501) if number not in read]
    assert cells(page, "span.evidence") == [300] and len(read) < 100


@pytest.mark.parametrize("size", [(1280, 600), (360, 640)])
def test_a_small_window_gives_the_document_most_of_its_height(page, serve, run, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    url = serve(run)
    for route in "#case=case", "#view=review":
        page.goto(url + route)
        expect(page.locator(".in-review" if "review" in route else ".rubric")).to_be_visible()
        expect(page.locator(".folio")).to_be_visible()
        assert page.locator(".desk").bounding_box()["height"] > 0.6 * size[1] and fits_the_window(page)


def test_a_reviewer_is_shown_no_label(page, serve, run):
    page.goto(serve(run) + "#view=review")
    expect(page.locator(".strip")).to_be_visible()
    assert page.locator(".cited").count() == 0 and "label" not in page.locator("main").inner_text()


def test_a_verdict_is_corrected_beside_its_rubric_in_a_narrow_window(page, serve, run):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(serve(run) + "#case=case")
    expect(page.locator(".folio")).to_be_visible()
    page.keyboard.press("k")
    page.get_by_role("button", name="Correct to unmet").click()
    expect(page.locator(".disagrees")).to_have_count(2)
    assert run.case("case").corrections() == {"crack": {"met": False}} and fits_the_window(page)


def test_an_export_shows_the_evidence_without_the_run_or_its_cases(page, run, tmp_path):
    index = export([run.location], tmp_path / "copy")
    for name in "case", "run":
        shutil.rmtree(tmp_path / name)
    page.goto(f"{index.as_uri()}#case=case&item=crack")
    expect(page.locator(".pictured mark.evidence").last).to_be_visible()
    page.get_by_role("searchbox").fill("spillway.")
    expect(page.locator(".pictured mark.found")).to_have_count(1)
    page.get_by_role("searchbox").fill("solar")
    expect(page.locator(".matches")).to_have_text("1 of 1")
    expect(page.locator(".folio")).to_have_text("page 25 of 30")
    assert page.locator(".say").count() == 0


def test_markup_in_a_document_stays_text_and_marks_count_characters_rightly(page, serve, tmp_path):
    markup = "😀😀 <img src=x onerror=alert(1)><b>bold</b></script> [a+(b"
    labels = {"crack": {"met": True, "evidence": [{"quote": CRACK}]}}
    files = {"answer/<i>.txt": f"{markup} {CRACK} The end.", "labels.json": json.dumps(labels)}
    page.goto(serve(graded(tmp_path, files, [{"id": "crack", "criterion": f"<u>{CRACK}</u>"}])) + "#case=case")
    page.locator(".quote.cited").click()
    expect(page.locator(".typed mark.cited")).to_have_text(CRACK)
    page.get_by_role("searchbox").fill("[a+(")
    expect(page.locator(".typed mark.found")).to_have_text("[a+(")
    expect(page.locator(".typed")).to_contain_text(markup)
    assert page.locator("main :is(img, u, script), .typed b, .file i").count() == 0


def test_a_file_that_changed_is_not_shown_but_its_recorded_quote_is(page, serve, tmp_path):
    run = graded(tmp_path, {"answer/note.txt": CRACK})
    (tmp_path / "case/answer/note.txt").write_text("Something private.")
    page.goto(serve(run) + "#case=case")
    expect(page.locator(".desk .notice")).to_contain_text("note.txt has changed since the run")
    expect(page.locator(".desk blockquote p")).to_have_text(CRACK)
    assert "private" not in page.content()


def test_a_source_that_was_read_can_be_opened_though_it_has_the_answers_name(page, serve, tmp_path):
    files = {"answer/a.txt": CRACK, "documents/a.txt": "The inspector measured the crack in the spillway."}
    run = graded(
        tmp_path, files, [{"id": "crack", "criterion": "The crack matches the source documents.", "needs": ["sources"]}]
    )
    page.goto(serve(run) + "#case=case")
    expect(page.locator(".typed")).to_have_text(CRACK)
    page.get_by_label("File").select_option("documents/a.txt")
    expect(page.locator(".typed")).to_contain_text("The inspector")


@needs_libreoffice
def test_a_word_page_that_the_model_looked_at_is_shown(page, serve, tmp_path):
    def script(request):
        return {id: next(iter(q.options)) if hasattr(q, "options") else True for id, q in request.questions.items()}

    model = ScriptedDecider(script, limits=Limits(price=0, images=ImageLimits()))
    run = graded(
        tmp_path,
        {"answer/a.docx": word(CRACK)},
        [{"criterion": "The layout looks clean.", "needs": ["images"]}],
        model=model,
    )
    evidence = next(iter(next(run.results()).outcome["items"].values()))["evidence"]
    page.goto(export([run.location], tmp_path / "copy").as_uri() + "#case=case")
    page.locator(".quote").nth([each["kind"] for each in evidence].index("page")).click()
    expect(page.locator("blockquote img")).to_be_visible()


def word(*paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    return saved(document)


def long_files(paragraphs):
    return {"a.md": "\n\n".join(paragraphs), "a.docx": word(*paragraphs)}


@pytest.mark.parametrize("name", ["a.md", "a.docx"])
def test_a_repeated_paragraph_opens_where_it_was_read(page, serve, tmp_path, name):
    repeated, paragraphs = f"{filler(0, 60)} It was seen to crack.", [filler(n) for n in range(1, 90)]
    paragraphs[1:1], paragraphs[-2:-2] = [repeated], [repeated]

    def takes_the_last(request):
        state = request.state
        last = {"answer": dict(sorted(state["answer"].items(), key=lambda part: -int(part[0][1:])))} if state else {}
        return finds_the_crack(replace(request, state=last))

    case = write_case(tmp_path / "case", {f"answer/{name}": long_files(paragraphs)[name]}, RUBRIC[:1])
    run = scripted_run(case, tmp_path / "run", takes_the_last)
    assert next(run.results()).outcome["items"]["crack"]["evidence"][0]["start"] > 10_000
    page.goto(serve(run) + "#case=case")
    expect(page.locator(".typed mark.evidence", has_text="seen to crack")).to_be_in_viewport()
    parts = page.locator(".strip span").count()
    assert cells(page, "span.evidence")[0] >= parts - 1 > 10 and 1 in cells(page, "span.for-item")


@pytest.mark.skipif(not has_local_extra(), reason="the local extra is not installed")
def test_a_real_models_evidence_is_marked_in_long_word_and_markdown_files(page, serve, tmp_path):
    paragraphs = [filler(n) for n in range(60)]
    paragraphs[41] += " In June the engineer found a long crack in the spillway."
    for name, content in long_files(paragraphs).items():
        write_case(tmp_path / "cases" / name, {f"answer/{name}": content}, [RUBRIC[0] | {"scope": "anywhere"}])
    url = serve(scripted_run(tmp_path / "cases", tmp_path / "run", model="local/fast"))
    for name in "a.md", "a.docx":
        page.goto(f"{url}#case={name}")
        expect(page.locator(".file")).to_have_text(name)
        expect(page.locator(".typed mark.evidence", has_text="long crack in the spillway")).to_be_in_viewport()
        assert cells(page, "span.evidence")[0] > 5 and cells(page, "span.unread")


def test_a_verdict_and_its_step_say_which_model_answered(page, serve, tmp_path):
    first, second = ScriptedDecider(finds_the_crack), ScriptedDecider(lambda r: dict.fromkeys(r.questions, STATED))
    second.model = second.model.model_copy(update={"id": "large"})
    run = graded(tmp_path, {"answer/a.txt": CRACK}, RUBRIC[:2], model=EscalatingDecider(first, second))
    page.goto(serve(run) + "#case=case&item=solar")
    expect(page.locator(".summary", has_text="escalated")).to_contain_text("Photovoltaic")
    expect(page.locator(".answerer", has_text="large")).to_have_text("large (1 question)stated, not measured")
    page.locator(".grounds a").first.click()
    expect(page.locator(".question", has_text="answered by large")).to_contain_text("stated, not measured")


def mail():
    message = EmailMessage()
    message.set_content("The report is attached.")
    message.add_attachment(pdf(CRACK), maintype="application", subtype="pdf", filename="report.pdf")
    return bytes(message)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.docx", lambda: word(*[FILLER] * 8, CRACK)),
        ("in/a.md", lambda: f"# Dam\n\n{FILLER[:69]}\n{CRACK}"),
        ("a.csv", lambda: f"Place,Finding\nDam,{CRACK}"),
        ("a.html", lambda: f"<p>{CRACK}</p>"),
        ("a.eml", mail),
        ("a.zip", lambda: zipped({"in/a.txt": CRACK})),
        pytest.param("a.png", lambda: picture_of(f"<h1>{CRACK}</h1>"), marks=needs_tesseract),
    ],
)
def test_evidence_is_marked_in_every_kind_of_file(tmp_path, name, content):
    site = Site([graded(tmp_path, {f"answer/{name}": content()}).location])
    quote = json.loads(site.get("0/0/case"))["part"]["items"][0]["quotes"][0]
    outline, pages = (json.loads(site.get(f"0/0/attachment-{kind}-{quote['file']}")) for kind in ("file", "text"))
    page = outline["places"][quote["id"]]
    marks = [(block, mark) for blocks in pages[page - 1 :] for block in blocks for mark in block["marks"]]
    assert any("crack was found" in block["text"][start:end] for block, (id, start, end) in marks if id == quote["id"])
    assert page in outline["read"]["crack"]


def test_only_files_that_were_graded_can_be_asked_for(tmp_path):
    site = Site([graded(tmp_path, {"answer/a.pdf": pdf(CRACK), "documents/unread.txt": "Private."}).location])
    for name in "text-1", "file-1", "image-0-0", "image-0-2", "text-0-0", "labels":
        with pytest.raises(InputError):
            site.get(f"0/0/attachment-{name}")


def test_an_empty_answer_and_malformed_labels_are_explained(page, serve, tmp_path):
    page.goto(serve(graded(tmp_path, {"labels.json": "{"})) + "#case=case")
    expect(page.locator(".desk")).to_have_text("The answer has no files.")
    expect(page.locator(".notice")).to_contain_text("labels.json: line 1 is not valid JSON")
