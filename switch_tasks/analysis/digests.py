"""A case's result, cut down to what figures are made of."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from ..authoring.domain import Domain
from ..authoring.hooks import GradedItem
from ..runs.folder import Run
from ..runs.record import CaseRecord, Result

ALL = "all"
"""Stands for the candidate of a run that names none."""


@dataclass(frozen=True, slots=True)
class Digest:
    case: str
    ended: str
    """`done`, `step limit`, `failed`, `missing` (its candidate gave no answer) or `unfinished`."""
    value: float | None = None
    items: Sequence[GradedItem] = ()
    tags: Sequence[str] = ()
    labels: Mapping[str, float] = field(default_factory=dict)
    error: str | None = None

    @property
    def finished(self) -> bool:
        return self.ended in ("done", "step limit")


def digest(domain: Domain[Any, Any], record: CaseRecord, result: Result | None) -> Digest:
    if result is None or result.outcome is None:
        return Digest(record.id, ending(result), error=result.error if result else None)
    items = domain.items(result.outcome)
    labels = domain.labels(record, result.outcome) if items else {}
    return Digest(record.id, result.ended, domain.value(result.outcome), items, result.tags, labels, result.error)


def ending(result: Result | None) -> str:
    return "unfinished" if result is None else "missing" if result.missing else result.ended


def candidate_of(run: Run, id: str) -> str:
    return run.entry(id).candidate or ALL


def by_task(run: Run, ids: Iterable[str]) -> Iterator[list[str]]:
    """Each task's cases together: those of all its candidates, and their repeats."""

    def task(id: str) -> str:
        return run.entry(id).task

    return (list(cases) for _, cases in groupby(sorted(ids, key=task), task))


def score_of(items: Sequence[GradedItem]) -> float | None:
    """The score of some of a case's items, as if it had no others. One without a verdict earns nothing."""
    earned = possible = penalties = 0.0
    for item in items:
        earned += abs(item.weight) * (item.earned or 0)
        if item.weight > 0:
            possible += item.weight
        else:
            penalties -= item.weight
    if possible:
        return (earned - penalties) / possible
    return earned / penalties if penalties else None
