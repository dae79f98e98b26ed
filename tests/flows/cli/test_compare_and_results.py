import csv
import io
import json

import pytest
from click.testing import CliRunner
from walking import WALK, make_walk, make_walks

import switch_tasks
from switch_flows.cli import main
from switch_tasks import InputError, compare
from switch_tasks.testing import ScriptedDecider
from switch_tasks.toolkit.intervals import Interval


@pytest.fixture
def walk(tmp_path):
    make_walks(tmp_path / "cases", 4)

    def run(name, way="left", id="scripted", cases="cases", **settings):
        decider = ScriptedDecider(lambda request: {"way": way}, id=id)
        return switch_tasks.run(tmp_path / cases, out=tmp_path / name, model=decider, domain=WALK, **settings)

    return run


def call(*arguments):
    return CliRunner().invoke(main, [getattr(each, "location", each) for each in arguments])


def test_the_same_run_twice_has_no_difference(walk):
    comparison = compare([walk("a"), walk("b")])
    assert (comparison.difference.value, comparison.changes, comparison.paired) == (0, [], 4)


def test_each_change_names_what_else_changed(walk, tmp_path):
    first = walk("a")
    others = [walk("model", "right", id="other"), walk("words", "right", options={"question": "Where?"})]
    others.append(walk("chance", "right"))
    make_walk(tmp_path / "cases" / "walk-001", steps=5)
    comparison = compare([first, *others, walk("files")])
    assert {change.run: change.causes for change in comparison.changes} == {
        "model": ["model"],
        "words": ["walk definition (question)"],
        "chance": [],
        "files": ["walk.json"],
    }
    assert [run.difference and run.difference.value for run in comparison.runs] == [None, -1, -1, -1, 0]


def test_a_failure_is_shown_but_is_no_zero_and_only_common_cases_count(walk, tmp_path):
    first = walk("a")
    make_walk(tmp_path / "cases" / "walk-002", raises_at=1)
    make_walk(tmp_path / "cases" / "new")
    comparison = compare([first, walk("b")])
    assert (len(comparison.values), comparison.paired, comparison.difference.value) == (4, 3, 0)
    assert (comparison.runs[1].without_outcome, comparison.runs[1].left_out) == (1, 1)
    assert "| walk-002 | ended | done | failed | walk.json |" in comparison.markdown()
    assert "tripped" not in comparison.markdown()


def test_repeats_of_one_case_give_no_interval(walk, tmp_path):
    make_walk(tmp_path / "one")
    comparison = compare([walk("a", cases="one", repeats=3), walk("b", "right", cases="one", repeats=3)])
    assert (comparison.paired, comparison.difference) == (3, Interval(-1))


def test_runs_that_cannot_be_compared(walk, tmp_path):
    make_walk(tmp_path / "other")
    with pytest.raises(InputError, match="no case in common"):
        compare([walk("a"), walk("b", cases="other")])
    assert call("compare", walk("a")).exit_code == call("compare", walk("a"), str(tmp_path)).exit_code == 2


def test_compare_prints_a_table_json_or_csv(walk):
    runs = walk("a"), walk("b", "right", id="other")
    assert "-100.0 points (-100.0 to -81.6)" in call("compare", *runs).output
    assert json.loads(call("compare", *runs, "--json").output)["runs"][1]["difference"]["value"] == -1
    row = next(csv.DictReader(io.StringIO(call("compare", *runs, "--csv").output)))
    assert (row["case"], row["value in a"], row["value in b"], row["causes"]) == ("walk-000", "1.0", "0.0", "model")


def test_results_list_failures_and_keep_text_as_text(walk, tmp_path):
    make_walk(tmp_path / "cases" / "=cmd", raises_at=0)
    run = walk("a")
    assert "=cmd failed." in call("results", run).output
    assert [each["ended"] for each in json.loads(call("results", run, "--json").output)] == ["failed"] + ["done"] * 4
    failed, done, *_ = csv.DictReader(io.StringIO(call("results", run, "--csv").output))
    assert (failed["case"], failed["lefts"], done["lefts"]) == ("'=cmd", "", "3")
