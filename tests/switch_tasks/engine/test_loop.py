import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from walking import Walk, Walked, make_walk, make_walks

import switch_tasks
from switch_tasks import AccessError, BoolAnswer, ChoiceAnswer, InputError, Limits, ModelError, Run, Stopped, run
from switch_tasks.testing import ScriptedDecider, at_random


def walk(cases, out, decider=None, **more):
    return run(cases, out=out, model=decider or ScriptedDecider(at_random()), **{"domain": Walk, **more})


def only(finished):
    (result,) = finished.results()
    return result


def test_a_case_leaves_its_trace_requests_result_and_report(tmp_path):
    decider = ScriptedDecider([{"way": "left"}, {"way": "right"}])
    finished = walk(make_walk(tmp_path / "a", 2), tmp_path / "run", decider)

    stored = json.loads((tmp_path / "run/cases/a/result.json").read_text())
    assert (stored["case"], stored["ended"], stored["steps"], stored["error"]) == ("a", "done", 2, None)
    assert stored["outcome"]["path"] == ["left", "right"]
    assert stored["usage"]["requests"] == 2
    assert [state["path"] for state in finished.case("a").trace().states()] == [[], ["left"], ["left", "right"]]
    assert [exchange.request for exchange in finished.case("a").exchanges()] == decider.requests
    assert "lefts: 1" in finished.case("a").report()
    assert finished.info.totals.done == 1
    assert "1 case: 1 done" in (tmp_path / "run/report.md").read_text()


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ({}, "is missing"),
        ({"way": "up"}, "not offered"),
        ({"way": BoolAnswer(1)}, "is not a choice"),
        ({"way": ChoiceAnswer("left", {"left": float("nan")})}, "outside 0 to 1"),
        (ModelError("The service refused."), "refused"),
    ],
)
def test_a_bad_reply_is_a_failure_and_never_an_outcome(tmp_path, reply, fault):
    result = only(walk(make_walk(tmp_path / "a"), tmp_path / "run", ScriptedDecider([reply])))
    assert (result.ended, result.outcome) == ("failed", None)
    assert fault in result.error


def test_one_bad_case_does_not_stop_the_others(tmp_path):
    cases = make_walks(tmp_path / "cases", 3)
    make_walk(cases / "raises", raises_at=1)
    (make_walk(cases / "torn") / "walk.json").write_text("{")
    finished = walk(cases, tmp_path / "run")
    errors = {result.case: result.error for result in finished.results() if result.error}
    assert errors == {"raises": "RuntimeError: tripped over raises", "torn": f"{cases}/torn/walk.json is not JSON."}
    assert finished.info.totals.done == 3
    assert "Traceback" in finished.case("raises").report()


def test_a_step_limit_ends_a_case_and_a_higher_one_goes_on(tmp_path):
    case, decider = make_walk(tmp_path / "a", 5), ScriptedDecider(at_random())
    result = only(walk(case, tmp_path / "run", decider, max_steps=2))
    assert (result.ended, len(result.outcome["path"])) == ("step limit", 2)
    assert only(walk(case, tmp_path / "run", decider, max_steps=9)).ended == "done"
    assert len(decider.requests) == 5


@settings(max_examples=25)
@given(failing=st.sets(st.integers(1, 25), max_size=6), asides=st.integers(0, 2))
def test_however_requests_fail_a_resume_pays_once_for_each_and_ends_alike(tmp_path_factory, failing, asides):
    folder = tmp_path_factory.mktemp("resume")
    cases, answered = make_walks(folder / "cases", 2, steps=4, asides=asides), []

    def script(request):
        if len(decider.requests) in failing:
            raise ModelError("Not now.")
        answered.append(repr(request))
        return at_random()(request)

    decider = ScriptedDecider(script)
    while walk(cases, folder / "run", decider).info.totals.failed:
        pass
    resumed, straight = (list(each.results()) for each in (Run(folder / "run"), walk(cases, folder / "straight")))
    assert [(r.outcome, r.usage) for r in resumed] == [(r.outcome, r.usage) for r in straight]
    assert len(answered) == len(set(answered)) == 2 * 4 * (1 + asides)


@settings(max_examples=25)
@given(trace_cut=st.floats(0, 1), requests_cut=st.floats(0, 1))
def test_files_torn_anywhere_resume_to_the_same_outcome(tmp_path_factory, trace_cut, requests_cut):
    folder = tmp_path_factory.mktemp("torn")
    case = make_walk(folder / "a", 6)
    whole = only(walk(case, folder / "run"))
    record = folder / "run/cases/a"
    (record / "result.json").unlink()
    for name, share in ("trace.jsonl", trace_cut), ("requests.jsonl", requests_cut):
        data = (record / name).read_bytes()
        (record / name).write_bytes(data[: int(len(data) * share)])
    assert only(walk(case, folder / "run")).outcome == whole.outcome
    assert [json.loads(line).get("step") for line in (record / "trace.jsonl").open()] == [None, 1, 2, 3, 4, 5, 6]


