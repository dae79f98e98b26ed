# ruff: noqa: F811
import os
import re
import shlex
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from browsing import NAMES, Batch, Held, browser, fits_the_window, in_thread, page, scripted_run, serve  # noqa: F401
from processes import PROGRAM, call, killing, start
from reviewed_walk import ReviewedWalk
from walking import WALK, Walk, make_walk, make_walks

import switch_tasks
from switch_tasks.testing import LoopbackServer, ScriptedDecider
from switch_tasks.viewer.export import export

expect = pytest.importorskip("playwright.sync_api").expect


def left(request):
    return {"way": "left"}


@pytest.fixture
def cases(tmp_path):
    for name, steps in {"short": 2, "long": 12, "middling": 5}.items():
        make_walk(tmp_path / "cases" / name, steps)
    make_walk(tmp_path / "cases" / "trips", raises_at=1)
    return tmp_path / "cases"


@pytest.fixture
def run(cases, tmp_path):
    return scripted_run(cases, tmp_path / "run", left, domain=ReviewedWalk)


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
    # The rows may be drawn again meanwhile, so each try finds the last one anew.
    scroll = "names => { const all = [...document.querySelectorAll(names)]; all.at(-1)?.scrollIntoView(); "
    page.wait_for_function(scroll + "return all.length > 100; }", arg=NAMES)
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


def test_a_running_batch_is_followed_to_its_last_step(page, serve, tmp_path):
    with Batch(make_walk(tmp_path / "w"), tmp_path / "run", domain=Walk) as batch:
        page.goto(serve(batch.run))
        expect(page.locator("h1")).to_contain_text("Running")
        expect(page.locator("tbody .status")).to_have_text("running")
        expect(page.locator(".notice")).to_have_count(0)
        page.get_by_role("link", name="w", exact=True).click()
        for number in 1, 2, 3:
            batch.let()
            expect(page.locator(".where")).to_contain_text(f"Step {number} of {number}")
        expect(page.locator(".title .status")).to_have_text("done")
        expect(page.locator(".where")).to_contain_text("Step 3 of 3")
    page.keyboard.press("u")
    expect(page.locator("tbody .status")).to_have_text("done")
    expect(page.locator("h1")).to_have_text("run")


def test_a_batch_that_runs_through_prefect_is_followed(page, serve, tmp_path):
    model, out = Held(left), tmp_path / "run"
    with LoopbackServer(model) as service:
        command = [*PROGRAM, "run", make_walks(tmp_path / "cases", 2, steps=2), "--out", out, "--domain", WALK]
        command += ["--model", "typesafe/jev-latest", "--base-url", service.url]
        with killing(start(command, {"PREFECT_HOME": str(tmp_path / "prefect")})) as batch:
            assert model.asked.wait(180)
            page.goto(serve(switch_tasks.Run(out)))
            expect(page.locator("h1")).to_contain_text("Running")
            page.locator("tr", has_text="running").first.click()
            expect(page.locator(".empty")).to_have_text("This case has no outcome yet.")
            model.let.release(4)
            expect(page.locator(".title .status")).to_have_text("done")
            page.keyboard.press("u")
            batch.communicate(timeout=180)
    expect(page.locator("tbody .status")).to_have_text(["done", "done"])
    expect(page.locator("h1")).to_have_text("run")


def test_an_open_case_that_is_tried_again_loses_its_error(page, serve, tmp_path):
    case = make_walk(tmp_path / "w")
    page.goto(serve(scripted_run(case, tmp_path / "run", domain=Walk, model=ScriptedDecider([]))) + "#case=w")
    expect(page.locator(".notice.bad").first).to_be_visible()
    scripted_run(case, tmp_path / "run", domain=Walk)
    expect(page.locator(".title .status")).to_have_text("done")
    expect(page.locator(".notice.bad")).to_have_count(0)


def test_a_run_that_is_merely_behind_does_not_part_and_its_pair_is_followed(page, serve, tmp_path):
    case = make_walk(tmp_path / "w")
    whole = scripted_run(case, tmp_path / "whole", left, domain=Walk)
    with Batch(case, tmp_path / "behind", left, domain=Walk) as batch:
        batch.let()
        page.goto(serve(whole, batch.run) + "#view=compare&case=w&step=3")
        expect(page.locator(".title")).to_contain_text("decided alike so far")
        expect(page.locator(".empty")).to_have_text("This run has 1 step so far.")
    expect(page.locator(".title")).to_contain_text("decided alike at every step")
    expect(page.locator(".view")).to_have_count(2)


