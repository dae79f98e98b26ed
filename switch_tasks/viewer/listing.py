"""What the screens above the case need of each case, kept up to date by reading only what may have changed.

It is kept on disk, as far as possible in the form in which the page takes it, so a large run needs little memory.
"""

import pickle
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple, cast

from ..analysis.digests import Digest, candidate_of, digest
from ..deciders.base import Usage
from ..errors import InputError
from ..runs.record import CaseRecord
from ..toolkit.scratch import ScratchTable
from .trees import encoded
from .verdicts import Verdict, verdicts
from .viewed_run import ViewedRun, usage_cells

AT_ONCE = 64
FIRST_PATIENCE, PATIENCE = 0.1, 0.7
"""The seconds that an answer spends on reading cases. The page asks again for the rest."""
SUMMARY_SHARE = 0.03
"""The share of the time that may go to summing a changing run up again, which reads all of it."""


class Listed(NamedTuple):
    row: dict[str, Any]
    digest: Digest
    source: str = ""
    """Empty until it has ended."""
    verdicts: Sequence[Verdict] = ()
    faults: Sequence[str] = ()


class Listing:
    def __init__(self, run: ViewedRun) -> None:
        self.run = run
        self.stamps: dict[str, int] = {}
        """For each case that has been read. Another one whenever the case changes."""
        self.faults: dict[str, Sequence[str]] = {}
        self.live = False
        self.version = ""
        """Another one whenever anything here changes."""
        self.due = deque[str]()
        """The cases that were not read since a batch last started or ended."""
        self.summary: Mapping[str, str] = {}
        self._rows, self._verdicts, self._digests, self._sources = (ScratchTable() for _ in range(4))
        self._open: set[str] = set()
        self._batch: object = None
        self._turn = 0
        self._summed_up, self._rests_until = "", 0.0

    def refresh(self, *, whole: bool = False) -> None:
        """Unless `whole`, some cases may still be due afterwards."""
        holder, info = self.run.folder.batch_lease().holder(), self.run.reread()
        if (batch := (holder.token, info.cases) if holder else info) != self._batch:
            self._batch, self.live, self.due, self._rests_until = batch, holder is not None, deque(info.cases), 0
            self.stamps = {id: self.stamps[id] for id in info.cases if id in self.stamps}
            self.faults = {id: faults for id, faults in self.faults.items() if id in self.stamps}
            self._note_change()
        elif not self.due:
            self._look_for_changes()
        deadline = time.monotonic() + (PATIENCE if self.stamps else FIRST_PATIENCE)
        while self.due:
            self.read([self.due.popleft() for _ in range(min(AT_ONCE, len(self.due)))])
            self._note_change()
            if not whole and time.monotonic() >= deadline:
                break

    def sum_up(self) -> None:
        """The domain's summary, once all cases are read. It would blend candidates, so they have none."""
        started, is_blend = time.monotonic(), len(self.run.info.candidates) > 1
        if is_blend or self.due or self._summed_up == self.version or started < self._rests_until:
            return
        results = self.each(lambda id: self.run.read(id).counted, self.run.info.cases)
        summary = self.run.summary(result for result in results if result and result.outcome is not None)
        if summary != self.summary:
            self.summary = summary
            self._note_change()
        self._summed_up, self._rests_until = self.version, started + (time.monotonic() - started) / SUMMARY_SHARE

    def read(self, ids: list[str]) -> None:
        for id, listed in zip(ids, self.each(self._listed, ids), strict=True):
            whose = self._whose(id)
            if (stamp := hash(encoded([whose, listed]))) != self.stamps.get(id):
                self._keep(id, whose, listed)
                self.stamps[id] = stamp
                self._note_change()

    def row(self, id: str) -> bytes:
        return self._rows.get(id) or b""

    def verdicts(self, id: str) -> bytes:
        return self._verdicts.get(id) or b""

    def source(self, id: str) -> str:
        return (self._sources.get(id) or b"").decode()

    def digest(self, id: str) -> Digest:
        return cast(Digest, pickle.loads(self._digests.get(id) or b""))

    def _keep(self, id: str, whose: dict[str, Any], listed: Listed) -> None:
        self._rows[id] = encoded(whose | listed.row)
        self._verdicts[id] = encoded(whose | {"tags": listed.digest.tags, "verdicts": listed.verdicts})
        self._digests[id], self._sources[id] = pickle.dumps(listed.digest), listed.source.encode()
        (self._open.discard if listed.digest.finished else self._open.add)(id)
        self.faults.pop(id, None)
        if listed.faults:
            self.faults[id] = listed.faults

    def _whose(self, id: str) -> dict[str, Any]:
        run = self.run.folder
        return {
            "id": id,
            "candidate": candidate_of(run, id) if run.info.candidates else None,
            "task": run.entry(id).task,
        }

    def each[T](self, function: Callable[[str], T], ids: Sequence[str]) -> Iterator[T]:
        """An object store is slow to answer one read, but answers many at once."""
        if not self.run.folder.folder.remote:
            yield from map(function, ids)
            return
        with ThreadPoolExecutor(32) as pool:
            yield from pool.map(function, ids)

    def _look_for_changes(self) -> None:
        """A batch's open cases are read each time. The rest take turns, as labels and corrections may be edited."""
        ids = self.run.info.cases
        begun = set((self.run.folder.folder / "cases").names()) if self.live else set()
        self._turn = self._turn + AT_ONCE if self._turn + AT_ONCE < len(ids) else 0
        open = [id for id in ids if id in begun and id in self._open]
        self.read(list(dict.fromkeys(open + ids[self._turn : self._turn + AT_ONCE])))

    def _listed(self, id: str) -> Listed:
        run, domain = self.run, self.run.domain
        case = run.read(id)
        record = case.record
        if case.result is None or case.counted is None:
            return Listed(self._unfinished(record), Digest(id, "unfinished"))
        result, outcome = case.result, case.result.outcome
        digested = run.attempt(lambda: digest(domain, record, case.counted)) if domain else None
        row, digested = run.row(case.counted), digested or Digest(id, result.ended)
        if outcome is None:
            return Listed(row, digested, result.source)
        labels = run.attempt(lambda: run.part.labels(record, outcome)) or {}
        listed = verdicts(digested.items, run.reviewable(result), case.corrections, labels)
        columns = run.attempt(lambda: dict(run.part.columns(record, result))) or {}
        return Listed(row | {"columns": columns | _disagreements(listed)}, digested, result.source, listed, case.faults)

    def _unfinished(self, record: CaseRecord) -> dict[str, Any]:
        if not record.folder.names():
            return {"status": "waiting" if self.live else "not started"}
        usage = Usage()
        with suppress(InputError, ValueError):  # The case's own screen says that its log is damaged.
            usage = record.usage()
        return {"status": self.run.unfinished(record.id), **usage_cells(usage)}

    def _note_change(self) -> None:
        self.version = uuid.uuid4().hex


def _disagreements(listed: Sequence[Verdict]) -> dict[str, int]:
    labelled = [(each.answer, each.said or each.label) for each in listed if each.said or each.label]
    return {"Disagreements": sum(answer not in (None, label) for answer, label in labelled)} if labelled else {}
