"""One night, checked against those before it.

The model's own verdicts are compared. Corrections reach some nights and not others, and a review is no regression.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ..authoring.registry import domain_of
from ..errors import InputError
from ..runs.folder import Run
from ..runs.locations import open_folder
from ..toolkit.markdown import escape_markdown
from .changes import Changes, Played, changes_section
from .comparing import LISTED_CHANGES
from .history import Checks, History, Past, Seen, alerts
from .nights import HISTORY, NAME, NIGHT, measure_night, nights, scores_of, stored_history
from .regressions import Check, Paired, ScoreCheck, shifts_section
from .sections import sections_markdown

MOST_UNCHECKED = 30
"""So many nights in a row that left no history are read, such as those of an earlier release."""


class Alarm:
    """`baseline` pins a night, by its name, or any run folder."""

    def __init__(self, runs: str, name: str, threshold: float, max_lost: float, baseline: str | None = None) -> None:
        self._nights = nights(runs)
        self._runs = {run.name: run for run in self._nights}
        self.tonight = self._runs.get(name) or Run((open_folder(runs) / name).location)
        self.pinned = None if baseline is None else _pinned(runs, baseline)
        self.notes: list[str] = []
        self.problem: str | None = None
        """Why the pinned baseline could not be used."""
        exists = self.tonight.exists()
        self._scores = scores_of(self.tonight, corrected=False) if exists else {}
        self._history = self._history_before(self.tonight.info.domain.name if exists else None)
        self._history.follow(self._scores)
        self._own = list(self._history.check(self._scores, threshold, max_lost))
        self.changes = Changes(domain_of(self.tonight), LISTED_CHANGES) if exists else None
        self._last_nights = Counter(past.last.night for each in self._history.tasks.values() for past in each.values())
        self.checks = [check for each in self._own for check in self._explained(each)]
        if self.pinned and exists:
            self._check_pinned(self.pinned, threshold, max_lost)

    @property
    def regressions(self) -> list[ScoreCheck]:
        """For each candidate whose score fell, the first check that shows it."""
        return [check for check in _first_of_each(alerts(self.checks), "score") if isinstance(check, ScoreCheck)]

    @property
    def losses(self) -> list[Check]:
        return _first_of_each(alerts(self.checks), "coverage")

    @property
    def before(self) -> Run | None:
        """The night that most tasks' last results are from."""
        return self._runs.get(max(self._last_nights, key=self._last_nights.__getitem__, default=""))

    def markdown(self) -> str:
        """It quotes no document and no error."""
        failed = alerts(self.checks)
        shown = [check for check in self.checks if check.kind == "coverage" or check.paired.change.count]
        lines = [f"- {'**Alert.** ' * (check in failed)}{escape_markdown(check.message)}\n" for check in shown]
        lines += [f"- {escape_markdown(note)}\n" for note in filter(None, [self.problem, *self.notes])]
        sections = [shifts_section([each.last.paired for each in self._own])]
        if self.changes:
            sections.append(changes_section(self.changes.largest(), self.changes.count))
        return "\n".join([f"# {self.tonight.name}\n", "".join(lines), *sections_markdown(sections)])

    def save(self) -> None:
        """Call it once the alerts are sent: later nights take them as known."""
        if not self.tonight.exists():
            return
        night, before = measure_night(self.tonight), self.before
        differences = (each.last.paired.difference for each in self._own)
        night.change = min(filter(None, differences), key=lambda each: each.value, default=None)
        night.alerts = [check.message for check in (*self.regressions, *self.losses)]
        night.compared_with = before.name if before else None
        night.pinned = self.pinned.name if self.pinned else None
        self._history.add_checked(self.tonight.name, self._scores, self._own)
        self.tonight.folder.write(NIGHT, night.model_dump_json(indent=2).encode(), sync=True)
        self.tonight.folder.write(HISTORY, self._history.model_dump_json().encode(), sync=True)

    def _history_before(self, domain: str | None) -> History:
        history, unchecked = History(), []
        for run in reversed([run for run in self._nights if run.name < self.tonight.name]):
            if stored := stored_history(run):
                history = stored
                break
            unchecked.append(run)
        if domain and history.domain != domain:
            history = History(domain=domain)
        for run in reversed(unchecked[:MOST_UNCHECKED]):
            try:
                if domain in (None, run.info.domain.name):
                    _add_run(history, run.name, run)
            except InputError:
                self.notes.append(f"The night of {run.name} cannot be read, and was left out.")
        return history

    def _explained(self, checks: Checks) -> list[Check]:
        """Less the baseline's, where it would only repeat the other."""
        last, baseline, coverage = checks
        self._explain(last.paired, self._history, lambda past: past.last, self.changes)
        if baseline.failed and not last.failed:
            self._explain(baseline.paired, self._history, lambda past: past.first)
        elif baseline.paired.difference == last.paired.difference:
            return [last, coverage]
        return [last, baseline, coverage]

    def _check_pinned(self, pinned: Run, threshold: float, max_lost: float) -> None:
        history, label = History(), f"the pinned baseline {pinned.name}"
        try:
            if pinned.info.domain.name != self.tonight.info.domain.name:
                raise InputError(f"It is a {pinned.info.domain.name} run.")
            _add_run(history, label, pinned)
        except InputError as error:
            self.problem = f"The baseline {pinned.name} cannot be used. {error} Pin another night or run folder."
            return
        self._runs[label] = pinned
        history.follow(self._scores)
        checks = list(history.check(self._scores, threshold, max_lost))
        if not any(each.last.paired.change.count for each in checks):
            self.problem = f"The baseline {pinned.name} has a score for none of tonight's tasks. Pin another."
        for each in checks:
            each.last.paired.baseline = label
            self.checks += [replace(each.last, noise=self._history.noise(each.last.paired)), each.coverage]
            self._explain(each.last.paired, history, lambda past: past.last)

    def _explain(
        self, paired: Paired, history: History, which: Callable[[Past], Seen], changes: Changes | None = None
    ) -> None:
        """Reads the results behind a pair's scores, to find the criteria that moved."""
        pasts, tonight = history.tasks.get(paired.candidate, {}), self._scores.get(paired.candidate, {})
        for task, score in tonight.items():
            changes = changes or Changes(domain_of(self.tonight), 1)
            seen = which(pasts[task]) if task in pasts else None
            if seen and seen.night in self._runs:
                for old, new in zip(seen.score.cases, score.cases, strict=False):
                    before, after = _played(self._runs[seen.night], old), _played(self.tonight, new)
                    with suppress(InputError):  # A damaged night still has its scores in the history.
                        changes.add(self.tonight.name, before, after, paired.shifts, 1 / len(score.cases))


def _pinned(runs: str, baseline: str) -> Run:
    return Run((open_folder(runs) / baseline).location if NAME.fullmatch(baseline) else baseline)


def _add_run(history: History, name: str, run: Run) -> None:
    scores = scores_of(run, corrected=False)
    history.follow(scores)
    history.add_unchecked(name, scores)


def _played(run: Run, id: str) -> Played:
    return Played(run, id, run.case(id).result())


def _first_of_each(checks: list[Check], kind: str) -> list[Check]:
    first: dict[str, Check] = {}
    for check in checks:
        if check.kind == kind:
            first.setdefault(check.paired.candidate, check)
    return list(first.values())
