"""What the judge must find out about an answer: each rubric item, and whether it applies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from switch_tasks.toolkit.sentences import sentences

from ..measures.numbers import Written, large_numbers_in, other_forms
from ..measures.proposals import Proposal, proposal_for
from ..rubric import Item
from .hints import condition_in, faint_hints, strong_hints

_SAFE_ID = re.compile(r"(?!_)[\w-]{1,60}", re.ASCII)


@dataclass(frozen=True)
class Wording:
    """What follows from a criterion's words alone."""

    gist: str
    hints: frozenset[str]
    strong_hints: frozenset[str]
    """Some of those."""
    condition: str | None
    numbers: list[Written]
    proposal: Proposal | None


@dataclass(frozen=True)
class Criterion:
    item: Item
    key: str
    """Starts the ids of its questions: the item's own id, where every service accepts that."""
    wording: Wording
    condition_of: int | None = None
    """The number of the item that applies only where this is so."""
    implied: bool = False
    """Whether that condition stands in the item's criterion, rather than in its `applies_if`."""

    @property
    def proposal(self) -> Proposal | None:
        return None if self.item.levels or self.item.check or self.condition_of is not None else self.wording.proposal

    @property
    def described(self) -> str:
        """With its top level, since a grid's criterion may be just "Organisation"."""
        top = self.item.levels[-1:]
        return " ".join([self.item.criterion, *(f"(At best: {level.description})" for level in top)])

    @property
    def query(self) -> str:
        levels = [level.description for level in self.item.levels[-1:]]
        return " ".join([self.item.criterion, *levels, *other_forms(self.wording.numbers)])


def criteria_of(items: Sequence[Item]) -> list[Criterion]:
    """The items in their order, and then their conditions."""
    own, conditions = [], []
    for number, item in enumerate(items):
        key, wording = item.id if _SAFE_ID.fullmatch(item.id) else f"_{number + 1}", _wording(item.criterion)
        own.append(Criterion(item, key, wording))
        condition = item.applies_if or (None if item.check or item.levels else wording.condition)
        if condition:
            as_item = Item(id=item.id, criterion=condition, scope="anywhere", needs=())
            conditions.append(Criterion(as_item, f"{key}.if", _wording(condition), number, not item.applies_if))
    return own + conditions


@lru_cache(maxsize=4096)
def _wording(text: str) -> Wording:
    """Cached, as the cases of a batch often share a rubric."""
    gist = next(iter(sentences(" ".join(text.split()))), text)
    strong = strong_hints(text)
    return Wording(
        gist, strong | faint_hints(text), strong, condition_in(text), large_numbers_in(text), proposal_for(text)
    )
