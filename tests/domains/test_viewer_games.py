# ruff: noqa: F811
import json
from itertools import pairwise

import pytest
from browsing import NAMES, Batch, browser, fits_the_window, page, scripted_run, serve  # noqa: F401

from switch_tasks import ChoiceAnswer

expect = pytest.importorskip("playwright.sync_api").expect

RACE = "wikirace/offline-honey-to-moon"


def chess_run(tmp_path, color, script, **settings):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/game.json").write_text(json.dumps({"color": color, "opponent": "random", "seed": 1}))
    return scripted_run(tmp_path / "game", tmp_path / "run", script, **settings)


def test_arrows_are_weighted_by_probability(page, serve, tmp_path):
    answer = ChoiceAnswer.likeliest({"e4": 0.7, "d4": 0.2, "resign": 0.09, "a3": 0.01})
    page.goto(serve(chess_run(tmp_path, "white", lambda request: {"move": answer}, max_steps=1)) + "#case=game")
    expect(page.locator(".board .moved")).to_have_count(2)
    page.get_by_role("link", name="e4").click()
    expect(page.locator(".board .arrow")).to_have_text(["d4 20%", "e4 70%"])
    expect(page.locator(".board image")).to_have_count(32)
    d4, e4 = (arrow.bounding_box() for arrow in page.locator(".board .arrow").all())
    assert e4["width"] > d4["width"] and e4["x"] > d4["x"]


def test_black_sees_the_board_from_its_own_side(page, serve, tmp_path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(serve(chess_run(tmp_path, "black", lambda request: {"move": "resign"})) + "#case=game&step=1")
    black, white = (page.locator(".board image", has_text=f"{side} king").bounding_box() for side in ("Black", "White"))
    assert black["y"] > white["y"]
    assert page.locator(".board .arrow").count() == 0 and fits_the_window(page)


def test_a_trail_leads_to_its_steps_and_ends_at_the_target(page, serve, tmp_path, sample_cases):
    run = scripted_run(sample_cases / RACE, tmp_path / "run", racing("Honey", "Sugar", "Plant"))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(serve(run) + "#case=offline-honey-to-moon")
    expect(page.locator(".trail .stop")).to_have_text(["Honey", "Sugar", "Plantgave up", "Moontarget"])
    assert fits_the_window(page)
    page.get_by_role("link", name="Sugar").click()
    expect(page.locator('.trail [aria-current="true"] .stop')).to_have_text("Sugar")
    expect(page.locator(".options .chosen b")).to_have_text("Plant")


def test_a_game_as_black_is_listed_whole(page, serve, tmp_path):
    moves = iter(["e5", "resign"])
    run = chess_run(tmp_path, "black", lambda request: {"move": next(moves)})
    opening, _, reply = run.case("game").trace().state()["moves"]
    page.goto(serve(run) + "#case=game")
    expect(page.locator(".scoresheet li")).to_have_text([f"1.{opening}e5100%", f"2.{reply}resign100%"])


def racing(*path):
    return lambda request: {"next": dict(pairwise(path)).get(request.state["current article"], "[give up]")}


def test_a_trail_grows_while_its_batch_runs(page, serve, tmp_path, sample_cases):
    with Batch(sample_cases / RACE, tmp_path / "run", racing("Honey", "Sugar", "Plant")) as batch:
        page.goto(serve(batch.run) + "#case=offline-honey-to-moon&tab=outcome")
        for stops in ["Honey"], ["Honey", "Sugar"], ["Honey", "Sugar", "Plant"]:
            expect(page.locator(".trail .stop")).to_have_text([*stops, "Moontarget"])
            batch.let()
        expect(page.locator(".trail")).to_contain_text("gave up")


def test_races_that_end_alike_by_different_paths_have_changed(page, serve, tmp_path, sample_cases):
    runs = [scripted_run(sample_cases / RACE, tmp_path / via, racing("Honey", via)) for via in ("Sugar", "Bee")]
    assert [next(run.results()).outcome["hops"] for run in runs] == [1, 1]
    page.goto(serve(*runs) + "#only=changed")
    expect(page.locator(NAMES)).to_have_text(["offline-honey-to-moon"])
