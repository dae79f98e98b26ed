"""The criteria that fail most, counted in bounded memory."""

from collections import Counter
from dataclasses import dataclass, field
from heapq import nlargest

from ..authoring.hooks import GradedItem

MOST_KEPT = 20_000


@dataclass(slots=True)
class Criterion:
    text: str
    graded: Counter[str] = field(default_factory=Counter)
    """By candidate: its verdicts."""
    failed: Counter[str] = field(default_factory=Counter)
    """By candidate: those that earned less than they could."""
    case: str = ""
    item: str = ""
    """With `case`, the surest failure."""
    sureness: float = -1.0
    example: str = ""
    """What that failure rests on. It may quote a document."""


class Criteria:
    def __init__(self) -> None:
        self._seen: dict[str, Criterion] = {}
        self.exact = True
        """False once rare criteria were dropped, as one that comes back is then counted anew."""

    def add(self, candidate: str, case: str, item: GradedItem) -> None:
        if item.earned is None:
            return
        criterion = self._seen.get(item.text) or self._new(item.text)
        criterion.graded[candidate] += 1
        if item.earned < 1:
            criterion.failed[candidate] += 1
            sureness = 1.0 if item.corrected or item.p is None else max(item.p, 1 - item.p)
            if sureness > criterion.sureness:
                criterion.case, criterion.item, criterion.sureness = case, item.id, sureness

    def worst(self, most: int) -> list[Criterion]:
        failing = (each for each in self._seen.values() if each.failed)
        return nlargest(most, failing, lambda each: (each.failed.total(), -each.graded.total()))

    def _new(self, text: str) -> Criterion:
        if len(self._seen) >= MOST_KEPT:
            kept = nlargest(
                MOST_KEPT // 2, self._seen.values(), lambda each: (each.failed.total(), each.graded.total())
            )
            self._seen, self.exact = {each.text: each for each in kept}, False
        self._seen[text] = Criterion(text)
        return self._seen[text]
