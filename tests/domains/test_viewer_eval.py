# ruff: noqa: F811
"""The screens above the case, served and exported, on a dataset with three candidates."""

import json
import shutil
from pathlib import Path

import pytest
from browsing import NAMES, browser, fits_the_window, page, scripted_run, serve  # noqa: F401
from grading import Item, reader

from switch_tasks import Run
from switch_tasks.analysis.reporting import report
from switch_tasks.viewer.export import export

expect = pytest.importorskip("playwright.sync_api").expect

HOURS, THANKS, UPGRADE, VOUCHER = "Gives the hours.", "Thanks the guest.", "Promises an upgrade.", "Dates the voucher."
SCALE = [
    {"score": 0, "description": "Curt"},
    {"score": 1, "description": "Polite"},
    {"score": 3, "description": "Warm"},
]
ITEMS = [
    Item(HOURS, "nine", weight=2, fields={"category": "Facts"}),
    Item(THANKS, "Thank", fields={"category": "Tone"}),
    Item(UPGRADE, "upgrade", weight=-1, fields={"category": "Tone"}),
    Item("How warm it is.", levels_by=["Thank", "Welcome"], fields={"levels": SCALE}),
    Item(VOUCHER, "June", applies_by="voucher", fields={"applies_if": "A voucher is offered."}),
]
CALL = {"type": "function", "function": {"name": "hours", "arguments": '{"day": "Monday"}'}}
ANSWERS = {
    "good": "Thank you. We open at nine.",
    "<b>rash": "Have an upgrade.",
    "agent": [
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
        {"role": "tool", "content": "09:00 <i>sharp</i>"},
        {"role": "assistant", "content": "We open at **nine**."},
    ],
}
TASK = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "When do you open?"}]


def graded(out, answers=ANSWERS, **settings):
    rubric = [{"id": str(n), "criterion": i.criterion, "weight": i.weight, **i.fields} for n, i in enumerate(ITEMS)]
    shared = {"task": TASK, "rubric": rubric, "reference": "From nine to five."}
    rows = [{"id": id, "candidate": name, "answer": answers[name], **shared} for id in "xyz" for name in answers]
    rows[0]["labels"] = {"0": False, "3": {"score": 1}}
    rows[3]["answer"] = "We are closed."
    dataset = out.parent.parent / f"{out.name}.jsonl"
    dataset.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return scripted_run(dataset, out, reader(ITEMS), **settings)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return graded(tmp_path_factory.mktemp("eval") / "runs/desk")


@pytest.fixture(scope="module")
def copy(run):
    return export([run.location], Path(run.location).with_name("copy"))


@pytest.fixture(params=["served", "exported"])
def url(request, serve, run, copy):
    return serve(run) if request.param == "served" else copy.as_uri()


def test_the_overview_has_the_reports_figures_and_each_leads_to_its_verdicts(page, url, run):
    figures = report(run).json()["candidates"]
    page.goto(url)
    expect(page.locator(".score")).to_have_text([f"{figures[n]['score']:.1%}" for n in ("good", "agent", "<b>rash")])
    low, high = figures["good"]["interval"]
    expect(page.locator("tr", has=page.locator(".score")).first).to_contain_text(f"{low:.1%} to {high:.1%}")
    page.locator("tr", has_text="Facts").get_by_role("link", name="66.7%").click()
    expect(page.locator("tbody .status")).to_have_text(["met", "unmet", "met"])
    page.go_back()
    page.locator("tr", has_text=UPGRADE).get_by_role("link", name="3 of 3").click()
    expect(page.locator(NAMES)).to_have_text([UPGRADE] * 3)
    expect(page.get_by_label("candidate")).to_have_value("<b>rash")
    page.locator(NAMES).first.click()
    expect(page.locator(".typed mark")).to_have_text("Have an upgrade.")
    expect(page.locator('[aria-expanded="true"]')).to_contain_text(UPGRADE)


def test_verdicts_are_filtered_by_their_disagreement_with_labels(page, url):
    page.goto(f"{url}#view=verdicts")
    expect(page.locator(NAMES)).to_have_count(45)
    page.get_by_role("button", name="disagrees").click()
    expect(page.locator("tbody tr")).to_have_text([f"{HOURS}metlabelled unmetxgoodFacts"])


