"""What a model reads of a state, and the budget that it must fit."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic_core import to_json

BYTES_PER_TOKEN = 3
"""A cautious figure: Jev averages 3.6 characters a token, and fewer than 3 in some legal text."""


def count_tokens(value: Any) -> int:
    """An estimate, on the high side, of the tokens in a text or any JSON value."""
    return -(-len(to_json(value)) // BYTES_PER_TOKEN)


@dataclass(frozen=True)
class Image:
    """A picture to put anywhere in a view, if `Domain.model.limits.images` says that the model takes them."""

    data: bytes = field(repr=False)
    format: Literal["png", "jpeg"] = "png"

    @property
    def placeholder(self) -> str:
        return f"<image-{hashlib.sha256(self.data).hexdigest()[:16]}>"


@dataclass(frozen=True)
class Cut:
    """The record of something that the model was not shown."""

    what: str
    dropped: int
    unit: str


@dataclass
class Budget:
    """The tokens left for one view. `spend`, `clip` and `take` draw on them, and record what they leave out."""

    tokens: int
    cuts: list[Cut] = field(default_factory=list)

    def spend[T](self, value: T) -> T:
        """Count a value that is always shown whole."""
        self.tokens -= count_tokens(value)
        return value

    def clip(self, what: str, text: str, *, share: float = 1, keep: Literal["start", "end"] = "start") -> str:
        """As much of `text` as fits in a share of what is left."""
        room, kept = max(1, int(self.tokens * share)), text
        while kept and (size := count_tokens(kept)) > room:
            length = len(kept) * room // size
            kept = kept[:length] if keep == "start" else kept[len(kept) - length :]
        self.note(what, len(text) - len(kept), "characters")
        return self.spend(kept)

    def take[T](
        self, what: str, items: Iterable[T], *, share: float = 1, keep: Literal["start", "end"] = "start"
    ) -> list[T]:
        """As many whole items as fit in a share of what is left, in their own order."""
        listed = list(items)
        room, count = self.tokens * share, 0
        for item in listed if keep == "start" else reversed(listed):
            room -= count_tokens(item) + 1
            if room < 0:
                break
            count += 1
        self.note(what, len(listed) - count, "items")
        return self.spend(listed[:count] if keep == "start" else listed[len(listed) - count :])

    def fit(self, what: str, value: Any) -> Any:
        """Any JSON value, with its largest parts shortened until the whole fits."""
        if count_tokens(value) <= self.tokens:
            return self.spend(value)
        if isinstance(value, str):
            return self.clip(what, value)
        if isinstance(value, list) and value:
            return self.take(what, value, keep="end") or [self.fit(f"{what}[-1]", value[-1])]
        if not isinstance(value, dict):
            return self.spend(value)
        self.spend(list(value))
        fitted: dict[str, Any] = {}
        for key in sorted(value, key=lambda key: count_tokens(value[key])):
            part = Budget(self.tokens // (len(value) - len(fitted)), self.cuts)
            fitted[key] = self.spend(part.fit(f"{what}.{key}", value[key]))
        return {key: fitted[key] for key in value}

    def note(self, what: str, dropped: int, unit: str) -> None:
        """Record something that the view left out by its own means."""
        if dropped:
            self.cuts.append(Cut(what, dropped, unit))
