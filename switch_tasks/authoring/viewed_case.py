"""One case as the viewer sees it: its record, its states, and those of its files that are still as they were."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..runs.edits import edited
from ..runs.journal import Exchange
from ..runs.locations import local_copy
from ..runs.record import CaseRecord
from ..runs.rows import CaseRow
from ..runs.trace import StepRecord
from ..toolkit.files import file_hash

GONE = "is gone since the run"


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
        if name not in self.files or name not in self._places:
            raise InputError(f"{name} was not part of the case.")
        if fault := self.fault(name):
            raise InputError(f"{name} {fault}.")
        return self._path(name)

    def fault(self, name: str) -> str | None:
        """What has become of one of `files`, such as "is gone since the run"; None if nothing has."""
        if name not in self._places:  # A field of a row, which the run folder holds itself.
            return None
        try:
            if not (path := self._path(name)).is_file():
                return GONE
            return None if file_hash(path) == self.files[name] else "has changed since the run"
        except InputError:
            return GONE
        except OSError:
            return "cannot be read"

    def stale(self) -> str | None:
        """What has become of the case's files, in words that hold no path of this machine; None if nothing has."""
        faults = {name: fault for name in self.files if (fault := self.fault(name))}
        if list(faults.values()) == [GONE] * len(self.files):
            gone = "The case's files are no longer where they were run. Only what the run recorded is shown."
            return gone if faults else None
        told = "; ".join(f"{name} {fault}" for name, fault in list(faults.items())[:5])
        return f"{told}. What the run recorded is shown instead." if faults else None

    @cached_property
    def _row(self) -> CaseRow | None:
        return self.record.case_row()

    @property
    def _places(self) -> Mapping[str, str]:
        return self._row.files if self._row else self.files

    def _path(self, name: str) -> Path:
        return local_copy(self._row.files[name]) if self._row else local_copy(self.source) / name
