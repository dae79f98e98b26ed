"""What earlier nights showed of each task: its last result, its baseline, and how far chance moves it."""

import json
import math
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from statistics import NormalDist, fmean, median
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, TypeAdapter

from ..toolkit.intervals import Mean
from .pairing import match_candidates, moved_ids
from .regressions import Check, CoverageCheck, Paired, ScoreCheck, TaskScore

BASELINE_NIGHTS = 21
"""A task's baseline is its mean over so many nights. Then it stands still, so that no drift is too slow to show."""
NOISE_NIGHTS, FEWEST_NOISE_NIGHTS = 28, 3
BY_CHANCE_FROM_ONE_NIGHT, BY_CHANCE_FROM_BASELINE = 0.002, 0.012
"""The share of nights on which a check may fail by chance. The steadier baseline makes better use of a large one."""
CLEAR_RISE = 1.3
"""Times the noise. A lucky night would make a poor baseline."""
EXPECTED_NIGHTS = 3
"""A task that is gone counts as lost for so many nights. Then it is taken to have been removed on purpose."""
REMEMBERED_NIGHTS = 90

Scores = Mapping[str, Mapping[str, TaskScore]]
"""A night, by candidate and task."""


class Seen(NamedTuple):
    night: str
    score: TaskScore


@dataclass(slots=True)
class Past:
    """One candidate's past on one task."""

    last: Seen
    first: Seen
    """The first night of its baseline."""
    baseline: float | None
    nights: int = 1
    """How many the baseline is the mean of."""
    missed: int = 0
    """Nights in a row on which it had no result."""


class Move(NamedTuple):
    """The changes in a night's tasks, from their last results."""

    mean: float
    variance: float
    is_real: bool
    """Whether they agree too well to be chance, and so say nothing of the noise."""


class Checks(NamedTuple):
    """One candidate's, on one night."""

    last: ScoreCheck
    baseline: ScoreCheck
    coverage: CoverageCheck


