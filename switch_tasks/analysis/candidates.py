"""One candidate's figures, gathered task by task."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from ..authoring.hooks import GradedItem
from ..toolkit.intervals import Interval, Mean
from .bias import Bias
from .digests import Digest, score_of

BINS = 10


class Candidate:
    """Each task counts once in a mean, however often it was repeated. A case with no outcome is in none."""

    def __init__(self) -> None:
        self.mean, self.bias = Mean(), Bias()
        self.categories, self.tags = defaultdict[str, Mean](Mean), defaultdict[str, Mean](Mean)
        self.histogram = [0] * BINS
        """How many tasks score in each tenth of the range."""
        self.endings = Counter[str]()
        self.tasks_without_outcome = self.items = self.undecided = self.corrected = 0

    @property
    def score(self) -> Interval | None:
        return self.mean.as_score()

    def add(self, repeats: Sequence[Digest]) -> float | None:
        """Takes the cases of one task, and returns their score."""
        self.endings.update(case.ended for case in repeats)
        self.tasks_without_outcome += not any(case.finished for case in repeats)
        for item in (item for case in repeats for item in case.items if item.applies):
            self.items += 1
            self.undecided += item.earned is None
            self.corrected += item.corrected
        scored = [case for case in repeats if case.value is not None]
        if not scored:
            return None
        score = fmean([case.value or 0 for case in scored])
        self.mean.add(score)
        self.bias.add(score, scored)
        self.histogram[min(max(int(round(score * BINS, 6)), 0), BINS - 1)] += 1
        _add_parts(self.categories, [dict(_category_scores(case)) for case in scored])
        _add_parts(self.tags, [dict(_tag_scores(case)) for case in scored])
        return score

    def json(self) -> dict[str, Any]:
        corrected = self.bias.corrected()
        return score_json(self.score) | {
            "cases": self.endings.total(),
            "scored": self.endings["done"] + self.endings["step limit"],
            **{ending: self.endings[ending] for ending in ("failed", "missing", "unfinished")},
            "items": self.items,
            "undecided": self.undecided,
            "corrected": self.corrected,
            "corrected_score": corrected and score_json(corrected.score) | {"labels": corrected.labels},
            "histogram": self.histogram,
            "categories": _parts_json(self.categories),
            "tags": _parts_json(self.tags),
        }


def score_json(score: Interval | None) -> dict[str, Any]:
    return {"score": score and score.value, "interval": score and score.bounds}


def _parts_json(parts: Mapping[str, Mean]) -> dict[str, Any]:
    return {name: score_json(mean.as_score()) | {"tasks": mean.count} for name, mean in parts.items()}


def _add_parts(means: Mapping[str, Mean], repeats: Sequence[Mapping[str, float]]) -> None:
    for name in dict.fromkeys(name for scores in repeats for name in scores):
        means[name].add(fmean([scores[name] for scores in repeats if name in scores]))


def _category_scores(case: Digest) -> Iterator[tuple[str, float]]:
    return _scores([(item.category, item) for item in case.items if item.category])


def _tag_scores(case: Digest) -> Iterator[tuple[str, float]]:
    """An item's tag scores the items that have it, and a case's tag the whole case."""
    yield from _scores([(tag, item) for item in case.items for tag in item.tags])
    yield from ((tag, case.value or 0) for tag in case.tags)


def _scores(named: Sequence[tuple[str, GradedItem]]) -> Iterator[tuple[str, float]]:
    groups = defaultdict(list)
    for name, item in named:
        if item.applies:
            groups[name].append(item)
    for name, items in groups.items():
        if (score := score_of(items)) is not None:
            yield name, score
