"""A score corrected for the model's bias, from a random sample of labelled verdicts.

This is prediction-powered inference: the model's mean score, plus the mean error of its labelled verdicts times the
number of verdicts in a case.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul

from ..toolkit.intervals import Interval, around
from .digests import Digest

FEWEST_LABELS = 10


@dataclass(frozen=True)
class CorrectedScore:
    score: Interval
    labels: int


class Bias:
    """Keeps the sums and products of four figures of each task: its score, verdicts, labels and their error."""

    def __init__(self) -> None:
        self._tasks = self._labelled_tasks = self._labels = 0
        self._sums = [0.0] * 4
        self._products = [[0.0] * 4 for _ in range(4)]

    def add(self, score: float, repeats: Sequence[Digest]) -> None:
        verdicts, errors = 0, []
        for case in repeats:
            items = [item for item in case.items if item.applies]
            verdicts += len(items)
            errors += [
                0 if item.corrected else abs(item.weight) * (case.labels[item.id] - (item.earned or 0))
                for item in items
                if item.id in case.labels
            ]
        figures = [score, *(total / len(repeats) for total in (verdicts, len(errors), sum(errors)))]
        self._tasks += 1
        self._labelled_tasks += bool(errors)
        self._labels += len(errors) // len(repeats)
        for n, figure in enumerate(figures):
            if figure:
                self._sums[n] += figure
                self._products[n] = [
                    total + figure * other for total, other in zip(self._products[n], figures, strict=True)
                ]

    def corrected(self) -> CorrectedScore | None:
        """None with too few labels to give an interval."""
        if self._labels < FEWEST_LABELS or self._labelled_tasks < 2:
            return None
        means = score, verdicts, labels, error = [total / self._tasks for total in self._sums]
        per_label, scale = error / labels, verdicts / labels
        # How far the estimate moves with each figure, which turns their covariance into its variance.
        slopes = [1, per_label, -scale * per_label, scale]
        square = sum(
            slope * sum(map(mul, row, slopes, strict=True)) for slope, row in zip(slopes, self._products, strict=True)
        )
        variance = max(square / self._tasks - sum(map(mul, means, slopes, strict=True)) ** 2, 0) / (self._tasks - 1)
        # A sample with no error in it proves little, so one error each way is allowed for.
        variance += 2 * (1 - 1 / scale) / self._labels**2
        interval = around(score + scale * error, math.sqrt(variance), self._labelled_tasks)
        return CorrectedScore(interval.within(min(score, 0), max(score, 1)), self._labels)
