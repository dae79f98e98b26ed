"""What `calibrate` writes into a judge file: a map from the model's probabilities to ones that labels bear out."""

import hashlib
import json
from collections.abc import Sequence
from math import exp, log

from pydantic import BaseModel, Field

from switch_tasks import Model

_SUREST = 1e-4  # outcomes keep four decimals


def logit(p: float) -> float:
    return log_of(p) - log_of(1 - p)


def log_of(p: float) -> float:
    return log(max(p, _SUREST))


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    weights = [exp(score - top) for score in scores]
    return [weight / sum(weights) for weight in weights]


def fingerprint(model: Model) -> str:
    """The same for models that answer alike, though they have other names or addresses."""
    both = model.escalation
    traits = [model.identity or model.id, model.limits.parameters, both and [fingerprint(both.second), both.below]]
    return hashlib.sha256(json.dumps(traits, sort_keys=True).encode()).hexdigest()[:16]


class Calibration(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """Platt scaling, with a shift of its own for each criterion that had enough labels."""

    model: str | None = Field(default=None, exclude=True)
    """The id of the model that it was fitted to. It changes no verdict, so a run's settings leave it out."""
    fingerprint: str | None = Field(default=None, exclude=True)
    """Of that model, as it answered then."""
    threshold: float = Field(default=0.5, gt=0, lt=1)
    """An item is met from this calibrated probability up."""
    slope: float = Field(default=1, ge=0)
    shift: float = 0
    criteria: dict[str, float] = {}
    """By a criterion's text, what is added to the shift."""
    level_slope: float = Field(default=1, ge=0)
    levels: dict[str, list[float]] = {}
    """By a criterion's text, a shift for each of its levels."""

    def probability(self, criterion: str, p: float) -> float:
        return softmax([0, self.slope * logit(p) + self.shift + self.criteria.get(criterion, 0)])[1]

    def level_probabilities(self, criterion: str, ps: Sequence[float]) -> list[float]:
        """In the order of the item's levels. Shifts that were fitted to another scale are not used."""
        shifts = self.levels.get(criterion, [])
        if len(shifts) != len(ps):
            shifts = [0] * len(ps)
        return softmax([self.level_slope * log_of(p) + shift for p, shift in zip(ps, shifts, strict=True)])