class History(BaseModel):
    format: Literal[1] = 1
    domain: str = ""
    tasks: dict[str, dict[str, Past]] = {}
    """By candidate and task."""
    moves: dict[str, list[Move]] = {}
    """By candidate, one for each of the latest nights."""

    @classmethod
    def read(cls, stored: bytes) -> History:
        """Task by task: parsing it whole would take several times its size. Raises ValueError if it is damaged."""
        validated = TypeAdapter(Past).validate_python

        def built(fields: dict[str, Any]) -> object:
            if not isinstance(fields.get("missed"), int):
                return fields
            past = validated(fields)
            past.last, past.first = (seen._replace(night=sys.intern(seen.night)) for seen in (past.last, past.first))
            return past

        return cls.model_validate(json.loads(stored, object_hook=built))

    def follow(self, scores: Scores) -> None:
        """Take on a night's names for the candidates that were renamed and the tasks that moved."""
        known = [name for name, tasks in self.tasks.items() if name in scores or _expected(tasks)]
        for new, old in match_candidates(known, scores).items():
            if new not in self.tasks and old in self.tasks:
                self.tasks[new], self.moves[new] = self.tasks.pop(old), self.moves.pop(old, [])
        for name in self.tasks.keys() & scores.keys():
            for new, old in moved_ids(self.tasks[name].keys(), scores[name].keys()).items():
                self.tasks[name][new] = self.tasks[name].pop(old)

    def check(self, scores: Scores, threshold: float, max_lost: float) -> Iterator[Checks]:
        """For each candidate that the night has, or should have."""
        for name in dict.fromkeys([*scores, *(name for name, tasks in self.tasks.items() if _expected(tasks))]):
            pasts, tonight = self.tasks.get(name, {}), scores.get(name, {})
            last, baseline = Paired(name, _last_in_words(pasts, tonight)), Paired(name, _baseline_in_words(pasts))
            share_of_variance = Mean()  # A mean of several nights is steadier than one.
            for task in dict.fromkeys([*tonight, *_expected(pasts)]):
                past, score = pasts.get(task), tonight.get(task)
                last.add(task, TaskScore(past.last.score.value) if past else None, score)
                if past and score:
                    baseline.add(task, TaskScore(past.baseline), score)
                    share_of_variance.add((1 + 1 / past.nights) / 2)
            yield Checks(
                ScoreCheck(last, threshold, self.noise(last)),
                ScoreCheck(baseline, threshold, self.noise(baseline, BY_CHANCE_FROM_BASELINE, share_of_variance.value)),
                CoverageCheck(last, max_lost),
            )

    def noise(
        self, paired: Paired, by_chance: float = BY_CHANCE_FROM_ONE_NIGHT, share_of_variance: float = 1
    ) -> float | None:
        """The largest change in the mean that chance explains. None until enough nights have shown it."""
        moves = self.moves.get(paired.candidate, [])
        variances = sorted(move.variance for move in moves if not move.is_real)
        if len(variances) < FEWEST_NOISE_NIGHTS or not paired.change.count:
            return None
        error = math.sqrt(fmean(variances[:-1]) / paired.change.count)  # The largest may be a real change too.
        if len(moves) >= NOISE_NIGHTS / 2:  # Enough to show what the tasks of a night share, such as a busy service.
            error = max(error, _robust_deviation([move.mean for move in moves]))
        return NormalDist().inv_cdf(1 - by_chance) * error * math.sqrt(share_of_variance)

    def add_checked(self, night: str, scores: Scores, checks: Collection[Checks]) -> None:
        """A baseline starts anew once a fall has been reported, or the score has clearly risen."""
        self.add_unchecked(night, scores)
        anew = {each.last.paired.candidate for each in checks if _has_moved(each)}
        for name, pasts in self.tasks.items():
            for task, past in list(pasts.items()):
                if past.last.night != night:
                    past.missed += 1
                elif name in anew or past.baseline is None:
                    pasts[task] = Past(past.last, past.last, past.last.score.value)
                elif past.first.night != night:
                    _extend_baseline(past)
                if past.missed > REMEMBERED_NIGHTS:
                    del pasts[task]
        self.tasks = {name: pasts for name, pasts in self.tasks.items() if pasts}
        self.moves = {name: each for name, each in self.moves.items() if name in self.tasks}

    def add_unchecked(self, night: str, scores: Scores) -> None:
        """Such as a cancelled night. Nobody was told of a fall in it, so it leaves the baselines as they were."""
        for name, tonight in scores.items():
            pasts, changes = self.tasks.setdefault(name, {}), Mean()
            for task, score in tonight.items():
                if score.finished or score.value is not None:
                    seen = Seen(night, score)
                    past = pasts.setdefault(task, Past(seen, seen, score.value))
                    if past.last is not seen and None not in (score.value, past.last.score.value):
                        changes.add((score.value or 0) - (past.last.score.value or 0))
                    past.last, past.missed = seen, 0
            if changes.count > 1 and (change := changes.as_difference()):
                move = Move(change.value, changes.variance, not change.includes_zero)
                self.moves[name] = [*self.moves.get(name, []), move][-NOISE_NIGHTS:]

    def nights_in_use(self) -> set[str]:
        """Those whose results the next night will read, to name the criteria that changed."""
        nights = {pasts[task].last.night for pasts in self.tasks.values() for task in _expected(pasts)}
        return nights | {_baseline_night(pasts) for pasts in self.tasks.values()}


def alerts(checks: Collection[Check]) -> list[Check]:
    """Those that failed. With nothing to compare, as on a first night, a score is no alert."""
    return [check for check in checks if check.failed and (check.kind == "coverage" or check.paired.change.count)]


def _has_moved(checks: Checks) -> bool:
    baseline = checks.baseline
    risen = baseline.paired.change.value > max(baseline.threshold, CLEAR_RISE * (baseline.noise or 0))
    return risen or bool(alerts([checks.last, baseline]))


def _robust_deviation(values: list[float]) -> float:
    """A standard deviation that neither a few real changes nor a steady drift can raise."""
    middle = median(values)
    return median(abs(value - middle) for value in values) / NormalDist().inv_cdf(0.75)


def _extend_baseline(past: Past) -> None:
    value = past.last.score.value
    if past.nights < BASELINE_NIGHTS and past.baseline is not None and value is not None:
        past.nights += 1
        past.baseline += (value - past.baseline) / past.nights


def _expected(pasts: Mapping[str, Past]) -> list[str]:
    return [task for task, past in pasts.items() if past.missed < EXPECTED_NIGHTS]


def _baseline_night(pasts: Mapping[str, Past]) -> str:
    """The one that most tasks' baselines start on."""
    nights = Counter(past.first.night for past in pasts.values())
    return max(nights, key=nights.__getitem__, default="")


def _last_in_words(pasts: Mapping[str, Past], tonight: Collection[str]) -> str:
    nights = {pasts[task].last.night for task in tonight if task in pasts}
    return f"the night of {nights.pop()}" if len(nights) == 1 else "each task's last result"


def _baseline_in_words(pasts: Mapping[str, Past]) -> str:
    return f"the baseline from {_baseline_night(pasts)}"
