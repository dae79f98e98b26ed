"""Runs side by side on their common tasks: how far they differ, what changed, and why it may have."""

import math
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import islice, product
from typing import Any

from ..authoring.registry import domain_of
from ..deciders.base import Usage
from ..errors import InputError
from ..runs.folder import Run
from ..toolkit.intervals import Interval, Mean
from ..toolkit.markdown import escape_markdown
from ..toolkit.numbers import counted, dollars, percent, points
from .changes import CaseChange, Changes, Played, changes_section
from .digests import ALL
from .pairing import cases_by_candidate, match_candidates, moved_ids
from .regressions import Check, CoverageCheck, Paired, ScoreCheck, TaskScore, shifts_section, task_score
from .sections import Section, sections_markdown

LISTED_CHANGES = 500


@dataclass
class ComparedRun:
    """One candidate of one run, over the common tasks."""

    run: Run
    name: str
    candidate: str
    cases: dict[str, tuple[str, ...]]
    """By task, as the first run names it."""
    paired: Paired | None = None
    """With the first run; None for that run itself."""
    scores: Mean = field(default_factory=Mean)
    without_outcome: int = 0
    """Failed or unfinished."""
    left_out: int = 0
    """Its cases that some other run lacks."""
    usage: Usage = field(default_factory=Usage)

    @property
    def model(self) -> str:
        return ", ".join(self.run.info.totals.model_versions) or self.run.info.model.id

    @property
    def mean(self) -> Interval | None:
        return self.scores.as_score()

    @property
    def difference(self) -> Interval | None:
        """From the first run, task by task."""
        return self.paired.difference if self.paired else None

    def json(self) -> dict[str, Any]:
        counts = {name: getattr(self, name) for name in ("name", "candidate", "model", "without_outcome", "left_out")}
        figures = {"mean": self.mean, "difference": self.difference, "usage": self.usage}
        shifts = self.paired.shifts.top(len(self.paired.shifts)) if self.paired else []
        criteria = [{"text": each.text, "worse": each.worse, "better": each.better} for each in shifts]
        return counts | {name: each and asdict(each) for name, each in figures.items()} | {"criteria": criteria}


