import random
import runpy
from datetime import date, timedelta
from pathlib import Path

import pytest
from marking import FAILED, UNFINISHED, marked

from switch_tasks.analysis.alarm import Alarm
from switch_tasks.analysis.nights import HISTORY, nights, remove_night, trend
from switch_tasks.analysis.pruning import expired

TASKS = [f"t{n}" for n in range(24)]
HALF = TASKS[:12]


class Nights:
    def __init__(self, folder):
        self.folder, self.names = folder, []

    def unchecked(self, cases, stopped=None):
        self.names.append(f"{date(2027, 1, 1) + timedelta(len(self.names))}T020000Z")
        run = marked(self.folder / self.names[-1], cases, stopped)
        run.save(run.info.model_copy(update={"candidates": {}}) if "sub__t0" in cases else run.info)
        return run

    def checked(self, cases, baseline=None):
        alarm = Alarm(str(self.folder), self.unchecked(cases).name, 0.02, 0.02, baseline)
        alarm.save()
        return alarm

    def alerts(self, cases, baseline=None):
        alarm = self.checked(cases, baseline)
        return [check.kind for check in (*alarm.regressions, *alarm.losses)]


@pytest.fixture
def year(tmp_path):
    return Nights(tmp_path / "nights")


def at(score, tasks=TASKS):
    return dict.fromkeys(tasks, score)


def test_a_fall_is_told_once_with_its_size_its_sureness_and_its_criteria(year):
    assert year.alerts(at({"Cites": 1, "Is polite": 1})) == []
    fallen = at({"Cites": 1, "Is polite": 1}) | at({"Cites": 0, "Is polite": 1}, HALF)
    alarm = year.checked(fallen)
    assert alarm.regressions[0].message == (
        "The score fell from 100.0% to 75.0% against the night of 2027-01-01T020000Z: -25.0 points (-35.8 to -14.2) "
        "on 24 tasks. That is more than the 2 points allowed. The fall is beyond the noise: its 95% interval is "
        'below zero. It fell most on "Cites" (worse in 12 cases).'
    )
    assert "| t0 | -50.0 points | Cites | met | unmet | nothing |" in alarm.markdown()
    assert year.alerts(fallen) == []


@pytest.mark.parametrize("gap", [at(0.8, TASKS[12:]), at(0.8) | at(FAILED, HALF)])
def test_a_gap_is_an_alert_and_hides_no_fall(year, gap):
    year.checked(at(0.8))
    assert year.alerts(gap) == ["coverage"]
    assert year.alerts(at(0.8) | at(0, HALF)) == ["score"]


def test_tasks_that_were_removed_are_missed_for_three_nights(year):
    year.checked(at(0.8))
    assert [year.alerts(at(0.8, HALF)) for _ in range(4)] == [["coverage"]] * 3 + [[]]


def test_a_night_that_never_began_has_lost_everything(year):
    year.checked(at(0.8))
    alarm = Alarm(str(year.folder), "2028-01-01T020000Z", 0.02, 0.02)
    alarm.save()
    assert "24 of 24 tasks" in alarm.losses[0].message
    assert len(nights(year.folder)) == 1


@pytest.mark.parametrize("prefix", ["sub__", "renamed__"])
def test_cases_that_move_and_a_candidate_that_is_renamed_are_followed(year, prefix):
    year.checked(at(0.8))
    assert year.alerts({prefix + task: 0.5 for task in TASKS}) == ["score"]
    assert year.alerts({prefix + task: 0.5 for task in TASKS}) == []


@pytest.mark.parametrize("damaged", [["run.json"], [HISTORY], ["run.json", HISTORY]])
def test_a_damaged_night_hides_no_fall(year, damaged):
    year.checked(at(0.8))
    last = year.checked(at(0.8)).tonight
    for name in damaged:
        last.folder.write(name, b"")
    assert year.alerts(at(0.5)) == ["score"]
    assert len(trend(year.folder)) == 3


