"""Did it get worse? The two checks that both `compare --fail-if-worse` and the nightly alarm make."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Literal, NamedTuple

from ..authoring.domain import Domain
from ..runs.record import Result
from ..toolkit.intervals import Interval, Mean
from ..toolkit.numbers import counted, percent, points
from .criteria import Shift, Shifts
from .digests import ALL
from .sections import Section

NAMED = 3
LISTED_CRITERIA = 20


class TaskScore(NamedTuple):
    """How one candidate did on one task."""

    value: float | None
    """The mean over its repeats that have one."""
    finished: bool = True
    """Whether every repeat has an outcome."""
    cases: tuple[str, ...] = ()
    """The ids of its repeats that have ended."""


def task_score(domain: Domain[Any, Any], repeats: Sequence[Result | None]) -> TaskScore:
    outcomes = [result.outcome for result in repeats if result and result.outcome is not None]
    values = [value for value in map(domain.value, outcomes) if value is not None]
    cases = tuple(result.case for result in repeats if result)
    return TaskScore(fmean(values) if values else None, len(outcomes) == len(repeats), cases)


@dataclass
class Paired:
    """A candidate's scores beside a baseline's, on the tasks that have a score in both."""

    candidate: str
    baseline: str
    """In words, such as a run's name."""
    before: Mean = field(default_factory=Mean)
    after: Mean = field(default_factory=Mean)
    change: Mean = field(default_factory=Mean)
    shifts: Shifts = field(default_factory=Shifts)
    tasks: int = 0
    lost: list[str] = field(default_factory=list)
    """The tasks that the candidate did not finish, or no longer has."""
    unknown: Mean = field(default_factory=Mean)
    """The candidate's scores on tasks that the baseline did not finish."""

    def add(self, task: str, before: TaskScore | None, after: TaskScore | None) -> None:
        """None stands for a task that a side does not have."""
        self.tasks += 1
        if after is None or not after.finished:
            self.lost.append(task)
        if before is None or after is None or after.value is None:
            return
        if before.value is not None:
            self.before.add(before.value)
            self.after.add(after.value)
            self.change.add(after.value - before.value)
        elif not before.finished:
            self.unknown.add(after.value)

    @property
    def difference(self) -> Interval | None:
        return self.change.as_difference()

    @property
    def worst_difference(self) -> float:
        """If the baseline had full marks wherever it did not finish."""
        total = self.change.value * self.change.count + (self.unknown.value - 1) * self.unknown.count
        return round(total / max(self.change.count + self.unknown.count, 1), 12)

    def fallen(self) -> list[Shift]:
        """The criteria that cost most."""
        return [shift for shift in self.shifts.top(len(self.shifts)) if shift.total < -1e-9][:NAMED]


@dataclass(frozen=True)
class ScoreCheck:
    """It fails if the score fell by more than `threshold`, and by more than `noise` where that is known."""

    paired: Paired
    threshold: float
    noise: float | None = None
    """The largest fall that chance explains, as earlier nights show."""
    kind: Literal["score"] = "score"

    @property
    def allowed(self) -> float:
        return max(self.threshold, self.noise or 0)

    @property
    def failed(self) -> bool:
        difference = self.paired.difference
        return difference is None or min(difference.value, self.paired.worst_difference) < -self.allowed

    @property
    def within_noise(self) -> bool:
        difference = self.paired.difference
        if difference and self.noise is not None:
            return abs(difference.value) <= self.noise
        return difference is None or difference.includes_zero

    @property
    def message(self) -> str:
        paired, difference = self.paired, self.paired.difference
        subject = "The score" if paired.candidate == ALL else f"The score of {paired.candidate}"
        if difference is None:
            return f"{subject} cannot be compared with {paired.baseline}: no task has a score in both."
        before, after = percent(paired.before.value), percent(paired.after.value)
        verb = "fell" if difference.value < 0 else "rose"
        moved = f"{verb} from {before} to {after}" if difference.value else f"stayed at {after}"
        opening = f"{subject} {moved} against {paired.baseline}: {points(difference)} on {_tasks(paired.change)}."
        return " ".join([opening, *self._limit(difference), *self._sureness(difference), *self._criteria(difference)])

    def _limit(self, difference: Interval) -> Iterable[str]:
        limit = f"the {100 * self.threshold:g} points allowed"
        if difference.value < -self.threshold:
            yield f"That is more than {limit}."
        elif self.failed:
            yield f"But {self.paired.baseline} did not finish {_tasks(self.paired.unknown)}."
            yield f"With those, the fall may be more than {limit}."
        elif difference.value < 0:
            yield f"That is within {limit}."

    def _sureness(self, difference: Interval) -> Iterable[str]:
        if difference.value >= 0:
            return
        if self.noise is not None:
            why = f"from night to night, chance moves the score by up to {100 * self.noise:.1f} points"
        elif difference.bounds:
            why = f"its 95% interval {'includes' if self.within_noise else 'is below'} zero"
        else:
            why = "one task is too few to tell"
        yield f"The fall is {'within' if self.within_noise else 'beyond'} the noise: {why}."

    def _criteria(self, difference: Interval) -> Iterable[str]:
        if difference.value < 0 and (fallen := self.paired.fallen()):
            named = (f'"{_short(each.text)}" (worse in {counted(each.worse, "case")})' for each in fallen)
            yield f"It fell most on {', '.join(named)}."


@dataclass(frozen=True)
class CoverageCheck:
    """It fails if more than `max_lost` of the tasks have no result, since a fall could hide among them."""

    paired: Paired
    max_lost: float
    kind: Literal["coverage"] = "coverage"

    @property
    def failed(self) -> bool:
        return len(self.paired.lost) > round(self.max_lost * self.paired.tasks, 9)

    @property
    def message(self) -> str:
        lost, tasks = self.paired.lost, counted(self.paired.tasks, "task")
        whose = "" if self.paired.candidate == ALL else f" from {self.paired.candidate}"
        if not lost:
            return f"There is a result{whose} for every task."
        more = f" and {len(lost) - NAMED:,} more" if len(lost) > NAMED else ""
        names = ", ".join(lost[:NAMED]) + more
        return f"There is no result{whose} for {len(lost):,} of {tasks} (failed, unfinished or gone): {names}."


Check = ScoreCheck | CoverageCheck


def shifts_section(pairs: Sequence[Paired]) -> Section:
    """The criteria whose verdicts moved a score most."""
    effects = [
        (shift.total / paired.change.count, paired, shift)
        for paired in pairs
        if paired.change.count
        for shift in paired.shifts.top(LISTED_CRITERIA)
    ]
    rows = [
        {
            "candidate": paired.candidate if len(pairs) > 1 else "",
            "criterion": shift.text,
            "worse in": f"{shift.worse:,}",
            "better in": f"{shift.better:,}",
            "effect on the score": points(effect),
        }
        for effect, paired, shift in sorted(effects, key=lambda each: -round(abs(each[0]), 9))[:LISTED_CRITERIA]
    ]
    return Section("Criteria that changed most", rows, sum(len(paired.shifts) for paired in pairs) - len(rows))


def _tasks(scores: Mean) -> str:
    return counted(scores.count, "task")


def _short(text: str) -> str:
    return text if len(text) <= 100 else f"{text[:99]}…"
