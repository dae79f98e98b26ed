"""The criteria that fail most, and those that changed most, counted in bounded memory."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from heapq import nlargest

from ..authoring.hooks import GradedItem, by_text

MOST_KEPT = 20_000


class _ByText[T]:
    """When it is full, it drops the half that ranks lowest."""

    def __init__(self, new: Callable[[str], T], rank: Callable[[T], Sequence[float]]) -> None:
        self._new, self._rank, self._kept = new, rank, dict[str, T]()
        self.exact = True
        """False once some were dropped, as one that comes back is counted anew."""

    def __getitem__(self, text: str) -> T:
        if text not in self._kept:
            if len(self._kept) >= MOST_KEPT:
                self._kept, self.exact = {each: self._kept[each] for each in self._highest(MOST_KEPT // 2)}, False
            self._kept[text] = self._new(text)
        return self._kept[text]

    def __len__(self) -> int:
        return len(self._kept)

    def top(self, most: int) -> list[T]:
        return [self._kept[text] for text in self._highest(most)]

    def _highest(self, most: int) -> list[str]:
        return nlargest(most, self._kept, lambda text: tuple(self._rank(self._kept[text])))


@dataclass(slots=True)
class Criterion:
    text: str
    graded: Counter[str] = field(default_factory=Counter)
    """By candidate: its verdicts."""
    failed: Counter[str] = field(default_factory=Counter)
    """By candidate: those that earned less than they could."""
    cost: float = 0.0
    """What those took from the cases' scores."""
    case: str = ""
    item: str = ""
    """With `case`, the surest failure."""
    sureness: float = -1.0
    example: str = ""
    """What that failure rests on. It may quote a document."""


class Failures(_ByText[Criterion]):
    def __init__(self) -> None:
        super().__init__(Criterion, lambda each: (each.failed.total(), round(each.cost, 9), each.graded.total()))

    def add(self, candidate: str, case: str, item: GradedItem) -> None:
        if item.earned is None:
            return
        criterion = self[item.text]
        criterion.graded[candidate] += 1
        if item.earned < 1:
            criterion.failed[candidate] += 1
            criterion.cost += abs(item.weight) * (1 - item.earned)
            sureness = 1.0 if item.corrected or item.p is None else max(item.p, 1 - item.p)
            if sureness > criterion.sureness:
                criterion.case, criterion.item, criterion.sureness = case, item.id, sureness


@dataclass(slots=True)
class Shift:
    """How a criterion's verdicts changed between two runs."""

    text: str
    worse: int = 0
    better: int = 0
    total: float = 0.0
    """What it added to the cases' scores."""


class Shifts(_ByText[Shift]):
    def __init__(self) -> None:
        super().__init__(Shift, lambda each: (round(abs(each.total), 9), each.worse + each.better))

    def add(self, before: Sequence[GradedItem], after: Sequence[GradedItem], share: float = 1) -> dict[str, float]:
        """Takes a case, which is `share` of its task. Returns what each changed criterion added to its score."""
        old, effects = by_text(before), {}
        for text, item in by_text(after).items():
            was = old.get(text, item)
            moved = (item.earned or 0) - (was.earned or 0)
            if moved and item.applies and was.applies:
                effects[text] = moved * abs(item.weight)
                shift = self[text]
                shift.worse += moved < 0
                shift.better += moved > 0
                shift.total += effects[text] * share
        return effects
