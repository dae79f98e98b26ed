# ruff: noqa: F811
import asyncio
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from browsing import browser, fits_the_window, page, scripted_run, serve  # noqa: F401
from reviewed_walk import ReviewedWalk
from walking import Walk, make_walk, make_walks

from switch_tasks import Run
from switch_tasks.testing import ScriptedDecider, at_random
from switch_tasks.viewer.export import export

expect = pytest.importorskip("playwright.sync_api").expect

NAMES = "tbody td:first-child"


@pytest.fixture
def cases(tmp_path):
    for name, steps in {"short": 2, "long": 12, "middling": 5}.items():
        make_walk(tmp_path / "cases" / name, steps)
    make_walk(tmp_path / "cases" / "trips", raises_at=1)
    return tmp_path / "cases"


@pytest.fixture
def run(cases, tmp_path):
    return scripted_run(cases, tmp_path / "run", lambda request: {"way": "left"}, domain=ReviewedWalk)


@pytest.fixture
def other_run(cases, tmp_path):
    def script(request):
        return {"way": "right" if request.state["step"] == 3 else "left"}

    return scripted_run(cases, tmp_path / "other", script, domain=ReviewedWalk)


def test_the_table_sorts_filters_and_keeps_its_settings(page, serve, run):
    page.goto(serve(run))
    page.get_by_role("button", name="Lefts").click()
    expect(page.locator(NAMES)).to_have_text(["short", "middling", "long", "trips"])
    page.get_by_role("button", name="Lefts").click()
    page.get_by_role("button", name="done").click()
    page.reload()
    expect(page.locator(NAMES)).to_have_text(["long", "middling", "short"])
    page.keyboard.press("/")
    page.keyboard.type("MIDD")
    expect(page.locator(NAMES)).to_have_text(["middling"])
    for key in "Enter", "j", "Enter":
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("middling")


def test_a_long_table_grows_as_it_is_scrolled(page, serve, tmp_path):
    page.goto(serve(scripted_run(make_walks(tmp_path / "cases", 130, steps=0), tmp_path / "run", domain=Walk)))
    expect(page.locator(NAMES)).to_have_count(100)
    page.locator(NAMES).last.scroll_into_view_if_needed()
    expect(page.locator(NAMES)).to_have_count(130)


def test_steps_move_by_key_and_play_and_each_has_a_link_and_a_fork(page, serve, run):
    page.goto(serve(run) + "#case=long&step=10")
    expect(page.locator(".where")).to_contain_text("Step 10 of 12")
    expect(page.locator(".options li")).to_have_text(["left100%", "right0%"])
    expect(page.locator(".turned")).to_have_text("Turned left")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".view")).to_contain_text("step8")
    expect(page).to_have_url(re.compile("step=9$"))
    page.keyboard.press("f")
    expect(page.locator(".command")).to_contain_text("trace.jsonl --fork 8 --model scripted --out ")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".view")).to_contain_text("step11")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_text("The whole state").click()
    expect(page.locator("details .tokens li")).to_have_count(12)
    page.keyboard.press("s")
    expect(page.locator(".route")).to_be_visible()


def test_a_failed_case_shows_its_error_and_no_outcome(page, serve, run):
    page.goto(serve(run) + "#case=trips")
    expect(page.locator(".notice.bad")).to_contain_text("tripped over trips")
    expect(page.locator(".where")).to_contain_text("Step 1 of 2")
    page.goto(page.url.replace("trips", "nobody"))
    expect(page.locator(".notice.bad")).to_contain_text("has no case nobody")


class Held(ScriptedDecider):
    """Answers one request each time it is let."""

    def __init__(self):
        super().__init__(at_random())
        self.let = threading.Semaphore(0)
        self.asked = threading.Event()

    async def decide(self, request):
        self.asked.set()
        await asyncio.to_thread(self.let.acquire, timeout=60)
        return await super().decide(request)


def test_a_running_batch_is_followed(page, serve, tmp_path):
    model, out = Held(), tmp_path / "run"
    settings = {"model": model, "domain": Walk}
    batch = threading.Thread(target=scripted_run, args=[make_walk(tmp_path / "w"), out], kwargs=settings)
    batch.start()
    model.asked.wait(60)
    url = serve(Run(out))
    page.goto(url)
    expect(page.locator("h1")).to_contain_text("Running")
    expect(page.locator("tbody .status")).to_have_text("running")
    page.get_by_role("link", name="w", exact=True).click()
    for number in 1, 2:
        model.let.release()
        expect(page.locator(".where")).to_contain_text(f"Step {number} of {number}")
    page.keyboard.press("u")
    expect(page.locator("tbody .status")).to_have_text("running")
    model.let.release()
    expect(page.locator("tbody .status")).to_have_text("done")
    expect(page.locator("h1")).to_have_text("run")
    batch.join()


