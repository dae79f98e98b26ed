"""A run's report: each candidate's score, how they differ, what fails most, and what has no verdict."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any

from ..authoring.domain import Domain
from ..authoring.registry import domain_of
from ..deciders.base import Usage
from ..runs.folder import Run, Totals
from ..runs.record import Result
from ..toolkit.intervals import Interval, Mean
from ..toolkit.numbers import counted, percent
from .candidates import Candidate
from .criteria import MOST_KEPT, Criterion, Failures
from .digests import Digest, by_task, candidate_of, digest
from .summaries import reuse_text, totals_text, usage_text

WORST_CRITERIA = 10
NAMED_PROBLEMS = 20
ALL_PAIRS_UP_TO = 8
"""With more candidates, each is compared with the first alone."""


@dataclass(frozen=True)
class Difference:
    """One candidate's score less another's, on the tasks that both have a score for."""

    candidate: str
    against: str
    difference: Interval
    tasks: int


class Report:
    """Figures that take a run's cases task by task, and keep none of them."""

    def __init__(self, run: Run, ids: Sequence[str]) -> None:
        self.run, self.model_versions = run, set[str]()
        names = list(dict.fromkeys(candidate_of(run, id) for id in ids))
        self.candidates = {name: Candidate() for name in names}
        self.usage = Usage()
        """Of these cases, as far as they were read from their records."""
        self.summary: dict[str, str] = {}
        """By label, in the domain's words and ours."""
        self.criteria: list[Criterion] = []
        """Those that fail most."""
        self._problems: dict[str, list[Digest]] = {"failed": [], "missing": [], "unfinished": []}
        self._warnings: list[str] = []
        pairs = combinations(names, 2) if len(names) <= ALL_PAIRS_UP_TO else ((names[0], name) for name in names[1:])
        self._pairs = {pair: Mean() for pair in pairs}
        self._failures = Failures()

    def add_task(self, cases: Iterable[Digest]) -> None:
        repeats = defaultdict(list)
        for case in cases:
            name = candidate_of(self.run, case.case)
            repeats[name].append(case)
            for item in case.items:
                self._failures.add(name, case.case, item)
            if not case.finished and len(self._problems[case.ended]) < NAMED_PROBLEMS:
                self._problems[case.ended].append(case)
            if case.finished and case.error and len(self._warnings) < NAMED_PROBLEMS:
                self._warnings.append(case.error)
        scores = {name: self.candidates[name].add(each) for name, each in repeats.items()}
        for (first, second), differences in self._pairs.items():
            before, after = scores.get(first), scores.get(second)
            if before is not None and after is not None:
                differences.add(after - before)

    def find_examples(self, domain: Domain[Any, Any]) -> None:
        self.criteria = [each for each in self._failures.top(WORST_CRITERIA) if each.failed]
        for criterion in self.criteria:
            result = domain.reviewed(self.run.case(criterion.case))
            if result and result.outcome is not None:
                criterion.example = domain.grounds(result.outcome, criterion.item)

    @property
    def model(self) -> str:
        return ", ".join(sorted(self.model_versions)) or self.run.info.model.id

    @property
    def totals(self) -> Totals:
        ended = sum((each.endings for each in self.candidates.values()), Counter[str]())
        return Totals(
            cases=ended.total(),
            done=ended["done"],
            step_limit=ended["step limit"],
            failed=ended["failed"] + ended["missing"],
            unfinished=ended["unfinished"],
        )

    @property
    def problems(self) -> list[Digest]:
        """The first cases of each kind that have no outcome."""
        return [case for cases in self._problems.values() for case in cases]

    @property
    def differences(self) -> list[Difference]:
        return [
            Difference(second, first, difference, mean.count)
            for (first, second), mean in self._pairs.items()
            if (difference := mean.as_difference())
        ]

    @property
    def has_corrected_scores(self) -> bool:
        return any(each.bias.corrected() for each in self.candidates.values())

    @property
    def notes(self) -> list[str]:
        """What a reader must know before trusting the scores."""
        notes = [note for name, each in self.candidates.items() for note in _gaps(name, each, len(self.candidates))]
        if undecided := sum(each.undecided for each in self.candidates.values()):
            notes.append(f"Undecided, and so earning nothing: {counted(undecided, 'item')}.")
        if corrected := sum(each.corrected for each in self.candidates.values()):
            notes.append(f"A person's verdict stands in place of the model's on {counted(corrected, 'item')}.")
        if self.has_corrected_scores:
            notes.append("The score corrected for bias holds only if the labelled verdicts were chosen at random.")
        if not self._failures.exact:
            notes.append(f"There are over {MOST_KEPT:,} different criteria, so a rare one's counts may be too low.")
        return notes + self._warnings

    def json(self) -> dict[str, Any]:
        return {
            "run": self.run.name,
            "model": self.model,
            "summary": self.summary,
            "candidates": {name: each.json() for name, each in self.candidates.items()},
            "differences": list(map(_difference_json, self.differences)),
            "criteria": list(map(_criterion_json, self.criteria)),
            "problems": [{"case": each.case, "ended": each.ended, "error": each.error} for each in self.problems],
            "notes": self.notes,
        }


