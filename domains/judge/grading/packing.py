"""Fitting parts into requests, and letting items that read the same parts share one."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass

from .case import Case

IMAGES = 4
"""The most in one check."""
SHARED = 16
"""The most passages that a question names, in a request that it shares with questions on other passages."""


@dataclass(frozen=True)
class Showing:
    """What a question rests on."""

    parts: tuple[str, ...] = ()
    """Of the answer."""
    beside: tuple[str, ...] = ()
    """Of the sources or the reference."""
    notes: tuple[str, ...] = ()
    """What code worked out for this item."""
    alone: bool = False
    """Whether a transcript's other turns are left out."""
    sentence: str = ""
    """Shown in place of everything else."""


def windows(case: Case, ids: Iterable[str], room: int, injections: Set[str]) -> Iterator[list[str]]:
    """Runs of parts that fit in `room` tokens. A prompt injection gets no say over other text."""
    most_images = min(IMAGES, case.limits.images.count) if case.limits.images else 0
    window: list[str] = []
    tokens = images = 0
    for id in ids:
        part = case.parts[id]
        is_full = tokens + part.tokens > room or images + part.is_image > most_images
        if window and (is_full or (id in injections) != (window[-1] in injections)):
            yield window
            window, tokens, images = [], 0, 0
        window.append(id)
        tokens, images = tokens + part.tokens, images + part.is_image
    if window:
        yield window


class Groups:
    """Names the request that carries each check of a step."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._names: dict[Showing, str] = {}
        self._open = ""
        """The shared request that is being filled."""
        self._held: set[str] = set()

    def place(self, showing: Showing) -> tuple[str, str]:
        """The request's name, and how a question refers to these parts there."""
        if not self._may_share(showing):
            return self._names.setdefault(showing, f"own-{len(self._names)}"), "`answer`"
        if showing not in self._names:
            tokens = sum(self._case.parts[id].tokens for id in self._held.union(showing.parts))
            if not self._open or tokens > self._case.room:
                self._open, self._held = f"shared-{len(self._names)}", set()
            self._names[showing] = self._open
            self._held.update(showing.parts)
        return self._names[showing], " ".join(f"`{id}`" for id in showing.parts)

    def _may_share(self, showing: Showing) -> bool:
        case = self._case
        if not case.judge.share_requests or case.is_short or showing != Showing(showing.parts):
            return False
        parts = [case.parts[id] for id in showing.parts]
        return 0 < len(parts) <= SHARED and all(part.kind == "text" and not part.suspect for part in parts)
