"""A rubric, and the score that verdicts earn under it."""

from collections.abc import Mapping
from math import fsum
from typing import Any, Literal

from pydantic import BaseModel

from .items import Item

Verdict = Literal["met", "partial", "unmet", "undecided", "not applicable"]


class Score(BaseModel, frozen=True):
    """Each figure is a lower bound, with the upper beside it: undecided items go either way."""

    score: float | None
    """None if no item that has a weight applies."""
    score_max: float | None
    points: float
    points_max: float
    points_possible: float  # the sum of the positive weights that apply
    clamped: bool = False  # kept, so that corrected verdicts are scored by the same rule


class Rubric(BaseModel, frozen=True):
    items: tuple[Item, ...]
    clamped: bool = False
    """Whether the score stops at 0, as autorubric's does."""
    task: str | list[dict[str, Any]] | None = None
    """The prompt that came with it, as text or as turns."""
    notes: tuple[str, ...] = ()
    """For the user: what looked like a weight or an item, and was not taken as one."""

    def score(self, verdicts: Mapping[str, str], levels: Mapping[str, float | None] | None = None) -> Score:
        """From verdicts, and the levels of items that have them, by item id. An item with no verdict is undecided."""
        items = [item for item in self.items if verdicts.get(item.id) != "not applicable"]
        earned = [_may_earn(item, verdicts.get(item.id), (levels or {}).get(item.id)) for item in items]
        least, most = fsum(map(min, earned)), fsum(map(max, earned))
        possible = fsum(item.weight for item in items if item.weight > 0)
        penalties = fsum(item.weight for item in items if item.weight < 0)

        def share(points: float) -> float | None:
            if not possible:  # With only penalties, a clean answer has full marks.
                return 1 - points / penalties if penalties else None
            return max(points / possible, 0) if self.clamped else points / possible

        return Score(
            score=share(least),
            score_max=share(most),
            points=least,
            points_max=most,
            points_possible=possible,
            clamped=self.clamped,
        )


def _may_earn(item: Item, verdict: str | None, level: float | None) -> list[float]:
    """The points of each score that the verdict leaves open."""
    scale = [each.score for each in item.levels] or [0, 1]
    if item.levels and level is not None and verdict in ("met", "partial", "unmet"):
        scores = [level]
    else:
        scores = {"met": scale[-1:], "partial": scale[1:-1], "unmet": scale[:1]}.get(verdict or "") or scale
    return [item.weight * (score / scale[-1]) for score in scores]
