"""Whether a calibration helps, told from cases that it was not fitted to."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from switch_tasks import InputError
from switch_tasks.toolkit.intervals import Interval

from ...calibration import Calibration
from ..agreement.judged import Judged
from ..agreement.measures import Agreement, agreement, paired_difference
from .fitting import calibrated, can_be_fitted, fit_probabilities, fit_verdicts

LEAST_LABELS, LEAST_CASES = 20, 3
_FOLDS = 5

Fit = Callable[[Sequence[Judged]], Calibration]


@dataclass(frozen=True)
class Trial:
    """The figures of cases that each took their verdicts from a fit to other cases."""

    before: Agreement
    after: Agreement
    gain: dict[str, Interval]
    folds: int
    calibration: Calibration | None
    """Fitted to all the labels; None if it would not help."""
    moves_verdicts: bool


def best_trial(items: Sequence[Judged], goal: str, threshold: float) -> Trial:
    """New verdicts if they raise the figure `goal`, else new probabilities if those are truer, else nothing."""
    usable = [item for item in items if can_be_fitted(item)]
    cases = len({item.source for item in usable})
    if len(usable) < LEAST_LABELS or cases < LEAST_CASES:
        raise InputError(
            f"Calibrating needs {LEAST_LABELS} labelled verdicts of the model's in {LEAST_CASES} cases, and this run "
            f"has {len(usable)} in {cases}. Add labels, or review more verdicts in the viewer."
        )
    if len({(item.label.met, item.label.score) for item in usable}) < 2:
        raise InputError("All the labels are the same, so they show nothing to fit. Label met and unmet items alike.")
    before = agreement(items)

    def trial(fit: Fit, *, moves_verdicts: bool) -> Trial:
        held_out, folds = _held_out(items, fit)
        gain = paired_difference(held_out, items)
        if moves_verdicts:
            helps = _is_above_noise(gain[goal], +1)
        else:
            helps = _is_above_noise(gain["brier"], -1) and gain[goal].value >= 0
        return Trial(before, agreement(held_out), gain, folds, fit(items) if helps else None, moves_verdicts)

    full = trial(partial(fit_verdicts, balanced=goal == "balanced_accuracy"), moves_verdicts=True)
    if full.calibration:
        return full
    modest = trial(partial(fit_probabilities, threshold=threshold), moves_verdicts=False)
    return modest if modest.calibration else full


def _held_out(items: Sequence[Judged], fit: Fit) -> tuple[list[Judged], int]:
    """Folds hold whole cases, since the items of one case err together."""
    cases = sorted({item.source for item in items})
    random.Random(0).shuffle(cases)
    folds = min(_FOLDS, len(cases))
    fold_of = {case: number % folds for number, case in enumerate(cases)}
    fits = [fit([item for item in items if fold_of[item.source] != fold]) for fold in range(folds)]
    return [calibrated(item, fits[fold_of[item.source]]) for item in items], folds


def _is_above_noise(gain: Interval, direction: int) -> bool:
    """By one standard error, which is half way to the end of its interval."""
    end = gain.low if direction > 0 else gain.high
    return end is not None and direction * (gain.value + end) > 0
