"""Confidence intervals that resample whole cases, since the items of one case err together."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

_RESAMPLES = 2000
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

    def widened_for(self, trials: float) -> "Interval":
        """For a share: no narrower than Wilson's interval, as resampling finds no doubt in 20 right of 20."""
        if self.low is None or self.high is None:
            return self
        shrink = _Z**2 / trials
        middle = (self.value + shrink / 2) / (1 + shrink)
        reach = _Z * math.sqrt((self.value * (1 - self.value) + shrink / 4) / trials) / (1 + shrink)
        return Interval(self.value, max(0, min(self.low, middle - reach)), min(1, max(self.high, middle + reach)))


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
    t = _Z + (_Z**3 + _Z) / (4 * (n - 1)) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * (n - 1) ** 2)
    return NormalDist().cdf(-t * math.sqrt(n / (n - 1)))
