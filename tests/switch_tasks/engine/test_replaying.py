import pytest
from walking import Walk, make_walk

from switch_tasks import BoolQuestion, Choice, InputError, domain_of, fork, picking, replay, run
from switch_tasks.analysis.stability import stability
from switch_tasks.testing import ScriptedDecider


@pytest.fixture
def walked(tmp_path):
    case = make_walk(tmp_path / "a", 3)
    run(
        case,
        out=tmp_path / "run",
        model=ScriptedDecider({"way": way} for way in ["left", "right", "left"]),
        domain=Walk,
    )
    return case, tmp_path / "run/cases/a/trace.jsonl"


def test_a_replay_runs_no_transition_and_gives_the_outcome(walked):
    class Still(Walk):
        def advance(self, case, state, answers):
            raise AssertionError

    for checked in replay(*walked), replay(*walked, domain=Still()):
        assert (checked.steps, checked.difference, checked.outcome["lefts"]) == (3, None, 2)


@pytest.mark.parametrize(
    ("asks", "difference"),
    [
        ({"way": picking("?", [Choice("left"), Choice("up")])}, "Step 2: 'way' no longer offers 'right'"),
        ({"way": BoolQuestion("?")}, "Step 1: the question 'way' was choice and is now bool"),
        ({}, "Step 1: the question 'way' was choice and is now not asked"),
        ({"way": picking("?", [Choice("left"), Choice("right")])}, "Step 4: the case was over"),
    ],
)
def test_a_replay_names_the_first_step_that_differs(walked, asks, difference):
    class Changed(Walk):
        def questions(self, case, state):
            return asks

    assert replay(*walked, domain=Changed()).difference.startswith(difference)


def test_a_fork_keeps_so_many_steps_and_pays_for_the_rest(walked, tmp_path):
    before = walked[1].read_bytes()
    (result,) = fork(
        *walked, 1, out=tmp_path / "fork", model=ScriptedDecider([{"way": "left"}] * 2, id="new")
    ).results()
    assert (result.outcome["lefts"], result.usage.requests) == (3, 2)
    assert replay(walked[0], tmp_path / "fork/cases/a").steps == 3
    assert walked[1].read_bytes() == before


def test_a_fork_is_refused_past_the_end_into_a_used_folder_or_of_a_changed_case(walked, tmp_path):
    for steps, out, said in (4, "fork", "has 3 steps"), (1, "run", "already holds a run"):
        with pytest.raises(InputError, match=said):
            fork(*walked, steps, out=tmp_path / out, model=ScriptedDecider([]))
    make_walk(walked[0], 9)
    with pytest.raises(InputError, match="has changed since"):
        fork(*walked, 1, out=tmp_path / "fork", model=ScriptedDecider([]))


def test_repeats_report_how_many_agree(tmp_path):
    decider = ScriptedDecider({"way": way} for way in ["left", "right", "left"])
    finished = run(make_walk(tmp_path / "a", 1), out=tmp_path / "run", model=decider, domain=Walk, repeats=3)
    (case,) = stability(finished.results(), domain_of(finished))
    assert (case.id, case.repeats, case.agreeing, case.varying) == ("a", 3, 2, ["outcome"])
