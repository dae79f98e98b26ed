"""A rubric, and the score that verdicts earn under it."""

from collections.abc import Mapping
from math import fsum

from pydantic import BaseModel


class Item(BaseModel, frozen=True):
    """With a negative weight, "met" means that the bad thing is present."""

    id: str
    criterion: str
    weight: float = 1
    category: str | None = None


class Score(BaseModel, frozen=True):
    """Each figure is a lower bound, with the upper beside it: undecided items go either way."""

    score: float
    score_max: float
    points: float
    points_max: float
    points_possible: float  # the sum of the positive weights


class Rubric(BaseModel, frozen=True):
    items: tuple[Item, ...]
    clamped: bool = False  # whether the score stops at 0, as autorubric's does

    def score(self, verdicts: Mapping[str, str]) -> Score:
        """From "met", "unmet" or "undecided" by item id. An item with none is undecided."""
        met = [item.weight for item in self.items if verdicts.get(item.id) == "met"]
        open_ = [i.weight for i in self.items if verdicts.get(i.id) not in ("met", "unmet")]
        least = fsum([*met, *(weight for weight in open_ if weight < 0)])
        most = fsum([*met, *(weight for weight in open_ if weight > 0)])
        possible = fsum(item.weight for item in self.items if item.weight > 0)
        return Score(
            score=self._share(least, possible),
            score_max=self._share(most, possible),
            points=least,
            points_max=most,
            points_possible=possible,
        )

    def _share(self, points: float, possible: float) -> float:
        if possible:
            return max(points / possible, 0) if self.clamped else points / possible
        # Only penalties: a clean answer has full marks.
        return 1 - points / (fsum(item.weight for item in self.items) or 1)