class Comparison:
    def __init__(self, runs: Sequence[Run], most_changes: int | None) -> None:
        self._domain = domain_of(runs[-1])
        self._changes = Changes(self._domain, most_changes)
        self.names = [run.name if sum(other.name == run.name for other in runs) == 1 else run.location for run in runs]
        self.runs: list[ComparedRun] = []
        """For each candidate of the first run: itself, then its counterpart in each later run."""
        self.common: list[str] = []
        """The cases that every run has, by their ids in the last."""
        self.paired = 0
        """Those that have a value in every run. A failure is not a zero, so it enters no mean."""
        self._values = array("d")
        self.notes: list[str] = []
        for group in self._groups(runs):
            self.runs += group
            for task in dict.fromkeys(task for side in group for task in side.cases):
                self._add(task, group)
        self.changes: list[CaseChange] = self._changes.largest()

    @cached_property
    def values(self) -> dict[str, list[float | None]]:
        """For each common case, its value in each run."""
        values = (None if math.isnan(value) else value for value in self._values)
        return {case: list(islice(values, len(self.names))) for case in self.common}

    @property
    def difference(self) -> Interval | None:
        """The last run's mean less the first's, for the candidate that fell most. None if no task has both."""
        differences = (each.difference for each in self.runs if each.name == self.names[-1])
        return min(filter(None, differences), key=lambda each: each.value, default=None)

    def checks(self, threshold: float, max_lost: float = 0) -> list[Check]:
        """Two for each candidate of each later run, so that one's rise hides no other's fall."""
        pairs = [each.paired for each in self.runs if each.paired]
        return [check for each in pairs for check in (ScoreCheck(each, threshold), CoverageCheck(each, max_lost))]

    def headline(self) -> str:
        common = f"{counted(len(self.common), 'case')} in common, {self.paired:,} with a score in every run"
        return " ".join([f"{common}; {counted(self._changes.count, 'change')} from {self.names[0]}.", *self.notes])

    def sections(self, most_changes: int = LISTED_CHANGES) -> list[Section]:
        return [
            Section("Scores", list(map(_run_row, self.runs))),
            shifts_section([each.paired for each in self.runs if each.paired]),
            changes_section(self.changes[:most_changes], self._changes.count, with_run=len(self.names) > 2),
        ]

    def markdown(self) -> str:
        """It quotes no document and no error."""
        return "\n".join([escape_markdown(self.headline()) + "\n", *sections_markdown(self.sections())])

    def json(self) -> dict[str, Any]:
        return {
            "runs": [each.json() for each in self.runs],
            "values": self.values,
            "paired": self.paired,
            "changes": list(map(asdict, self.changes)),
            "notes": self.notes,
        }

    def _groups(self, runs: Sequence[Run]) -> Iterator[list[ComparedRun]]:
        first, *later = map(cases_by_candidate, runs)
        matches = [match_candidates(first, each) for each in later]
        for name, cases, matched in zip(self.names[1:], later, matches, strict=True):
            if new := [candidate for candidate in cases if candidate not in matched]:
                self.notes.append(f"Only in {name}, so not compared: {', '.join(new)}.")
        for candidate, tasks in first.items():
            # A candidate that a run lacks stands there under its own name, with no cases.
            counterparts = [[new for new, old in each.items() if old == candidate] or [candidate] for each in matches]
            for chosen in product(*counterparts):
                group = [ComparedRun(runs[0], self.names[0], candidate, tasks)]
                for run, name, cases, other in zip(runs[1:], self.names[1:], later, chosen, strict=True):
                    own = cases.get(other, {})
                    earlier = moved_ids(tasks.keys(), own.keys())
                    renamed = {earlier.get(task, task): ids for task, ids in own.items()} if earlier else own
                    group.append(ComparedRun(run, name, other, renamed, self._paired(group[0], name, other)))
                yield group

    def _paired(self, first: ComparedRun, name: str, candidate: str) -> Paired:
        baseline = first.name if first.candidate in (candidate, ALL) else f"{first.candidate} in {first.name}"
        if len(self.names) > 2:
            candidate = name if candidate == ALL else f"{candidate} in {name}"
        return Paired(candidate, baseline)

    def _add(self, task: str, group: list[ComparedRun]) -> None:
        played = [
            [Played(side.run, id, self._domain.reviewed(side.run.case(id))) for id in side.cases.get(task, ())]
            for side in group
        ]
        scores = [task_score(self._domain, [case.result for case in cases]) if cases else None for cases in played]
        in_all = all(score and score.value is not None for score in scores)
        common = list(zip(*played, strict=False))
        for side, cases, score in zip(group, played, scores, strict=True):
            self.notes += [each.error for _, _, each in cases if each and each.outcome is not None and each.error]
            side.left_out += len(cases) - len(common)
            for case in cases[: len(common)]:
                side.usage += case.result.usage if case.result else Usage()
                side.without_outcome += case.result is None or case.result.outcome is None
            if in_all and score:
                side.scores.add(score.value or 0)
            if side.paired and (scores[0] or score):
                # Every run's difference is on the same tasks.
                before = scores[0] if in_all or not scores[0] else TaskScore(None, scores[0].finished)
                side.paired.add(task, before, score)
                for first, later in zip(played[0], cases[: len(common)], strict=False):
                    self._changes.add(side.name, first, later, side.paired.shifts, 1 / len(common))
        for repeat in common:
            values = [task_score(self._domain, [case.result]).value for case in repeat]
            self.common.append(repeat[-1].case)
            self.paired += None not in values
            self._values.extend(math.nan if value is None else value for value in values)


def compare(runs: Sequence[Run], *, most_changes: int | None = None) -> Comparison:
    """Compares each later run with the first. Raises InputError unless they share a domain and a case."""
    if len(runs) < 2:
        raise InputError("Name two or more runs to compare.")
    if len(domains := {run.info.domain.name for run in runs}) > 1:
        raise InputError(f"Runs of different domains ({', '.join(sorted(domains))}) cannot be compared.")
    comparison = Comparison(runs, most_changes)
    if not comparison.common:
        rule = "Cases are paired by their candidate's name and by their row's id or their folder's name."
        raise InputError(" ".join(["These runs have no case in common.", rule, *comparison.notes]))
    return comparison


def _run_row(run: ComparedRun) -> dict[str, object]:
    return {
        "run": run.name,
        "candidate": "" if run.candidate == ALL else run.candidate,
        "model": run.model,
        "score (95% interval)": percent(run.mean),
        "paired difference": points(run.difference),
        "failed or unfinished": run.without_outcome or "",
        "not in common": run.left_out or "",
        "tokens": f"{run.usage.input_tokens:,}",
        "cost": dollars(run.usage.cost),
    }
