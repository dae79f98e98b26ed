"""A run's table of cases, kept up to date by reading only what may have changed.

No outcome is kept: thousands of them take hundreds of megabytes, and longer to collect than to read again.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeVar

from ..deciders.base import Usage
from ..errors import InputError
from ..runs.record import Result
from .viewed_run import ViewedRun, usage_cells

T = TypeVar("T")
Row = dict[str, Any]

FIRST_PATIENCE, PATIENCE = 0.03, 0.3
"""The seconds that an answer spends on a part's columns, which may need other files than the results."""


class Ended(NamedTuple):
    """Enough of a result to pair it with another run's, and to tell it from a later one."""

    id: str
    source: str
    repeat: int
    seconds: float


class Throttle:
    """Work that is done again at times, and never for more than a small share of the time."""

    SHARE = 0.03

    def __init__(self) -> None:
        self._rests_until = 0.0

    @property
    def is_due(self) -> bool:
        return time.monotonic() > self._rests_until

    @contextmanager
    def doing(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self._rests_until = max(self._rests_until, started) + (time.monotonic() - started) / self.SHARE


class Listing:
    def __init__(self, run: ViewedRun) -> None:
        self.run = run
        self.ended: dict[str, Ended] = {}
        self._rows: dict[str, Row] = {}
        self._columns: dict[str, Row | None] = {}
        self._due: dict[str, None] = {}
        self._summary: dict[str, str] = {}
        self._batch: object = None
        self._reading, self._filling = Throttle(), Throttle()

    def shown(self, *, whole: bool) -> dict[str, Any]:
        """Unless `whole`, some columns may be left for the next answer, and this one is called partial."""
        live = self.refresh()
        info = self.run.info
        unstarted = {"status": "waiting" if live else "not started"}
        self._fill_columns(whole)
        return {
            "live": live,
            "partial": bool(self._due),
            "stopped": info.stopped and info.stopped.replace(self.run.folder.location, self.run.folder.name),
            "summary": list(self._summary.items()),
            "rows": [
                {"id": id, **self._rows.get(id, unstarted), "columns": self._columns.get(id)} for id in info.cases
            ],
        }

    def note_review(self, id: str) -> None:
        self._due = {id: None, **self._due}

    def refresh(self) -> bool:
        """Returns whether a batch is running. Results stand until one starts or ends, and are read again at times."""
        holder = self.run.folder.batch_lease().holder()
        batch = (holder and holder.token, self.run.reread())
        if batch != self._batch:
            self._columns, self._due, self._reading, self._filling = {}, {}, Throttle(), Throttle()
        if self._reading.is_due:
            with self._reading.doing():
                self.ended, self._rows = {}, {}
                self._summary = self.run.summary(self._read_new())
        deque(self._read_new(), maxlen=0)  # Also those that the domain's summary did not look at.
        self._batch = batch
        return holder is not None

    def each(self, function: Callable[[str], T], ids: Iterable[str]) -> Iterator[T]:
        """An object store is slow to answer one read, but answers many at once."""
        if not self.run.folder.folder.remote:
            yield from map(function, ids)
            return
        with ThreadPoolExecutor(32) as pool:
            yield from pool.map(function, ids)

    def _read_new(self) -> Iterator[Result]:
        """Makes the rows of the cases that had not ended, and yields the results that have an outcome."""
        begun = set((self.run.folder.folder / "cases").names())
        for result in self.each(self._read, [id for id in self.run.info.cases if id in begun and id not in self.ended]):
            if result and result.outcome is not None:
                yield result

    def _read(self, id: str) -> Result | None:
        record = self.run.folder.case(id)
        if (result := record.result()) is None:
            usage = Usage()
            with suppress(InputError, ValueError):  # The case's own screen says that its log is damaged.
                usage = record.usage()
            self._rows[id] = {"status": self.run.unfinished(id), **usage_cells(usage)}
            return None
        self._rows[id], self.ended[id] = self.run.row(result), Ended(id, result.source, result.repeat, result.seconds)
        if result.outcome is not None and id not in self._columns:
            self._due[id] = None
        return result

    def _fill_columns(self, whole: bool) -> None:
        if not self.run.has("columns"):
            self._due = {}
            return
        if not self._due and self._filling.is_due:  # Labels may have been edited.
            self._due = dict.fromkeys(self._columns)
        deadline = time.monotonic() + (PATIENCE if self._columns else FIRST_PATIENCE)
        with self._filling.doing():
            for id in list(self._due):
                self._columns[id] = self.run.columns(id)
                del self._due[id]
                if not whole and time.monotonic() > deadline:
                    break