def report(run: Run, domain: Domain[Any, Any] | None = None, cases: Sequence[str] | None = None) -> Report:
    """On a run's cases, or some of them, with corrections applied. It reads each result once."""
    domain = domain or domain_of(run)
    ids = run.info.cases if cases is None else cases
    made = Report(run, ids)

    def outcomes() -> Iterator[Result]:
        for task in by_task(run, ids):
            read = [(record, domain.reviewed(record)) for record in map(run.case, task)]
            made.add_task(digest(domain, record, result) for record, result in read)
            made.usage = sum((result.usage if result else record.usage() for record, result in read), made.usage)
            for result in (result for _, result in read if result):
                made.model_versions.update(result.model_versions)
                if result.outcome is not None:
                    yield result

    stream = outcomes()
    first = next(stream, None)
    own = domain.summary(chain([first], stream)) if first else {}
    deque(stream, maxlen=0)  # The domain may not have read to the end.
    made.find_examples(domain)
    made.summary = _summary(made, own)
    return made


def figures(run: Run, domain: Domain[Any, Any], read: Callable[[str], Digest]) -> Report:
    """The report less its summary, for a caller that keeps each case's digest."""
    made = Report(run, run.info.cases)
    for task in by_task(run, run.info.cases):
        made.add_task(map(read, task))
    made.find_examples(domain)
    return made


def _summary(made: Report, own: dict[str, str]) -> dict[str, str]:
    lines = {"Cases": totals_text(made.totals)} | own
    if len(made.candidates) > 1:
        lines.pop("Mean score", None)  # It would blend the candidates.
    lines["Model"] = made.model + " (the version changed during the run)" * (len(made.model_versions) > 1)
    is_whole = made.totals.cases == len(made.run.info.cases)
    usage = made.run.usage(of_cases=made.usage if is_whole else None)
    lines["Usage"] = usage_text(usage)
    if usage.reused_questions:
        lines["Reused"] = reuse_text(usage)
    return lines


def _gaps(name: str, candidate: Candidate, candidates: int) -> Iterator[str]:
    mean, gaps = candidate.mean, candidate.tasks_without_outcome
    if gaps and mean.count:
        whose = f"The score of {name}" if candidates > 1 else "The score"
        at_worst = percent(mean.value * mean.count / (mean.count + gaps))
        yield f"{whose} leaves out {counted(gaps, 'task')} with no result. With each as 0, it would be {at_worst}."


def _difference_json(each: Difference) -> dict[str, Any]:
    return {
        "candidate": each.candidate,
        "against": each.against,
        "difference": each.difference.value,
        "interval": each.difference.bounds,
        "tasks": each.tasks,
        "within_noise": each.difference.includes_zero,
    }


def _criterion_json(each: Criterion) -> dict[str, Any]:
    return {
        "text": each.text,
        "failed": each.failed.total(),
        "graded": each.graded.total(),
        "candidates": {name: {"failed": each.failed[name], "graded": graded} for name, graded in each.graded.items()},
        "case": each.case,
        "item": each.item,
        "example": each.example,
    }
