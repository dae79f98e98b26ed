"""Confidence intervals over whole cases, since the items of one case err together."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

_RESAMPLES = 2000
_DIGITS = 12  # beyond them lies the error of adding floats, which must not decide a comparison
_UNSEEN = 0.2  # A few equal scores prove little, so their spread is at least that of one case this far off.
_Z = NormalDist().inv_cdf(0.975)

Tally = Mapping[str, float]
"""Counts and sums, which add up over cases."""


@dataclass(frozen=True)
class Interval:
    """A figure and its 95% interval. One case alone gives no interval."""

    value: float
    low: float | None = None
    high: float | None = None

    def __format__(self, spec: str) -> str:
        bounds = "" if self.low is None else f" ({self.low:{spec}} to {self.high:{spec}})"
        return f"{self.value:{spec}}{bounds}"

    @property
    def bounds(self) -> list[float] | None:
        return None if self.low is None or self.high is None else [self.low, self.high]

    @property
    def includes_zero(self) -> bool:
        """For a difference: whether it is within the noise. With no interval, nothing shows that it is not."""
        return self.low is None or self.high is None or self.low <= 0 <= self.high

    def within(self, least: float, most: float) -> Interval:
        figures = (self.value, self.low, self.high)
        value, low, high = (each if each is None else min(max(each, least), most) for each in figures)
        return Interval(value or 0.0, low, high)

    def widened_for(self, trials: float) -> Interval:
        """For a share: no narrower than Wilson's interval, as resampling finds no doubt in 20 right of 20."""
        if self.low is None or self.high is None:
            return self
        shrink = _Z**2 / trials
        middle = (self.value + shrink / 2) / (1 + shrink)
        reach = _Z * math.sqrt((self.value * (1 - self.value) + shrink / 4) / trials) / (1 + shrink)
        return Interval(self.value, max(0, min(self.low, middle - reach)), min(1, max(self.high, middle + reach)))


class Mean:
    """The mean of values that come one at a time, each from another case. It keeps none of them."""

    __slots__ = ("_binary", "_least", "_most", "_squares", "count", "value")

    def __init__(self) -> None:
        self.count, self.value, self._squares = 0, 0.0, 0.0
        self._least, self._most, self._binary = 0.0, 1.0, True

    def add(self, value: float) -> None:
        # Welford's update, which finds no spread at all in equal values.
        self.count += 1
        distance = value - self.value
        self.value += distance / self.count
        self._squares += distance * (value - self.value)
        if value not in (0, 1):
            self._least, self._most, self._binary = min(self._least, value), max(self._most, value), False

    @property
    def variance(self) -> float:
        return self._squares / max(self.count - 1, 1)

    def as_score(self) -> Interval | None:
        """For values of about 0 to 1. None if there are none."""
        if self._binary and self.count > 1:
            return around(self.value, 0, self.count).widened_for(self.count)
        return self._interval(self._least, self._most)

    def as_difference(self) -> Interval | None:
        """For differences between two such values."""
        return self._interval(min(self._least, -1), self._most)

    def _interval(self, least: float, most: float) -> Interval | None:
        if not self.count:
            return None
        variance = max(self._squares, _UNSEEN**2) / max(self.count - 1, 1)
        return around(self.value, math.sqrt(variance / self.count), self.count).within(least, most)


def around(value: float, error: float, cases: int) -> Interval:
    """Student's interval, from a standard error that was found on so many cases."""
    reach = _student(cases - 1) * error if cases > 1 else None
    figures = [value] if reach is None else [value, value - reach, value + reach]
    return Interval(*(round(each, _DIGITS) + 0.0 for each in figures))


def bootstrap(cases: Sequence[Tally], figures: Callable[[Tally], Mapping[str, float | None]]) -> dict[str, Interval]:
    """The `figures` of the cases' summed tallies, less those that are None. The same cases give the same intervals."""
    import numpy as np

    if not cases:
        return {}
    names = list(dict.fromkeys(name for case in cases for name in case))
    counts = np.array([[case.get(name, 0) for name in names] for case in cases], dtype=float)

    def figures_of(sums: list[float]) -> Mapping[str, float | None]:
        return figures(dict(zip(names, sums, strict=True)))

    whole = {name: value for name, value in figures_of(counts.sum(0).tolist()).items() if value is not None}
    if (n := len(cases)) == 1:
        return {name: Interval(value) for name, value in whole.items()}
    chance = np.random.default_rng(0)
    draws = (np.bincount(chance.integers(n, size=n), minlength=n) for _ in range(_RESAMPLES))
    resampled = [figures_of((draw @ counts).tolist()) for draw in draws]
    tail = _tail(n)
    intervals = {}
    for name, value in whole.items():
        values = [value, *(each for sample in resampled if (each := sample.get(name)) is not None)]
        intervals[name] = Interval(value, *np.quantile(values, [tail, 1 - tail]).tolist())
    return intervals


def _tail(n: int) -> float:
    """Plain 2.5% tails are too narrow for few cases. These reach as far as Student's t does."""
    return NormalDist().cdf(-_student(n - 1) * math.sqrt(n / (n - 1)))


def _student(freedom: int) -> float:
    """The 97.5% point of Student's t. The series is within 0.5% from five degrees of freedom on."""
    if freedom < 5:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    return _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
