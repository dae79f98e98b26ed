"""Editing a rubric asks only what changed, and loses no review."""

import os
import shutil
from pathlib import Path

import pytest
from quoting import asked, json_lines, quoting, says

import switch_tasks

WORDS = [f"{a}{b}o" for a in "bdfgkl" for b in "aeiou"]
MET = {"met": True}


@pytest.fixture
def graded(tmp_path):
    def run(rubric, out="runs/a", answer="bao and beo", task="Say words.", **settings):
        rows = [{"id": n, "task": f"{task} {n}", "rubric": rubric, "answer": answer} for n in range(3)]
        model = quoting()
        return switch_tasks.run(
            json_lines(tmp_path / "rows.jsonl", rows), out=tmp_path / out, model=model, **settings
        ), model

    return run


@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize(
    "answer", ["bao and beo", "bao and beo. " + "Crews checked pumps and valves.\n\n" * 900], ids=len
)
def test_two_criteria_of_thirty_ask_a_tenth_and_a_weight_nothing(graded, elsewhere, answer):
    first, whole = graded(says(*WORDS), answer=answer)
    settings = {"answer": answer} | ({"out": "b", "reuse": first.location} if elsewhere else {})
    weighted, model = graded([{"criterion": text, "weight": n} for n, text in enumerate(says(*WORDS), 1)], **settings)
    assert asked(model) == 0
    assert weighted.case("0").result().outcome["score"] == pytest.approx(3 / 465)
    edited, model = graded(says("and", "tea", *WORDS[:-2]), **settings)
    assert 0 < asked(model) <= asked(whole) / 10
    assert edited.usage().questions - edited.usage().reused_questions == asked(model)
    assert edited.case("0").result().outcome["score"] == pytest.approx(3 / 30)


def test_a_correction_stays_while_its_criterion_and_answer_do(graded):
    graded(says("tea", "ale"))[0].case("0").correct("2", MET)
    run, _ = graded(says("milk", "gin", "ale"), task="Say other words.")
    assert [case.corrections() for case in run.cases()] == [{"3": MET}, {}, {}]
    assert switch_tasks.domain_of(run).reviewed(run.case("0")).outcome["score"] == pytest.approx(1 / 3)
    assert graded(says("ale"), answer="Another answer.")[0].case("0").corrections() == {}
    assert graded(says("ale"))[0].case("0").corrections() == {"1": MET}


def test_a_correction_follows_into_later_runs_until_it_is_withdrawn(graded):
    first, _ = graded(says("tea"))
    first.case("0").correct("1", MET)
    beside, elsewhere = graded(says("tea"), out="runs/b")[0], graded(says("tea"), out="x/c", reuse=[first.location])[0]
    assert beside.case("0").corrections() == elsewhere.case("0").corrections() == {"1": MET}
    assert (first.has_corrections(), beside.has_corrections()) == (True, False)
    beside.case("0").correct("1", None)
    assert graded(says("tea"), out="runs/d")[0].case("0").corrections() == {}


def test_earlier_runs_are_searched_for_corrections_only_if_they_keep_no_list(graded, tmp_path, monkeypatch):
    for case, name in enumerate(["listed", "unlisted"]):
        graded(says("tea"), out=f"{name}/{name}")[0].case(str(case)).correct("1", MET)
    shutil.rmtree(tmp_path / "unlisted/unlisted/reviewed")
    for name in "listed", "unlisted":
        shutil.copytree(tmp_path / name / name, tmp_path / "runs" / name)
    searched, walk = set(), os.walk
    monkeypatch.setattr(os, "walk", lambda folder: searched.add(Path(folder).parent.name) or walk(folder))
    run, _ = graded(says("tea"), out="runs/new")
    assert [case.corrections() for case in run.cases()] == [{"1": MET}, {"1": MET}, {}]
    assert searched == {"unlisted", "new"}


def test_a_correction_of_format_1_outlasts_an_unmounted_answer(tmp_path, sample_cases):
    shutil.copytree(Path(__file__).parents[3] / "stored/format-1/judge", tmp_path / "run")
    case = shutil.copytree(sample_cases / "judge/outage-notice", tmp_path / "outage-notice")
    (case / "answer").rename(tmp_path / "away")
    assert switch_tasks.run(case, out=tmp_path / "run", model=quoting()).case("outage-notice").corrections() == {}
    (tmp_path / "away").rename(case / "answer")
    (case / "notes.txt").write_text("Added.")
    assert switch_tasks.run(case, out=tmp_path / "run", model=quoting()).case("outage-notice").corrections() == {
        "1": MET
    }