def test_a_case_that_failed_in_one_run_is_listed_first(page, serve, run, cases, tmp_path):
    def script(request):
        if request.state["name"] == "short":
            raise switch_tasks.ModelError("It broke.")
        return {"way": "right" if request.state["name"] == "middling" else "left"}

    page.goto(serve(run, scripted_run(cases, tmp_path / "other", script, domain=ReviewedWalk)))
    expect(page.locator(NAMES)).to_have_text(["short", "middling", "long", "trips"])
    expect(page.locator(".stats")).to_contain_text("changed2better0worse1failed in one1")


def test_a_fork_of_a_repeat_is_paired_with_that_repeat(page, serve, tmp_path):
    case = make_walk(tmp_path / "game")
    first = scripted_run(case, tmp_path / "a", left, domain=Walk, repeats=2)
    right = ScriptedDecider(lambda request: {"way": "right"})
    forked = in_thread(switch_tasks.fork, case, tmp_path / "a/cases/game~2", 1, out=tmp_path / "b", model=right)
    page.goto(serve(first, forked) + "#only=changed")
    expect(page.locator(NAMES)).to_have_text(["game~2"])


def test_a_fork_goes_where_its_run_went(page, serve, tmp_path, monkeypatch):
    monkeypatch.setenv("OWN_KEY", "secret-value")
    with LoopbackServer() as service:
        options = {"base_url": service.url, "api_key_env": "OWN_KEY", "limits": {"window": 4000}}
        model = switch_tasks.find_decider("typesafe/jev-latest", **options)
        run = scripted_run(make_walk(tmp_path / "w"), tmp_path / "run", domain=Walk, model=model)
        for url in export([run.location], tmp_path / "copy").as_uri(), serve(run):
            page.goto(url + "#case=w&step=3")
            page.get_by_role("button", name="Fork").click()
            command = page.locator(".command").inner_text()
            assert "--api-key-env OWN_KEY --limit window=4000" in command and "secret" not in command
            assert f"--base-url {service.url if url.startswith('http') else 'URL'}" in command
        asked = len(service.received)
        call([*PROGRAM, *shlex.split(command)[1:], "--inline"], os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)})
        assert len(service.received) == asked + 1


def test_a_list_comes_back_as_it_was_left_and_the_next_case_is_its_next(page, serve, tmp_path):
    page.goto(serve(scripted_run(make_walks(tmp_path / "cases", 130, steps=0), tmp_path / "run", domain=Walk)))
    for _ in "down", "up":
        page.get_by_role("button", name="Case").click()
    page.get_by_role("searchbox").fill("walk-")
    expect(page.locator(NAMES)).to_have_count(100)
    page.locator(NAMES).last.scroll_into_view_if_needed()
    expect(page.locator(NAMES)).to_have_count(130)
    opened = page.get_by_role("link", name="walk-012")
    opened.scroll_into_view_if_needed()
    scroll = page.evaluate("scrollY")
    for go_back in page.go_back, page.get_by_role("link", name="Cases").click:
        opened.click()
        expect(page.locator("h1")).to_have_text("walk-012")
        go_back()
        expect(opened).to_be_focused()
        assert page.evaluate("scrollY") == scroll > 0
    opened.click()
    for key, title in ("", "walk-012"), ("]", "walk-011"), ("u", "run"):
        page.keyboard.type(key)
        expect(page.locator("h1")).to_have_text(title)
    expect(page.get_by_role("link", name="walk-011")).to_be_focused()
    expect(page.get_by_role("searchbox")).to_have_value("walk-")
    expect(page.locator(NAMES).first).to_have_text("walk-129")


def test_long_names_are_told_apart_in_a_narrow_window(page, serve, tmp_path):
    for end in "first", "second":
        make_walk(tmp_path / "cases" / f"quarterly-report-of-the-northern-district-{end}")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(serve(scripted_run(tmp_path / "cases", tmp_path / "run", domain=Walk)))
    expect(page.locator(NAMES)).to_have_count(2)
    is_whole = "(name) => name.scrollWidth <= name.clientWidth && name.getBoundingClientRect().right < innerWidth"
    assert all(name.evaluate(is_whole) for name in page.locator(f"{NAMES} a").all())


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
    routes = [{"view": view} for view in ("compare", "run", "verdicts", "review")]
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
