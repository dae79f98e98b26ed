"""A calibration from labelled verdicts, and the verdicts that it would give."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...calibration import Calibration, log_of, logit
from ..agreement.judged import Judged
from ..labels import rubric_item

LEAST_FOR_A_CRITERION = 10
"""Labels that a criterion needs for a shift of its own."""
_PULL = 1.0  # of each shift toward 0: the precision of its normal prior
_FLATTEST = 0.01  # A slope of 0 would leave no threshold that keeps the verdicts.
_THRESHOLDS = (0.1, 0.9)
_STEPS = 400
_DIGITS = 5

Array = NDArray[np.float64]


class _Fit(NamedTuple):
    slope: float
    common: list[float]
    own: list[list[float]]


def raw_p(item: Judged) -> float | None:
    """The model's own probability, where that is what decided an item without levels."""
    if item.verdict not in ("met", "unmet") or item.graded.get("levels"):
        return None
    p: float | None = item.graded.get("raw_p")
    is_of_format_1 = "confidence" not in item.graded and 0 < (item.graded.get("p") or 0) < 1
    return item.graded["p"] if p is None and is_of_format_1 else p


def can_be_fitted(item: Judged) -> bool:
    has_levels = item.graded.get("raw_level_ps") and item.graded.get("level") is not None
    return item.label.applies and bool(has_levels or raw_p(item) is not None)


def fit_verdicts(items: Sequence[Judged], *, balanced: bool) -> Calibration:
    """True probabilities give the best accuracy at 0.5, and the best balanced accuracy at the share that is met."""
    fitted = _fit_plain(items, by_criterion=True) | _fit_levels(items, by_criterion=True)
    met = [item.label.met for item in items if raw_p(item) is not None]
    threshold = float(np.clip(fmean(met), *_THRESHOLDS)) if balanced and met else 0.5
    return Calibration.model_validate(fitted | {"threshold": round(threshold, _DIGITS)})


def fit_probabilities(items: Sequence[Judged], threshold: float) -> Calibration:
    """One that leaves every verdict where the raw `threshold` puts it."""
    fitted = _fit_plain(items, by_criterion=False) | _fit_levels(items, by_criterion=False)
    calibration = Calibration.model_validate(fitted)
    return calibration.model_copy(update={"threshold": calibration.probability("", threshold)})


def calibrated(item: Judged, calibration: Calibration) -> Judged:
    if (raw := raw_p(item)) is not None:
        p = calibration.probability(item.criterion, raw)
        is_met = p >= calibration.threshold
        given = {"verdict": "met" if is_met else "unmet", "p": p, "confidence": p if is_met else 1 - p}
    elif item.graded.get("raw_level_ps") and item.graded.get("level") is not None:
        own = rubric_item(item.item, item.graded)
        by_score = own.by_score(calibration.level_probabilities(item.criterion, item.graded["raw_level_ps"]))
        level = max(by_score, key=by_score.__getitem__)
        given = {
            "verdict": own.verdict_at(level),
            "level": level,
            "p": by_score[max(by_score)],
            "confidence": by_score[level],
        }
    else:
        return item
    return replace(item, graded={**item.graded, **given})


def _fit_plain(items: Sequence[Judged], *, by_criterion: bool) -> dict[str, object]:
    plain = [(item, p) for item in items if item.label.applies and (p := raw_p(item)) is not None]
    if not plain:
        return {}
    criteria = _recurring([item.criterion for item, _ in plain] if by_criterion else [])
    scores = np.array([[0, logit(p)] for _, p in plain])
    truth = np.array([[not item.label.met, item.label.met] for item, _ in plain], dtype=float)
    groups = np.array([criteria.get(item.criterion, -1) for item, _ in plain])
    slope, common, own = _regression(scores, truth, groups, with_common=True)
    return {
        "slope": slope,
        "shift": round(common[1] - common[0], _DIGITS),
        "criteria": {text: round(own[group][1] - own[group][0], _DIGITS) for text, group in criteria.items()},
    }


def _fit_levels(items: Sequence[Judged], *, by_criterion: bool) -> dict[str, object]:
    levelled = [item for item in items if can_be_fitted(item) and item.graded.get("levels")]
    if not levelled:
        return {}
    widths = {item.criterion: len(item.graded["levels"]) for item in levelled}
    levelled = [item for item in levelled if len(item.graded["levels"]) == widths[item.criterion]]
    criteria = _recurring([item.criterion for item in levelled] if by_criterion else [])
    scores = np.full((len(levelled), max(widths.values())), np.nan)
    truth = np.zeros(scores.shape)
    for row, item in enumerate(levelled):
        labelled = np.array([level["score"] == item.label.score for level in item.graded["levels"]])
        scores[row, : len(labelled)] = [log_of(p) for p in item.graded["raw_level_ps"]]
        truth[row, : len(labelled)] = labelled / labelled.sum()
    groups = np.array([criteria.get(item.criterion, -1) for item in levelled])
    slope, _, own = _regression(scores, truth, groups, with_common=False)
    shifts = {text: [round(shift, _DIGITS) for shift in own[group][: widths[text]]] for text, group in criteria.items()}
    return {"level_slope": slope, "levels": shifts}


def _recurring(criteria: Sequence[str]) -> dict[str, int]:
    """Those with enough labels, numbered."""
    enough = [text for text, count in Counter(criteria).items() if count >= LEAST_FOR_A_CRITERION]
    return {text: number for number, text in enumerate(enough)}


def _regression(scores: Array, truth: Array, groups: NDArray[np.int_], *, with_common: bool) -> _Fit:
    """Logistic regression of `truth` on `slope * scores + common + own[group]`, by accelerated gradient ascent.

    Each has a row for an item and a column for an option. NaN marks an option that an item lacks, and group -1 an
    item with no shift of its own.
    """
    is_option = ~np.isnan(scores)
    scores = np.nan_to_num(scores - np.nanmean(scores, axis=1, keepdims=True))
    rows = groups + 2  # of the weights: first the common shift, then a row of zeros, then each group's
    sizes = np.bincount(rows, minlength=2)
    sizes[0] = len(rows)
    # No step overshoots: a row's curvature is at most 1/2, and three weights share it.
    steps = 1 / (1.5 * sizes[:, None] + _PULL)
    steps[0] *= with_common
    steps[1] = 0
    slope_step = 1 / (1.5 * (scores**2).sum() + _PULL)
    slope, shifts = 1.0, np.zeros((len(sizes), scores.shape[1]))
    slope_before, shifts_before = slope, shifts
    for step in range(_STEPS):
        momentum = step / (step + 3)
        slope, slope_before = slope + momentum * (slope - slope_before), slope
        shifts, shifts_before = shifts + momentum * (shifts - shifts_before), shifts
        odds = np.exp(np.clip(slope * scores + shifts[0] + shifts[rows], -50, 50)) * is_option
        errors = truth - odds / odds.sum(axis=1, keepdims=True)
        sums = np.stack([np.bincount(rows, column, len(sizes)) for column in errors.T], axis=1)
        sums[0] = errors.sum(axis=0)
        slope = max(slope + slope_step * ((errors * scores).sum() - _PULL * (slope - 1)), _FLATTEST)
        shifts = shifts + steps * (sums - _PULL * shifts)
    return _Fit(round(float(slope), _DIGITS), shifts[0].tolist(), shifts[2:].tolist())
