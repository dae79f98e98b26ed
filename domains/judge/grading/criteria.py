"""A rubric item, with what it takes to settle it for this answer and this judge file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..documents import Document
from ..judge_file import JudgeFile
from ..rubric import Item
from ..wording import Ban, Demands, demands_of
from ..wording.counting import counted

_SAFE_ID = re.compile(r"(?!_)[\w-]{1,60}", re.ASCII)


@dataclass(frozen=True)
class Criterion:
    item: Item
    key: str
    """Starts the ids of its questions: the item's own id, where every service accepts that."""
    demands: Demands
    counts: tuple[int | None, ...]
    """One for each limit on length; None where code could not apply it."""
    bans: tuple[Ban, ...]
    """Those that the judge file can put into a question."""

    @property
    def claim(self) -> str:
        """What a model is asked to find. That includes a limit on length that code could not apply."""
        return self.item.criterion if None in self.counts else self.demands.claim

    @cached_property
    def wrong_length(self) -> bool:
        pairs = zip(self.demands.lengths, self.counts, strict=True)
        return any(count is not None and not length.least <= count <= length.most for length, count in pairs)

    @property
    def has_unworded_ban(self) -> bool:
        """Whether it is plainly about the whole answer, in a way that the judge file has no question for."""
        return any(ban.certain and ban not in self.bans for ban in self.demands.bans)

    @property
    def is_about_the_whole(self) -> bool:
        return bool(self.bans) or self.has_unworded_ban


def criterion_of(number: int, item: Item, documents: Sequence[Document], judge: JudgeFile) -> Criterion:
    demands = demands_of(item.criterion)
    needs_opposite = "{opposite}" in judge.questions.breaks
    return Criterion(
        item,
        key=item.id if _SAFE_ID.fullmatch(item.id) else f"_{number}",
        demands=demands,
        counts=tuple(counted(length, documents) for length in demands.lengths),
        bans=tuple(ban for ban in demands.bans if ban.opposite or not needs_opposite),
    )