@pytest.mark.parametrize(("finished", "score"), [(3, 0.17), (3, 0.05), (24, 0.05)])
def test_a_cancelled_night_hides_no_fall_even_one_that_it_saw(year, finished, score):
    year.checked(at(0.17))
    year.unchecked(at(UNFINISHED) | at(score, TASKS[:finished]), stopped="Cancelled.")
    assert year.alerts(at(0.05)) == ["score"]
    assert [night.finished for night in trend(year.folder)] == [24, finished, 24]


@pytest.mark.parametrize(("step", "night"), [(0.015, 2), (0.001, 31)])
def test_no_drift_is_too_slow(year, step, night):
    told = [bool(year.alerts(at(0.9 - n * step, HALF[:3]))) for n in range(night + 1)]
    assert told == [False] * night + [True]


def test_a_drift_from_a_new_height_is_told_too(year):
    assert [bool(year.alerts(at(score, HALF))) for score in (0.5, 0.9, 0.885, 0.87)] == [False, False, False, True]


def test_a_fall_that_the_usual_noise_explains_is_shown_but_raises_no_alert(year):
    chance = random.Random(0)
    for _ in range(5):
        offsets = [chance.uniform(0, 0.3) for _ in HALF]
        year.checked({task: 0.6 + each for task, each in zip(TASKS, offsets + [-o for o in offsets], strict=True)})
    alarm = year.checked(at(0.57))
    assert (alarm.regressions, "The fall is within the noise" in alarm.markdown()) == ([], True)
    assert year.alerts(at(0.3)) == ["score"]


def test_real_changes_are_not_taken_for_noise(year):
    for score in 1, 0, 1, 0, 1:
        year.checked(at(1) | at(score, HALF))
    assert year.alerts(at(0.95)) == ["score"]


def test_where_nights_never_vary_one_task_is_enough(year):
    for _ in range(5):
        year.checked(at(1))
    (check,) = year.checked(at(1) | {"t0": 0}).regressions
    assert not check.within_noise


def test_a_pinned_baseline_holds_until_the_fall_is_mended(year, tmp_path):
    first = year.checked(at(0.8)).tonight
    assert [year.alerts(at(score), first.name) for score in (0.5, 0.5, 0.8)] == [["score"], ["score"], []]
    release = marked(tmp_path / "release", at(0.9))
    assert "against the pinned baseline release" in year.checked(at(0.8), release.location).regressions[0].message
    assert "cannot be used" in year.checked(at(0.8), "2020-01-01T000000Z").problem


def test_a_review_is_no_regression(year):
    year.checked(at(1))
    tonight = year.unchecked(at(1))
    for task in HALF:
        tonight.case(task).correct("0", {"met": False})
    alarm = Alarm(str(year.folder), tonight.name, 0.02, 0.02)
    alarm.save()
    assert (alarm.regressions, trend(year.folder)[-1].scores["all"].value) == ([], 0.5)


def test_pruning_spares_corrections_and_baselines_and_keeps_the_trend(year):
    for _ in range(7):
        year.checked(at(0.8, HALF))
    nights(year.folder)[2].case("t0").correct("0", {"met": False})
    tonight = year.checked(at(0.8, HALF), baseline=year.names[4]).tonight
    for run in expired(str(year.folder), tonight, keep=2):
        remove_night(str(year.folder), run)
    assert [year.names.index(run.name) for run in nights(year.folder)] == [0, 2, 4, 6, 7]
    assert [(night.pruned, night.finished) for night in trend(year.folder)[:2]] == [(False, 12), (True, 12)]
    assert len(trend(year.folder)) == 8
    assert year.alerts(at(0.7, HALF)) == ["score"]


@pytest.mark.parametrize(("tasks", "redrawn"), [(24, 0.05), (200, 1)])
def test_a_simulated_year_has_its_falls_caught_and_few_false_alarms(tasks, redrawn):
    simulation = runpy.run_path(Path(__file__).parents[3] / "benchmarks" / "alarm.py")
    counts = simulation["year"](simulation["Suite"](tasks, redrawn), seed=0)
    assert counts["falls caught at once"] == counts["falls"] == 6
    assert counts["drifts caught"] == counts["drifts"] == 2
    assert counts["false alarms"] < 0.02 * counts["quiet"]
