"""A run's table of cases, kept up to date by reading only what may have changed."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from ..deciders.base import Usage
from ..errors import InputError
from ..runs.record import Result
from .viewed_run import ViewedRun, usage_cells

T = TypeVar("T")
Row = dict[str, Any]


class Listing:
    """A part's columns may need other files than the results, so each answer spends only `patience` seconds on them."""

    def __init__(self, run: ViewedRun, patience: float) -> None:
        self.run, self._patience = run, patience
        self.results: dict[str, Result] = {}
        self._rows: dict[str, Row] = {}
        self._columns: dict[str, Row | None] = {}
        self._due: dict[str, None] = {}
        self._summary: list[tuple[str, str]] | None = None
        self._batch: object = None
        self._trusted_until = 0.0

    def shown(self) -> dict[str, Any]:
        live = self.refresh()
        info = self.run.info
        unstarted = {"status": "waiting" if live else "not started"}
        if self._summary is None:
            self._summary = list((self.run.attempt(self._summarised) or {}).items())
        self._fill_columns()
        return {
            "live": live,
            "partial": bool(self._due),
            "stopped": info.stopped and info.stopped.replace(self.run.folder.location, self.run.folder.name),
            "summary": self._summary,
            "rows": [
                {"id": id, **self._rows.get(id, unstarted), "columns": self._columns.get(id)} for id in info.cases
            ],
        }

    def note_review(self, id: str) -> None:
        self._due[id] = None

    def refresh(self) -> bool:
        """Returns whether a batch is running. Results stand until one starts or ends, and are read again at times."""
        started, holder = time.monotonic(), self.run.folder.batch_lease().holder()
        batch = (holder and holder.token, self.run.reread())
        everything = batch != self._batch or started > self._trusted_until
        if batch != self._batch:
            self._columns = {}
        if everything:
            self.results, self._rows, self._due, self._summary = {}, {}, {}, None
        begun = set((self.run.folder.folder / "cases").names())
        self.each(self._read, [id for id in self.run.info.cases if id in begun and id not in self.results])
        if everything:
            ended = time.monotonic()
            self._batch, self._trusted_until = batch, ended + 100 * (ended - started)
        return holder is not None

    def each(self, function: Callable[[str], T], ids: Iterable[str]) -> list[T]:
        """An object store is slow to answer one read, but answers many at once."""
        if not self.run.folder.folder.remote:
            return [function(id) for id in ids]
        with ThreadPoolExecutor(32) as pool:
            return list(pool.map(function, ids))

    def _read(self, id: str) -> None:
        record = self.run.folder.case(id)
        if (result := record.result()) is None:
            usage = Usage()
            with suppress(InputError, ValueError):  # The case's own screen says that its log is damaged.
                usage = record.usage()
            self._rows[id] = {"status": self.run.unfinished(id), **usage_cells(usage)}
            return
        self._rows[id], self.results[id], self._due[id], self._summary = self.run.row(result), result, None, None

    def _fill_columns(self) -> None:
        deadline = time.monotonic() + self._patience
        for id in list(self._due):
            if (result := self.results.get(id)) and result.outcome is not None:
                self._columns[id] = self.run.columns(id, result)
            del self._due[id]
            if time.monotonic() > deadline:
                break

    def _summarised(self) -> dict[str, str]:
        ended = [result for result in self.results.values() if result.outcome is not None]
        return self.run.domain.summary(ended) if self.run.domain and ended else {}
