"""Runs side by side on their common cases: how far they differ, what changed, and why it may have."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..authoring.domain import Domain
from ..authoring.hooks import Change
from ..authoring.registry import domain_of
from ..deciders.base import Usage
from ..errors import InputError
from ..runs.folder import Run
from ..runs.record import Result
from ..toolkit.intervals import Interval, Tally, bootstrap
from ..toolkit.markdown import escape_markdown, markdown_table
from ..toolkit.numbers import counted, dollars

_NAMED_FILES = 3
_LISTED_CHANGES = 500


@dataclass(frozen=True)
class ComparedRun:
    """A run's figures over the common cases. `mean` and `difference` are of `Domain.value`."""

    name: str
    model: str
    mean: Interval | None
    difference: Interval | None
    """From the first run, case by case."""
    without_outcome: int
    """Failed or unfinished."""
    left_out: int
    """Its cases that some other run lacks."""
    usage: Usage


@dataclass(frozen=True)
class CaseChange:
    """Something in a case that differs between the first run and `run`."""

    run: str
    case: str
    what: str
    before: str
    after: str
    causes: list[str]
    """What else differs: the case's files, the definition, the model. With none, chance or the outside world did it."""


@dataclass(frozen=True)
class Comparison:
    runs: list[ComparedRun]
    values: dict[str, list[float | None]]
    """For each common case, its value in each run."""
    paired: int
    """The cases that have a value in every run. Only they enter the means: a failure is not a zero."""
    changes: list[CaseChange]

    @property
    def difference(self) -> Interval | None:
        """The last run's mean less the first's. None if no case has a value in both."""
        return self.runs[-1].difference

    def headline(self) -> str:
        common = f"{counted(len(self.values), 'case')} in common, {self.paired:,} with a value in every run"
        return f"{common}; {counted(len(self.changes), 'change')} from {self.runs[0].name}."

    def run_rows(self) -> list[dict[str, object]]:
        return [
            {
                "run": run.name,
                "model": run.model,
                "mean (95% interval)": run.mean and f"{run.mean:.3f}",
                "paired difference": run.difference and f"{run.difference:+.3f}",
                "failed or unfinished": run.without_outcome,
                "not in common": run.left_out,
                "tokens": f"{run.usage.input_tokens:,}",
                "cost": dollars(run.usage.cost),
            }
            for run in self.runs
        ]

    def change_rows(self) -> list[dict[str, object]]:
        return [
            ({"run": change.run} if len(self.runs) > 2 else {})
            | {"case": change.case, "what": change.what, "before": change.before, "after": change.after}
            | {"also changed": "; ".join(change.causes) or "nothing"}
            for change in self.changes
        ]

    def markdown(self) -> str:
        """It quotes no document and no error."""
        more = len(self.changes) - _LISTED_CHANGES
        parts = [
            escape_markdown(self.headline()) + "\n",
            markdown_table(self.run_rows()),
            markdown_table(self.change_rows()[:_LISTED_CHANGES]),
            f"And {counted(more, 'more change')}, which `switch-tasks compare` lists.\n" if more > 0 else "",
        ]
        return "\n".join(filter(None, parts))


def compare(runs: Sequence[Run]) -> Comparison:
    """Compares each later run with the first. Raises InputError unless they share a domain and a case."""
    if len(runs) < 2:
        raise InputError("Name two or more runs to compare.")
    if len(domains := {run.info.domain.name for run in runs}) > 1:
        raise InputError(f"Runs of different domains ({', '.join(sorted(domains))}) cannot be compared.")
    shared = set.intersection(*(set(run.info.cases) for run in runs))
    if not shared:
        raise InputError("These runs have no case in common. A case's id is its path below the folder that was run.")
    domain = domain_of(runs[-1])
    names = [run.name if sum(other.name == run.name for other in runs) == 1 else run.location for run in runs]
    values, changes = {}, []
    usage, without_outcome = [Usage()] * len(runs), Counter[int]()
    tallies: dict[str, Counter[str]] = defaultdict(Counter)  # the repeats of a case are resampled together
    for id in filter(shared.__contains__, runs[0].info.cases):
        results = [run.case(id).result() for run in runs]
        values[id] = [domain.value(r.outcome) if r and r.outcome is not None else None for r in results]
        if results[0] and None not in values[id]:
            tallies[results[0].source].update({"cases": 1} | {str(n): v for n, v in enumerate(values[id])})
        for n, result in enumerate(results):
            usage[n] += result.usage if result else Usage()
            without_outcome[n] += result is None or result.outcome is None
            if n and (found := _changes(domain, results[0], result)):
                causes = [*_changed_files(results[0], result), *_changed_setup(runs[0], runs[n], results[0], result)]
                changes += [CaseChange(names[n], id, each.what, each.before, each.after, causes) for each in found]
    figures = bootstrap(list(tallies.values()), _means)
    compared = [
        ComparedRun(
            name=names[n],
            model=", ".join(run.info.totals.model_versions) or run.info.model.id,
            mean=figures.get(f"mean {n}"),
            difference=figures.get(f"difference {n}") if n else None,
            without_outcome=without_outcome[n],
            left_out=len(run.info.cases) - len(shared),
            usage=usage[n],
        )
        for n, run in enumerate(runs)
    ]
    return Comparison(compared, values, sum(tally["cases"] for tally in tallies.values()), changes)


def _means(sums: Tally) -> dict[str, float]:
    means = {run: total / sums["cases"] for run, total in sums.items() if run != "cases"}
    differences = {f"difference {run}": mean - means["0"] for run, mean in means.items()}
    return {f"mean {run}": mean for run, mean in means.items()} | differences


def _changes(domain: Domain[Any, Any], before: Result | None, after: Result | None) -> list[Change]:
    old, new = (result.ended if result else "unfinished" for result in (before, after))
    changes = [Change("ended", old, new)] if old != new else []
    if before and after and before.outcome is not None and after.outcome is not None:
        changes += domain.changes(before.outcome, after.outcome)
    return changes


def _changed_files(before: Result | None, after: Result | None) -> list[str]:
    if not (before and after and before.files and after.files):
        return []
    names = [name for name in before.files | after.files if before.files.get(name) != after.files.get(name)]
    more = len(names) - _NAMED_FILES
    return names[:_NAMED_FILES] + [counted(more, "more file")] * (more > 0)


def _changed_setup(old: Run, new: Run, before: Result | None, after: Result | None) -> Iterator[str]:
    was, now = old.info, new.info
    if was.definition_hash != now.definition_hash:
        keys = [key for key in was.definition | now.definition if was.definition.get(key) != now.definition.get(key)]
        yield f"{now.domain.name} definition ({', '.join(keys) or 'order'})"
    if was.domain.version != now.domain.version:
        yield f"{now.domain.name} version"
    # An alias keeps its id when the model behind it moves; only the replies show that.
    versions = [set(result.model_versions) for result in (before, after) if result and result.model_versions]
    moved = len(versions) == 2 and versions[0] != versions[1]
    if moved or any(getattr(was.model, part) != getattr(now.model, part) for part in ("id", "identity", "limits")):
        yield "model"
