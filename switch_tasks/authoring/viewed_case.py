"""One case as the viewer sees it: its record, its states, and those of its files that are still as they were."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..runs.edits import edited
from ..runs.journal import Exchange
from ..runs.record import CaseRecord
from ..runs.trace import StepRecord
from ..toolkit.files import file_hash


class ViewedCase:
    """A snapshot. `result` and `outcome` are None while the case runs, and `outcome` also if it failed."""

    def __init__(self, record: CaseRecord) -> None:
        self.record, self.id = record, record.id
        self.result = record.result()
        self.outcome = self.result.outcome if self.result else None
        self.trace = record.trace()
        self.steps: list[StepRecord] = self.trace.steps if self.trace else []
        origin = self.result or (self.trace.header if self.trace else None)
        self.source, self.files = (origin.source, origin.files) if origin else ("", {})
        self._latest: tuple[int, dict[str, Any]] | None = None

    def state(self, after: int | None = None) -> dict[str, Any]:
        """The state after so many steps; by default the last. Empty for a case that never started."""
        after = len(self.steps) if after is None else after
        if self._latest is None or self._latest[0] > after:
            self._latest = 0, self.trace.header.state if self.trace else {}
        done, state = self._latest  # Steps are mostly asked for in order, so go on from the last one.
        self._latest = after, edited(state, (edit for step in self.steps[done:after] for edit in step.edits))
        return self._latest[1]

    @cached_property
    def exchanges(self) -> dict[int, list[Exchange]]:
        """By step number."""
        by_step = defaultdict(list)
        for exchange in self.record.exchanges():
            by_step[exchange.step].append(exchange)
        return dict(by_step)

    def file(self, name: str) -> Path:
        """One of `files`, by its path from the case's folder. InputError if it is gone or changed since the run."""
        try:
            path = self.record.case_folder() / name
        except InputError:
            raise InputError(f"{name} is gone since the run.") from None
        if fault := self._fault(name, path):
            raise InputError(f"{name} {fault}.")
        return path

    def stale(self) -> str | None:
        """What has become of the case's files, in words that hold no path of this machine; None if nothing has."""
        if not self.files:
            return None
        try:
            folder = self.record.case_folder()
        except InputError:
            return "The case's files are no longer where they were run. Only what the run recorded is shown."
        faults = [f"{name} {fault}" for name in self.files if (fault := self._fault(name, folder / name))]
        return f"{'; '.join(faults[:5])}. What the run recorded is shown instead." if faults else None

    def _fault(self, name: str, path: Path) -> str | None:
        if name not in self.files:
            return "was not part of the case"
        try:
            if not path.is_file():
                return "is gone since the run"
            return None if file_hash(path) == self.files[name] else "has changed since the run"
        except OSError:
            return "cannot be read"
