"""Fitting parts into requests, and letting items that read the same parts share one."""

from collections.abc import Iterable, Iterator

from .case import Case

IMAGES = 4
"""The most in one check."""
SHARED = 16
"""The most passages that a question names, in a request that it shares with questions on other passages."""


def windows(case: Case, ids: Iterable[str], room: int) -> Iterator[list[str]]:
    """Runs of parts that fit in `room` tokens. A sentence addressed to the grader gets no say over other text."""
    most_images = min(IMAGES, case.limits.images.count) if case.limits.images else 0
    window: list[str] = []
    tokens = images = 0
    for id in ids:
        part = case.parts[id]
        is_full = tokens + part.tokens > room or images + part.is_image > most_images
        if window and (is_full or (part.kind == "planted") != (case.parts[window[-1]].kind == "planted")):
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
        self._names: dict[tuple[str, ...], str] = {}
        self._open = ""
        """The shared request that is being filled."""
        self._held: set[str] = set()

    def place(self, shown: list[str], sentence: str) -> tuple[str, str]:
        """The request's name, and how a question refers to these parts there."""
        key = (sentence, *sorted(shown))
        if not self._may_share(shown):
            return self._names.setdefault(key, f"own-{len(self._names)}"), "`answer`"
        if key not in self._names:
            tokens = sum(self._case.parts[id].tokens for id in self._held.union(shown))
            if not self._open or tokens > self._case.room:
                self._open, self._held = f"shared-{len(self._names)}", set()
            self._names[key] = self._open
            self._held.update(shown)
        return self._names[key], " ".join(f"`{id}`" for id in shown)

    def _may_share(self, shown: list[str]) -> bool:
        case = self._case
        wanted = case.judge.share_requests and not case.is_short and 0 < len(shown) <= SHARED
        return wanted and all(case.parts[id].kind == "text" for id in shown)
