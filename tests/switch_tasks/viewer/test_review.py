# ruff: noqa: F811
import pytest
from browsing import NAMES, browser, page, scripted_run, serve  # noqa: F401
from reviewed_walk import ReviewedWalk
from walking import make_walks

expect = pytest.importorskip("playwright.sync_api").expect

LEFT, RIGHT = {"way": "left"}, {"way": "right"}


def walked(tmp_path, steps):
    cases = make_walks(tmp_path / "cases", 2, steps=steps)
    return scripted_run(cases, tmp_path / "run", lambda request: LEFT, domain=ReviewedWalk)


@pytest.fixture
def run(tmp_path):
    return walked(tmp_path, 12)


def stored(run):
    return [case.corrections() for case in run.cases()]


def is_at(page, case, item):
    expect(page.locator(".decision .facts")).to_contain_text(f"walk-00{case}{item}")


def test_the_least_certain_come_first_with_confident_ones_in_between(page, serve, run):
    page.goto(serve(run) + "#view=review")
    expect(page.locator(".queue li")).to_have_count(24)
    assert page.locator(".queue .badge").all_inner_texts()[:10] == [*["unsure"] * 4, "random sample"] * 2
    order = page.locator(".queue .line").all_inner_texts()
    assert order[:4] == ["Turn 0", "Turn 0", "Turn 1", "Turn 1"]
    page.reload()
    expect(page.locator(".queue .line")).to_have_text(order)


def test_a_reviewer_confirms_corrects_withdraws_and_undoes(page, serve, run):
    page.goto(serve(run) + "#view=review")
    for case, key in enumerate("c2"):
        is_at(page, case, "turn0")
        page.keyboard.press(key)
    expect(page.locator(".title")).to_contain_text("2 of 24 reviewed1 corrected")
    assert stored(run) == [{"turn0": LEFT}, {"turn0": RIGHT}]
    page.get_by_role("button", name="Undo “right”").click()
    is_at(page, 1, "turn0")
    assert stored(run) == [{"turn0": LEFT}, {}]
    page.get_by_text("confirmed").click()
    page.get_by_role("button", name="Withdraw").click()
    expect(page.locator(".title")).to_contain_text("0 of 24 reviewed")
    assert stored(run) == [{}, {}]
    page.keyboard.press("z")
    expect(page.locator(".title")).to_contain_text("1 of 24 reviewed")
    assert stored(run) == [{"turn0": LEFT}, {}]


def test_a_double_click_or_a_held_key_is_one_decision(page, serve, run):
    """Each echo comes once the next decision is on the screen, which is when it did harm."""
    page.goto(serve(run) + "#view=review")
    page.get_by_role("button", name="Confirm left").click()
    is_at(page, 1, "turn0")
    page.get_by_role("button", name="Confirm left").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    for key, then in ("Enter", (0, "turn1")), ("c", (1, "turn1")):
        page.keyboard.down(key)
        is_at(page, *then)
        page.keyboard.down(key)
        page.keyboard.up(key)
    page.keyboard.press("k")
    is_at(page, 0, "turn1")
    assert stored(run) == [{"turn0": LEFT, "turn1": LEFT}, {"turn0": LEFT}]


def test_what_another_tab_said_is_not_overwritten_unseen(page, serve, run):
    page.goto(serve(run) + "#view=review")
    is_at(page, 0, "turn0")
    run.case("walk-000").correct("turn0", RIGHT)
    page.keyboard.press("c")
    expect(page.locator("#toast")).to_contain_text("Not saved. Meanwhile it was marked right elsewhere")
    expect(page.get_by_role("button", name="Correct to right", pressed=True)).to_be_visible()
    assert stored(run) == [{"turn0": RIGHT}, {}]
    page.keyboard.press("c")
    is_at(page, 1, "turn0")
    assert stored(run) == [{"turn0": LEFT}, {}]


def test_a_page_left_open_stores_nothing_under_another_case(page, serve, run):
    url = serve(run)
    page.goto(f"{url}#view=review")
    is_at(page, 0, "turn0")
    run.save(run.info.model_copy(update={"cases": run.info.cases[::-1]}))
    page.request.get(f"{url}data/0/info")
    page.keyboard.press("c")
    expect(page.locator("#toast")).to_contain_text("Not saved. This page shows an earlier run")
    assert stored(run) == [{}, {}]


def test_a_damaged_file_of_corrections_is_named_kept_and_blocks_no_other_case(page, serve, run):
    run.case("walk-000").folder.write("corrections.json", b"{")
    page.goto(serve(run) + "#view=review")
    expect(page.locator(".notice")).to_contain_text("run/cases/walk-000/corrections.json is damaged")
    page.keyboard.press("c")
    expect(page.locator("#toast")).to_contain_text("corrections.json is damaged")
    page.keyboard.press("j")
    is_at(page, 1, "turn0")
    page.keyboard.press("c")
    expect(page.locator(".title")).to_contain_text("1 of 24 reviewed")
    assert run.case("walk-000").folder.read("corrections.json") == b"{"


def test_the_first_of_hundreds_reviewed_can_still_be_reached(page, serve, tmp_path):
    run = walked(tmp_path, 130)
    for case in run.cases():
        for turn in range(129):
            case.correct(f"turn{turn}", LEFT)
    page.goto(serve(run) + "#view=review&at=walk-001&item=turn129")
    expect(page.locator(".title")).to_contain_text("258 of 260 reviewed")
    page.goto(page.url.replace("001", "000").replace("turn129", "turn0"))
    is_at(page, 0, "turn0")
    page.get_by_role("button", name="60 later").click()
    page.get_by_role("button", name="100 earlier").click()
    expect(page.locator(".queue li").first).to_have_text("Turn 0walk-000 · turn0confirmed")


def test_a_filtered_list_is_reviewed_and_both_keep_their_place(page, serve, run):
    page.goto(serve(run) + "#view=verdicts")
    page.get_by_label("criterion").select_option("Turn 7")
    page.get_by_role("link", name="Review 2 verdicts").click()
    is_at(page, 0, "turn7")
    page.keyboard.press("j")
    is_at(page, 1, "turn7")
    page.locator(".decision a").click()
    expect(page.locator("h1")).to_have_text("walk-001")
    page.get_by_role("link", name="Review").click()
    is_at(page, 1, "turn7")
    page.keyboard.press("2")
    expect(page.locator(".title")).to_contain_text("1 of 2 reviewed")
    page.keyboard.press("u")
    expect(page.locator(NAMES)).to_have_text(["Turn 7"] * 2)
    expect(page.locator("tbody .badge")).to_have_text("corrected to right")