def test_answers_stand_side_by_side_under_their_conversation_and_reference(page, url):
    page.goto(f"{url}#view=tasks")
    page.get_by_role("link", name="x", exact=True).click()
    expect(page.locator('.grid [aria-current="true"] td')).to_have_text([HOURS, "met", "unmet", "met"])
    expect(page.locator(".answers .desk .spoken small")).to_have_text(["assistant", "tool", "assistant"])
    expect(page.locator(".answers .desk").last).to_contain_text('hours({"day": "Monday"})')
    expect(page.locator(".answers .spoken mark.evidence").last).to_contain_text("nine")
    expect(page.locator(".reference")).to_contain_text("From nine to five.")
    page.locator(".task summary").click()
    expect(page.locator(".task .spoken")).to_have_text(["systemBe brief.", "userWhen do you open?"])
    page.keyboard.press("j")
    expect(page.locator(".answers header .status")).to_have_text(["met", "unmet", "unmet"])
    assert page.locator(".desk i, .grid label b").count() == 0


def test_a_level_is_shown_on_its_scale_and_corrections_reach_the_overview(page, serve, run, tmp_path):
    run = Run(shutil.copytree(run.location, tmp_path / "run"))
    page.goto(serve(run) + "#case=good__x&item=3")
    expect(page.locator(".scale li")).to_have_text(["3Warm", "1Polite", "0Curt"])
    expect(page.locator('.scale [aria-current="true"]')).to_have_text("1Polite")
    desk, reference = (page.locator(name).bounding_box() for name in (".desk", ".reference"))
    assert reference["x"] >= desk["x"] + desk["width"] - 1
    page.get_by_role("button", name="Correct to 3 of 3").click()
    expect(page.locator(".title")).to_contain_text("score 100%")
    page.get_by_role("button", name=VOUCHER).click()
    page.get_by_role("button", name="Confirm not applicable").click()
    expect(page.get_by_text("confirmed")).to_be_visible()
    assert run.case("good__x").corrections() == {"3": {"score": 3}, "4": {"applies": False}}
    page.get_by_role("link", name="Overview").click()
    expect(page.locator(".score").first).to_have_text(f"{report(run).json()['candidates']['good']['score']:.1%}")


def test_the_screens_above_the_case_fit_a_narrow_window(page, serve, run):
    page.set_viewport_size({"width": 360, "height": 700})
    url = serve(run)
    for route, drawn in {"": ".score", "view=verdicts": ".verdict", "view=task&task=x": ".spoken"}.items():
        page.goto(f"{url}#{route}")
        expect(page.locator(f"{drawn}:visible").first).to_be_visible()
        assert fits_the_window(page), route


def test_an_export_names_no_folder(copy):
    assert not any(str(copy.parents[2]) in path.read_text() for path in copy.parent.rglob("*.js"))


def test_a_folder_of_nights_shows_its_trend_and_a_night_what_changed(page, serve, run, tmp_path):
    nights = tmp_path / "nights"
    shutil.copytree(run.location, nights / "2026-03-01T020000Z")
    graded(nights / "2026-03-02T020000Z", ANSWERS | {"agent": "No idea."})
    (nights / "2026-03-03T020000Z").mkdir()
    (nights / "2026-03-03T020000Z/run.json").touch()
    for url in serve(Run(nights)), export([nights], tmp_path / "copy").as_uri():
        page.goto(url)
        expect(page.locator(NAMES)).to_have_text([f"2026-03-0{day}T020000Z" for day in (3, 2, 1)])
        first, second = (dot.bounding_box()["y"] for dot in page.locator(".plot .hue-2:is(i)").all())
        assert second > first
        page.locator(".plot a").nth(1).click()
        expect(page.locator(".stats")).to_contain_text("changed3better0worse3")
        page.get_by_role("link", name="agent__y").click()
        expect(page.locator(".outcome-changes li")).to_have_text([f"{HOURS}met → unmet"])
        page.get_by_role("link", name="Overview").click()
        expect(page.locator("h1")).to_have_text("2026-03-02T020000Z")


def test_a_run_of_format_1_shows_whole(page, serve, tmp_path, sample_cases):
    run = Run(shutil.copytree(Path(__file__).parents[1] / "stored/format-1/judge", tmp_path / "run"))
    [record] = run.cases()
    moved = record.result().model_copy(update={"source": str(sample_cases / "judge" / record.id)})
    record.folder.write("result.json", moved.model_dump_json().encode())
    url = serve(run)
    assert page.request.get(f"{url}data/0/0/attachment-file-0").json()["read"] == {id: [1] for id in "1234567"}
    page.goto(f"{url}#view=verdicts")
    expect(page.locator(NAMES)).to_have_count(7)
    page.locator("tr", has_text="corrected to met").click()
    expect(page.locator(".verdicts > li")).to_have_count(7)
    expect(page.locator(".desk mark").first).to_be_visible()
    page.locator(".grounds a").first.click()
    expect(page.locator(".question").first).to_be_visible()
    page.get_by_role("link", name="Overview").click()
    expect(page.locator(".counts")).to_contain_text("1 reviewed")
