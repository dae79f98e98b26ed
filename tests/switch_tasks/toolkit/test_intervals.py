import random

import pytest

from switch_tasks.toolkit.intervals import Interval, bootstrap


def mean_of(cases):
    return bootstrap(cases, lambda sums: {"mean": sums["sum"] / sums["n"], "undefined": None})


def test_an_interval_holds_the_truth_about_95_times_in_100():
    chance = random.Random(1)
    intervals = [mean_of([{"sum": chance.gauss(0, 1), "n": 1} for _ in range(10)])["mean"] for _ in range(100)]
    assert 88 <= sum(each.low < 0 < each.high for each in intervals) <= 99


def test_items_of_one_case_do_not_narrow_it():
    few, many = (mean_of([{"sum": size * (n % 2), "n": size} for n in range(10)]) for size in (1, 100))
    assert few == many
    assert list(few) == ["mean"]


def test_one_case_has_no_interval_and_none_has_no_figure():
    assert mean_of([{"sum": 1, "n": 2}]) == {"mean": Interval(0.5)}
    assert mean_of([]) == {}


def test_a_perfect_share_keeps_some_doubt():
    widened = Interval(1, 1, 1).widened_for(20)
    assert (widened.low, widened.high) == pytest.approx((0.839, 1), abs=0.001)
    assert f"{widened:.0%}" == "100% (84% to 100%)"
