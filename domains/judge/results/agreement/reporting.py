"""A run's agreement as text, JSON and rows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

from switch_tasks import InputError, Run
from switch_tasks.toolkit.intervals import Interval
from switch_tasks.toolkit.terminal import plain, print_table

from .judged import FIRST_EVIDENCE, Judged, labelled_verdicts
from .measures import STANDINGS, SURE, Agreement, agreement, paired_difference


class Figure(NamedTuple):
    title: str
    spec: str


FIGURES = {
    "accuracy": Figure("Accuracy", ".1%"),
    "balanced_accuracy": Figure("Balanced accuracy", ".1%"),
    "exact_level": Figure("Exact level", ".1%"),
    "within_one_level": Figure("Within one level", ".1%"),
    "kappa": Figure("Kappa", ".2f"),
    "majority_baseline": Figure("Baseline: the majority label", ".1%"),
    "criterion_baseline": Figure("Baseline: each criterion's majority", ".1%"),
    "sure_but_wrong": Figure(f"Wrong, of verdicts at {SURE:.0%} or surer", ".1%"),
    "brier": Figure("Brier score (0 is best)", ".3f"),
    "calibration_error": Figure("Calibration error (0 is best)", ".3f"),
    "evidence_pages": Figure(f"Labelled page in first {FIRST_EVIDENCE} evidence", ".1%"),
    "evidence_quotes": Figure(f"Labelled quote in first {FIRST_EVIDENCE} evidence", ".1%"),
}
_BY_CATEGORY = ("accuracy", "balanced_accuracy", "kappa", "majority_baseline")
_LISTED = 15
_FEW_CASES = 10


class Scorecard:
    def __init__(self, run: Run, baseline: Run | None = None) -> None:
        self.run, self.baseline = run, baseline
        self.labelled = labelled_verdicts(run)
        items = self.labelled.items
        self.overall = agreement(items)
        groups = defaultdict(list)
        for item in items:
            groups[item.category or "(none)"].append(item)
        has_categories = any(item.category for item in items)
        self.categories = {name: agreement(group) for name, group in groups.items() if has_categories}
        self.wrong = [item for item in items if not item.right]
        self.difference = paired_difference(items, labelled_verdicts(baseline).items) if baseline else {}
        if baseline and not self.difference:
            raise InputError(f"{run.location} and {baseline.location} have no labelled item in common.")

    def data(self) -> dict[str, Any]:
        return {
            "run": self.run.location,
            "model": self.run.info.model.id,
            **asdict(self.overall),
            "categories": {name: asdict(each) for name, each in self.categories.items()},
            "against": self.baseline and self.baseline.location,
            "difference": {name: asdict(interval) for name, interval in self.difference.items()},
            "wrong": [_wrong_row(item) for item in self.wrong],
            "notes": {note: sorted(names) for note, names in self.labelled.notes.items()},
        }

    def rows(self) -> list[dict[str, object]]:
        rows = [_flat(name, each) for name, each in [("(all)", self.overall), *self.categories.items()]]
        if self.baseline:
            rows.append({"category": f"(difference from {self.baseline.name})", **_columns(self.difference)})
        return rows

    def print(self) -> None:
        overall = self.overall
        counts = ", ".join(f"{name.replace('_', ' ')} {overall.counts[name]:,}" for name in STANDINGS)
        print(plain(f"{self.run.name} ({self.run.info.model.id}): items {overall.items:,}, cases {overall.cases:,}."))
        print(f"{counts.capitalize()}. Undecided and failed items count as wrong.\n")
        tables = {
            "Agreement": [self._figure_row(name) for name in FIGURES if name in overall.figures],
            "By category": [
                {"category": name, "items": each.items} | {f.replace("_", " "): shown(each, f) for f in _BY_CATEGORY}
                for name, each in self.categories.items()
            ],
            "Calibration": [
                {"mean p": each.mean_p, "labelled met": f"{each.share_met:.0%}", "items": each.items}
                for each in overall.calibration
            ],
            "Wrong": [_wrong_row(item) for item in self.wrong[:_LISTED]],
        }
        for title, rows in tables.items():
            if rows:
                print_table(rows, title=title)
        for remark in self._remarks():
            print(plain(remark))

    def _figure_row(self, name: str) -> dict[str, object]:
        title, spec = FIGURES[name]
        row: dict[str, object] = {"figure": title, "value (95% interval)": shown(self.overall, name)}
        if self.baseline and name in self.difference:
            row[f"difference from {self.baseline.name}"] = f"{self.difference[name]:+{spec}}"
        return row

    def _remarks(self) -> Iterator[str]:
        overall = self.overall
        if (more := len(self.wrong) - _LISTED) > 0:
            yield f"--json lists {more:,} more wrong items."
        if count := overall.counts["sure"]:
            yield f"Of {count:,} verdicts at {SURE:.0%} or surer, {overall.counts['sure_but_wrong']:,} were wrong."
        if count := overall.counts["model_labelled"]:
            yield f"Model-labelled: {count:,} of the {overall.items:,} labels."
        if count := overall.counts["corrected"]:
            yield f"From reviewers, in place of any given label: {count:,} of the {overall.items:,} labels."
        if overall.cases < _FEW_CASES:
            yield "Intervals resample whole cases: with so few they are rough, and one case gives none."
        for note, names in self.labelled.notes.items():
            yield f"{note} ({len(names):,}): {', '.join(sorted(names)[:3])}{', ...' if len(names) > 3 else ''}"


def _wrong_row(item: Judged) -> dict[str, object]:
    return {
        "case": item.case,
        "item": item.item,
        "label": item.label.verdict(item.graded),
        "verdict": item.verdict,
        **(
            {"labelled level": item.label.score, "level": item.graded.get("level")} if item.graded.get("levels") else {}
        ),
    }


def shown(each: Agreement, name: str, *, interval: bool = True) -> str:
    figure = each.figures.get(name)
    return format(figure if interval else figure.value, FIGURES[name].spec) if figure else "-"


def _flat(category: str, each: Agreement) -> dict[str, object]:
    return {"category": category, "cases": each.cases, "items": each.items, **each.counts, **_columns(each.figures)}


def _columns(figures: dict[str, Interval]) -> dict[str, object]:
    return {
        name + ending: getattr(figures.get(name), part, None)
        for name in FIGURES
        for ending, part in (("", "value"), ("_low", "low"), ("_high", "high"))
    }