def test_review_confirms_corrects_and_withdraws(page, serve, run):
    page.goto(serve(run))
    page.get_by_role("link", name="Review").click()
    for key, case in ("c", "long"), ("2", "middling"):
        expect(page.locator(".decision")).to_contain_text(f"{case}turn0")
        page.keyboard.press(key)
    expect(page.locator(".title")).to_contain_text("2 of 19 reviewed1 corrected")
    assert run.case("long").corrections() == {"turn0": {"way": "left"}}
    assert run.case("middling").corrections() == {"turn0": {"way": "right"}}
    page.reload()
    page.get_by_text("corrected to right").click()
    page.get_by_role("button", name="Correct to right", pressed=True).click()
    expect(page.locator(".title")).to_contain_text("1 of 19 reviewed0 corrected")
    assert run.case("middling").corrections() == {}


def test_a_page_left_open_stores_nothing_under_another_case(page, serve, run):
    url = serve(run)
    page.goto(f"{url}#view=review")
    expect(page.locator(".decision")).to_contain_text("longturn0")
    run.save(run.info.model_copy(update={"cases": run.info.cases[::-1]}))
    page.request.get(f"{url}data/runs")
    page.keyboard.press("c")
    expect(page.locator("#toast")).to_contain_text("Not saved. This page shows an earlier run")
    assert not any(case.corrections() for case in run.cases())


def test_a_page_of_another_origin_can_neither_read_nor_write(browser, serve, run, tmp_path):
    url = serve(run)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        read = page.evaluate(
            """async (url) => {
              const body = JSON.stringify({ item: "turn0", word: "left" });
              await fetch(`${url}data/0/0/review`, { method: "POST", mode: "no-cors", body }).catch(() => {});
              return fetch(`${url}data/0/table`).then((response) => response.text(), () => "refused");
            }""",
            url,
        )
        page.close()
        other.shutdown()
    assert read == "refused" and not any(case.corrections() for case in run.cases())


def test_two_runs_open_where_they_part(page, serve, run, other_run):
    page.goto(serve(run, other_run))
    page.get_by_role("button", name="worse").click()
    expect(page.locator(NAMES)).to_have_text(["long", "middling"])
    page.get_by_role("link", name="long").click()
    expect(page.locator(".where")).to_contain_text("Step 4 of 12")
    expect(page.locator(".differs .chosen b")).to_have_text(["left", "right"])


def test_markup_in_names_and_texts_stays_text(page, serve, tmp_path):
    name, question = "<img src=x onerror=alert(1)> 50% #&=+é", "</script><b>bold</b>\u2028"
    run = scripted_run(make_walk(tmp_path / name), tmp_path / "<i>run", domain=Walk(question=question))
    for url in serve(run), export([run.location], tmp_path / "copy").as_uri():
        page.goto(url)
        page.get_by_role("link", name=name).click()
        expect(page.locator("h1")).to_have_text(name)
        assert page.locator(".instructions").text_content() == question
        assert page.locator("main img, main i, .instructions b").count() == 0


def test_an_export_opens_from_a_disk(page, run, other_run, tmp_path):
    index = export([run.location, other_run.location], tmp_path / "a copy").as_uri()
    page.goto(index)
    page.get_by_role("link", name="long").click()
    expect(page.locator(".turned")).to_have_text(["Turned left", "Turned right"])
    page.goto(f"{index}#run=1&case=middling")
    expect(page.locator(".route")).to_have_text("left left left right left")
    expect(page.locator(".plan")).to_contain_text("middling")
    expect(page.get_by_role("link", name="Review")).to_have_count(0)


def test_every_screen_fits_a_narrow_window_and_the_theme_is_kept(page, serve, run, other_run):
    page.set_viewport_size({"width": 360, "height": 700})
    url = serve(run, other_run)
    routes = [{"view": view} for view in ("compare", "run", "review")]
    for route in [*routes, {"case": "long", "step": 12}, {"view": "compare", "case": "long"}]:
        page.goto(f"{url}#{urlencode(route)}")
        page.reload()
        expect(page.locator("h1")).to_be_visible()
        assert fits_the_window(page), route
    page.keyboard.press("t")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 16, 20)")


def test_the_part_in_the_docs_works(page, serve, tmp_path, sample_cases):
    docs = (sample_cases.parent / "docs/viewer.md").read_text()
    for text, name in re.findall(r"^```\w+\n((?:#|//) (\w+\.\w+)\n.*?)^```", docs, re.M | re.S):
        (tmp_path / name).write_text(text)
    run = scripted_run(sample_cases / "triage/slow-checkout", tmp_path / "run", domain=f"{tmp_path}/routed.py:Routed")
    page.goto(serve(run))
    expect(page.locator("thead")).to_contain_text("Logs read")
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".exhibit")).to_contain_text("Checkout takes a minute")
    page.keyboard.press("2")
    expect(page.locator(".title")).to_contain_text("1 of 1 reviewed")
    assert run.case("slow-checkout").corrections() == {"team": {"team": "network"}}
