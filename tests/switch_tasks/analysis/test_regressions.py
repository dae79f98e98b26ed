import json
import shutil
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from marking import FAILED, MISSING, UNFINISHED, marked

from switch_flows.cli import main
from switch_tasks import compare
from switch_tasks.analysis.pairing import moved_ids

GOOD = {f"t{n}": 0.8 for n in range(100)}


@pytest.fixture
def gate(tmp_path):
    def call(before, after, *options):
        shutil.rmtree(tmp_path, ignore_errors=True)
        runs = [marked(tmp_path / name, cases).location for name, cases in (("old", before), ("new", after))]
        return CliRunner().invoke(main, ["compare", *runs, "--fail-if-worse", "0.02", *map(str, options)])

    return call


def of(candidate, cases):
    return {f"{candidate}__{id}": marks for id, marks in cases.items()}


@pytest.mark.parametrize(("score", "status"), [(0.9, 0), (0.8, 0), (0.78, 0), (0.779, 3)])
def test_it_fails_only_past_the_threshold(gate, score, status):
    assert gate(GOOD, dict.fromkeys(GOOD, score)).exit_code == status


def test_it_says_whether_a_fall_is_within_the_noise(gate):
    noisy = gate({"a": 0.9, "b": 0.2, "c": 0.5}, {"a": 0.3, "b": 0.7, "c": 0.5})
    assert (noisy.exit_code, "The fall is within the noise" in noisy.output) == (3, True)
    clear = gate(GOOD, dict.fromkeys(GOOD, 0.7)).output
    assert "fell from 80.0% to 70.0% against old: -10.0 points (-10.4 to -9.6) on 100 tasks" in clear
    assert "beyond the noise" in clear


@pytest.mark.parametrize("gap", [FAILED, MISSING, UNFINISHED, None])
def test_a_task_with_no_result_cannot_make_it_pass(gate, gap):
    after = {id: marks for id, marks in (GOOD | {"t7": gap}).items() if marks}
    ended = gate(GOOD, after)
    assert (ended.exit_code, "no result for 1 of 100 tasks" in ended.output, "t7" in ended.output) == (3, True, True)
    assert gate(GOOD, after, "--max-lost", 0.01).exit_code == 0


def test_nor_can_a_failed_repeat_a_failed_new_task_or_a_run_that_failed_whole(gate):
    assert gate({"a": 1, "a~2": 1}, {"a": 1, "a~2": FAILED}).exit_code == 3
    assert gate({"b": 1}, {"b": 1, "new": FAILED}).exit_code == 3
    assert gate({"c": 1}, {"c": FAILED}).exit_code == gate({"d": FAILED}, {"d": 1}).exit_code == 3


def test_gaps_in_the_baseline_count_only_if_they_could_hide_a_fall(gate):
    assert gate(GOOD | {"t0": FAILED}, GOOD | {"new": 0}).exit_code == 0
    half = [f"t{n}" for n in range(50)]
    ended = gate(GOOD | dict.fromkeys(half, FAILED), GOOD | dict.fromkeys(half, 0))
    assert (ended.exit_code, "old did not finish 50 tasks" in ended.output) == (3, True)


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ({"x": 0.5, "y": 0.5}, {"y": 0.5, "x": 0.5}, 0),
        ({"x": 0.5, "y": 0.5}, {"x": 0.9, "y": 0.4}, 3),
        ({"x": 0.5, "y": 0.5}, {"x": 0.5}, 3),
        ({"x": 0.5}, {"x": 0.5, "y": 0.1}, 0),
        ({"v1": 0.5}, {"v2": 0.5}, 0),
        ({"v1": 0.5}, {"v2": 0.4}, 3),
        ({"v1": 0.5}, {"v2": 0.6, "v3": 0.4}, 3),
        ({"x": 0.5, "v1": 0.9}, {"x": 0.5, "v2": 0.8}, 3),
        ({"p": 0.5, "q": 0.5}, {"r": 0.5, "s": 0.5}, 2),
    ],
)
def test_each_candidate_is_held_to_its_own_counterpart(gate, before, after, status):
    runs = [{f"{name}__{task}": score for name, score in run.items() for task in "ab"} for run in (before, after)]
    assert gate(*runs).exit_code == status


def test_a_run_with_no_candidates_pairs_with_one_that_has_one(gate):
    assert gate(GOOD, of("v2", GOOD)).exit_code == 0


def test_cases_that_moved_are_followed_unless_it_is_unclear_which_is_which():
    before, after = ["a", "en__b", "fr__b", "c"], ["new__a", "new__en__b", "new__fr__b", "x__c", "y__c"]
    assert moved_ids(set(before), set(after)) == {"new__a": "a", "new__en__b": "en__b", "new__fr__b": "fr__b"}


def test_criteria_are_named_by_their_text_and_the_largest_changes_come_first(tmp_path):
    before = {id: {"Small": 1, "Large": {"earned": 1, "weight": 5}} for id in "abcd"}
    after = before | {
        "a": {"Large": {"earned": 1, "weight": 5}, "Small": 0},
        "b": {"Small": 0, "Large": {"earned": 0, "weight": 5}},
        "d": FAILED,
    }
    runs = [marked(tmp_path / "old", before), marked(tmp_path / "new", after)]
    comparison = compare(runs)
    order = [(change.case, change.what) for change in comparison.changes]
    assert order == [("d", "ended"), ("b", "Large"), ("b", "Small"), ("a", "Small")]
    assert compare(runs, most_changes=1).changes == comparison.changes[:1]
    assert 'most on "Large" (worse in 1 case), "Small" (worse in 2 cases)' in comparison.checks(0)[0].message


def test_a_correction_counts_and_is_named_as_the_cause(tmp_path):
    runs = [marked(tmp_path / name, {"a": 1}) for name in ("old", "new")]
    runs[1].case("a").correct("0", {"met": False})
    (change,) = compare(runs).changes
    assert (change.after, change.causes, change.case_difference) == ("unmet", ["a person's correction"], -1)


def test_junit_has_failures_exactly_when_the_gate_fails(gate, tmp_path):
    file, text = tmp_path / "out" / "junit.xml", "<a> & \x1b\x00\uffff"
    for after, failures in (1, 0), (0, 1):
        ended = gate({"a": {text: 1}}, {"a": {text: after}}, "--junit", file, "--json")
        suite = ElementTree.parse(file).find("testsuite")
        assert (suite.get("tests"), len(suite.findall("*/failure")), ended.exit_code) == ("2", failures, 3 * failures)
        assert json.loads(ended.stdout)["checks"][0]["failed"] == bool(failures)
    assert "<a> &" in suite.find("*/failure").get("message")
