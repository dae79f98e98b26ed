"""Where the grading of a case stands. Parts of the answer are named by id; their text stays in the case."""

from typing import Any, Literal, Self

from pydantic import BaseModel

Need = Literal["images", "pictures", "sources", "reference"]
"""Only images can settle an item that needs `images`. With `pictures`, the text may do."""


class Move(BaseModel, frozen=True):
    """One check of an item, and the probability that it was met afterwards."""

    step: int
    did: list[str]
    read: list[str]
    p: float


class Measured(BaseModel, frozen=True):
    """What code found, by the item's `check` or by the measure that the model picked."""

    holds: bool | None
    """None where the answer has no such thing to measure."""
    said: str
    rest: str | None = None
    """Where the criterion asks for more than this: what the model is told of the finding."""
    may_be_told: bool = False
    """Whether a model that is shown the counts may still tell."""
    p: float = 1
    """That this is the right measure."""


class Progress(BaseModel, frozen=True):
    """One rubric item, or its condition."""

    number: int
    interpreting: bool = False
    """Whether the questions about its criterion alone are still to be asked."""
    dismissed: bool = False
    """Whether what looked like a condition is none."""
    everywhere: bool = False
    needs: tuple[Need, ...] = ()
    measured: Measured | None = None
    withheld: tuple[str, ...] = ()
    """The prompt injections, which it may not read for a pass."""
    ranking: tuple[str, ...] = ()
    """The likeliest passages, best first."""
    queue: tuple[str, ...] = ()
    """To be checked in the next step."""
    picked: tuple[str, ...] = ()
    """The choices that filled the queue."""
    rounds: int = 0
    read: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    support: float | None = None
    """The probability that the criterion is met by what was read for it. With levels, how high on the scale it is."""
    levels: tuple[float, ...] = ()
    """The probability of each."""
    uneven: bool = False
    """Whether parts of the answer are on different levels."""
    suspects: tuple[str, ...] = ()
    """One of them seems to break it. The next step finds which."""
    swept: tuple[str, ...] = ()
    breaches: tuple[str, ...] = ()
    breach: float | None = None
    """The highest probability so far that some part breaks it."""
    moves: tuple[Move, ...] = ()

    @property
    def p(self) -> float:
        return min(1 if self.support is None else self.support, 1 - (self.breach or 0))

    @property
    def seen(self) -> set[str]:
        return {*self.read, *self.queue, *self.withheld}

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def moved(self, step: int, did: list[str], read: list[str]) -> Self:
        return self.changed(moves=(*self.moves, Move(step=step, did=did, read=read, p=round(self.p, 4))))

    def queued(self, ids: list[str], why: str) -> Self:
        seen = self.seen
        new = [id for id in dict.fromkeys(ids) if id not in seen]
        return self.changed(queue=(*self.queue, *new), picked=(*self.picked, why)) if new else self


class Grading(BaseModel, frozen=True):
    step: int = 0
    items: list[Progress]
    screened: dict[str, bool] = {}
    """For each suspect that the model was asked about, whether it is a prompt injection."""
    cuts: dict[str, int] = {}
    """The most that any view left out of the `task`, in words, and of a transcript's `context`, in characters."""

    @property
    def injections(self) -> list[str]:
        return [id for id, is_one in self.screened.items() if is_one]
