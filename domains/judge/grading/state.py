"""Where the grading of a case stands. Parts of the answer are named by id; their text stays in the case."""

from typing import Any, Self

from pydantic import BaseModel


class Move(BaseModel, frozen=True):
    """One check of an item, and the probability that it was met afterwards."""

    step: int
    did: list[str]
    read: list[str]
    p: float


class Progress(BaseModel, frozen=True):
    """One rubric item."""

    number: int
    ranking: list[str] = []
    """The likeliest passages, best first."""
    queue: list[str] = []
    """To be checked for the item's claim in the next step."""
    picked: list[str] = []
    """The choices that filled the queue."""
    rounds: int = 0
    read: list[str] = []
    evidence: list[str] = []
    support: float | None = None
    """The probability that the answer bears the claim out."""
    scanned: bool = False
    """Whether the rest of the answer was checked for the claim, as the likeliest passages did not show it."""
    suspects: list[str] = []
    """To be checked against the item's ban in the next step, before the rest of the answer is."""
    swept: list[str] = []
    breaches: list[str] = []
    breach: float | None = None
    """The highest probability so far that some part breaks the ban."""
    moves: list[Move] = []

    @property
    def p(self) -> float:
        return min(1 if self.support is None else self.support, 1 - (self.breach or 0))

    @property
    def seen(self) -> set[str]:
        return {*self.read, *self.queue}

    def is_broken(self, threshold: float) -> bool:
        return self.breach is not None and 1 - self.breach <= threshold

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def moved(self, step: int, did: list[str], read: list[str]) -> Self:
        return self.changed(moves=[*self.moves, Move(step=step, did=did, read=read, p=round(self.p, 4))])

    def queued(self, ids: list[str], why: str) -> Self:
        seen = self.seen
        new = [id for id in dict.fromkeys(ids) if id not in seen]
        return self.changed(queue=[*self.queue, *new], picked=[*self.picked, why]) if new else self


class Grading(BaseModel, frozen=True):
    step: int = 0
    items: list[Progress]