def test_a_changed_case_runs_afresh_and_its_old_result_is_kept(tmp_path):
    cases, decider = make_walks(tmp_path / "cases", 2), ScriptedDecider(at_random())
    walk(cases, tmp_path / "run")
    make_walk(cases / "walk-001", steps=1)
    (cases / "walk-000/.DS_Store").write_text("no part of the case")
    assert [result.steps for result in walk(cases, tmp_path / "run", decider).results()] == [3, 1]
    assert decider.requests == []  # Its one question had been answered before.
    assert json.loads((tmp_path / "run/superseded/walk-001/1/result.json").read_text())["steps"] == 3


def test_a_changed_case_loses_its_old_result_even_if_the_batch_stops_first(tmp_path):
    cases = make_walks(tmp_path / "cases", 5)
    walk(cases, tmp_path / "run")
    make_walks(cases, 5, steps=4)
    with pytest.raises(Stopped, match="wrong key"):
        walk(cases, tmp_path / "run", ScriptedDecider([AccessError("wrong key")]), concurrency=1)
    assert list(Run(tmp_path / "run").results()) == []
    assert Run(tmp_path / "run").info.totals.unfinished == 5


@pytest.mark.parametrize(
    ("other", "said"),
    [
        ({"decider": ScriptedDecider([], id="other")}, "the model scripted, not other"),
        ({"decider": ScriptedDecider([], identity="new weights")}, "another version of scripted"),
        ({"domain": Walk(question="Where?")}, "another definition .*question"),
    ],
)
def test_a_folder_keeps_to_one_model_and_definition(tmp_path, other, said):
    case = make_walk(tmp_path / "a")
    walk(case, tmp_path / "run")
    with pytest.raises(InputError, match=said):
        walk(case, tmp_path / "run", **other)


async def test_a_second_batch_on_a_folder_is_refused(tmp_path):
    first, second = (
        switch_tasks.Batch([make_walk(tmp_path / "a")], tmp_path / "run", ScriptedDecider([]), Walk) for _ in "12"
    )
    async with first.opened():
        with pytest.raises(InputError, match="Another batch"):
            await second.complete()


def test_a_newer_format_is_refused_by_name(tmp_path):
    case = make_walk(tmp_path / "a")
    walk(case, tmp_path / "run")
    stored = tmp_path / "run/run.json"
    stored.write_text(json.dumps(json.loads(stored.read_text()) | {"format": 99}))
    with pytest.raises(InputError, match="format 99.*Upgrade"):
        walk(case, tmp_path / "run")


def test_max_cost_stops_under_the_limit_and_a_higher_one_goes_on(tmp_path):
    cases = make_walks(tmp_path / "cases", 10)
    decider = ScriptedDecider(at_random(), limits=Limits(price=1000))
    for _ in range(2):
        with pytest.raises(Stopped, match="max-cost"):
            walk(cases, tmp_path / "run", decider, max_cost=1)
        assert 0.5 < Run(tmp_path / "run").info.cost <= 1
    assert walk(cases, tmp_path / "run", decider, max_cost=9).info.totals.done == 10
    assert len(decider.requests) == 30


def test_an_unknown_price_is_not_zero(tmp_path):
    case, decider = make_walk(tmp_path / "a"), ScriptedDecider(at_random(), limits=Limits())
    assert walk(case, tmp_path / "run", decider).info.cost is None
    with pytest.raises(InputError, match="needs the price"):
        walk(case, tmp_path / "run", decider, max_cost=1)


def test_a_transition_that_forgets_to_return_its_state_is_named(tmp_path):
    class Forgetful(Walk):
        async def advance(self, case, state, answers):
            Walked(path=["left"])

    assert "returned NoneType" in only(walk(make_walk(tmp_path / "a"), tmp_path / "run", domain=Forgetful)).error


def test_a_trace_grows_with_the_steps_and_not_with_the_state(tmp_path):
    walk(make_walk(tmp_path / "short", 100), tmp_path / "run")
    walk(make_walk(tmp_path / "long", 1000), tmp_path / "run")
    short, long = ((tmp_path / f"run/cases/{id}/trace.jsonl").stat().st_size for id in ("short", "long"))
    assert long < 11 * short


def test_importing_the_library_loads_nothing_heavy():
    code = "import sys, switch_tasks; print([m for m in ('prefect', 'torch', 'pymupdf', 'httpx') if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
