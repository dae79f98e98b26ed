"""What `calibrate` prints and writes."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import yaml

from switch_tasks import Run
from switch_tasks.toolkit.terminal import plain, print_table

from ...calibration import fingerprint
from ..agreement.judged import labelled_verdicts
from ..agreement.reporting import FIGURES, shown
from .fitting import LEAST_FOR_A_CRITERION
from .trial import best_trial

_SHOWN = ("accuracy", "balanced_accuracy", "exact_level", "kappa", "sure_but_wrong", "brier", "calibration_error")


class Calibrating:
    def __init__(self, run: Run, goal: str) -> None:
        self.run, self.goal = run, goal
        self.trial = best_trial(labelled_verdicts(run).items, goal, run.info.definition["threshold"])

    def judge_file(self) -> str:
        """All the run's settings, since the fit holds only for the questions that were asked."""
        settings, calibration, model = dict(self.run.info.definition), self.trial.calibration, self.run.info.model
        if calibration:
            settings["calibration"] = calibration.model_dump(exclude_defaults=True)
        if fitted := settings.get("calibration"):
            settings["calibration"] = {"model": model.id, "fingerprint": fingerprint(model)} | fitted
        made = (
            f"calibrated to {self.trial.before.items:,} labels" if calibration else "which calibrating did not better"
        )
        comment = f"# The judge of a run with the model {model.id!a}, {made}.\n"
        return comment + yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=120)

    def data(self) -> dict[str, Any]:
        trial = self.trial
        return {
            "run": self.run.location,
            "model": self.run.info.model.id,
            "goal": self.goal,
            "folds": trial.folds,
            "before": asdict(trial.before),
            "after": asdict(trial.after),
            "gain": {name: asdict(interval) for name, interval in trial.gain.items()},
            "calibration": trial.calibration and trial.calibration.model_dump(),
            "remarks": list(self._remarks()),
        }

    def print(self) -> None:
        trial, before = self.trial, self.trial.before
        print(plain(f"{self.run.name} ({self.run.info.model.id}): labels {before.items:,}, cases {before.cases:,}."))
        print(f"Cross-validated in {trial.folds} folds: no case is judged by a fit to its own labels.\n")
        rows = [
            {
                "figure": FIGURES[name].title,
                "as run": shown(before, name, interval=False),
                "calibrated": shown(trial.after, name, interval=False),
                "gain (95% interval)": f"{trial.gain[name]:+{FIGURES[name].spec}}" if name in trial.gain else "-",
            }
            for name in _SHOWN
            if name in before.figures or name in trial.after.figures
        ]
        print_table(rows)
        for remark in self._remarks():
            print(remark)

    def _remarks(self) -> Iterator[str]:
        trial, figure = self.trial, FIGURES[self.goal].title.lower()
        gain, calibration = trial.gain[self.goal], trial.calibration
        if calibration is None:
            yield "No gain that stands out from the noise, so the settings are left as they were."
            yield "A stronger model, or clearer criteria, may help where calibrating cannot."
            return
        if not trial.moves_verdicts:
            yield f"No gain in {figure}, so the verdicts are left as they were. Their probabilities are truer."
        elif (gain.low or 0) > 0:
            yield f"Calibrating raises {figure} by {100 * gain.value:.1f} points."
        else:
            yield f"Calibrating raises {figure} by {100 * gain.value:.1f} points. That may be noise: add labels."
        if own := len(calibration.criteria) + len(calibration.levels):
            yield f"Criteria with a fit of their own, which takes {LEAST_FOR_A_CRITERION} labels: {own:,}."
        blind = trial.after.figures.get("criterion_baseline") or trial.after.figures["majority_baseline"]
        if trial.after.figures["accuracy"].value <= blind.value:
            yield f"Its accuracy is still no better than giving each criterion its commonest label: {blind.value:.1%}."
        if count := trial.before.counts["corrected"]:
            yield f"Labels from reviewers: {count:,}. If they chose mostly wrong verdicts, the fit leans too far."
