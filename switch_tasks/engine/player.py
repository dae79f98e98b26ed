"""Taking one case from its folder to its result, from wherever an earlier attempt left it."""

import asyncio
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..authoring.domain import Domain, awaited
from ..errors import InputError, Stopped, StorageError, SwitchTasksError, describe
from ..runs.folder import Run
from ..runs.journal import REQUESTS, Journal
from ..runs.leases import Lease
from ..runs.ledger import Ledger
from ..runs.log import Log
from ..runs.record import REPORT, RESULT, Result
from ..runs.rows import CaseRow
from ..runs.trace import TRACE, Header, Trace, TraceWriter
from ..toolkit.scratch import ScratchTable
from ..toolkit.threads import in_thread
from .cases import CaseRef, Fingerprint, load
from .gate import Gate
from .loop import Perform, play
from .reports import case_report
from .reuse import AnswerCache
from .reviews import Reviews
from .sending import Sender
from .step import Step


@dataclass(frozen=True)
class Played:
    result: Result
    report: str
    """Quotes documents only if the player was told that it may."""


@dataclass
class Player:
    """What the cases of a batch, or of one worker's share of it, have in common."""

    domain: Domain[Any, Any]
    run: Run
    gate: Gate
    max_steps: int | None = None
    evidence: bool = True
    rows: ScratchTable | None = None
    """The rows that this process read from datasets. Other processes find them in the run folder."""

    def __post_init__(self) -> None:
        self.cache = AnswerCache(self.gate.decider)
        self._ledger = Ledger(self.run.folder)
        self.gate.ledger = self._ledger.add
        self._reviews: Reviews | None = None
        self._recalling: asyncio.Future[None] | None = None

    def reviews(self) -> Reviews:
        self._reviews = self._reviews or Reviews(self.domain, self.run, map(Run, self.run.info.reuse))
        return self._reviews

    def input_of(self, case: CaseRef) -> Path | CaseRow:
        if not case.is_row:
            return case.folder
        stored = self.rows and self.rows.get(case.id if case.repeat == 1 else case.id.rpartition("~")[0])
        if row := CaseRow.model_validate_json(stored) if stored else self.run.case(case.id).case_row():
            return row
        raise InputError(f"{case.source} is not in the run folder. Run its dataset again.")

    def finished(self, result: Result | None) -> bool:
        """Whether there is nothing to gain from running this case again."""
        if result and result.ended == "step limit":
            return self.max_steps is not None and result.steps >= self.max_steps
        return result is not None and result.ended == "done"

    def cache_scope(self, case: CaseRef) -> str:
        """An alias can move, so its answers stay within their run."""
        return f"{case.repeat}" if self.domain.model.identity else f"{case.repeat}/{self.run.info.id}"

    async def play(self, case: CaseRef, perform: Perform = Step.ask) -> Played:
        """A failure is returned as a result. Only Stopped is raised, and leaves the case ready to go on."""
        lease = self.run.case_lease(case.id)
        self._recalling = self._recalling or asyncio.ensure_future(asyncio.to_thread(self._recall))
        await asyncio.shield(self._recalling)
        try:
            async with lease.held():
                return await _Attempt(self, case, lease).play(perform)
        except StorageError as error:
            raise self.gate.stop(str(error)) from None

    async def close(self) -> None:
        await asyncio.gather(self.gate.close(), self.domain.close())
        with suppress(StorageError):  # What it holds is then too high, never too low.
            await self._ledger.close()

    def _recall(self) -> None:
        """Take in what earlier work can pass on."""
        self.cache.recall_run(self.run)
        self.reviews()


class _Attempt:
    def __init__(self, player: Player, case: CaseRef, lease: Lease) -> None:
        self.player, self.domain, self.ref, self.lease = player, player.domain, case, lease
        self.record = player.run.case(case.id)
        self.folder = self.record.folder
        self.logs = {name: Log(self.folder, name, lease.check) for name in (TRACE, REQUESTS)}
        self.fingerprint = Fingerprint()
        self.row: CaseRow | None = None
        self.trace: TraceWriter | None = None
        self.journal: Journal | None = None
        self.started = time.perf_counter()

    async def play(self, perform: Perform) -> Played:
        try:
            case = await in_thread(self._load)
            if (earlier := await self.folder.call(self._clear)) is not None:
                return Played(earlier, case_report(earlier, self.domain))
            self.journal = await self.folder.call(Journal, self.logs[REQUESTS])
            self.trace = await self._trace(case)
            keys = await self.folder.call(self.player.cache.recall_case, self.player.run, self.ref.id, self.ref.repeat)
            sender = Sender(self.player.gate, self.journal, self.player.cache, keys)
            ended, state = await play(self.domain, case, self.trace, sender, perform, self.player.max_steps)
            outcome = self.domain.outcome(case, state)
            result = self._result(ended=ended, outcome=outcome)
            result.model_dump_json()  # An outcome that is not JSON fails its case here, and not the batch later.
            body = shared = self.domain.report(case, state, outcome, evidence=True)
            if not self.player.evidence:
                shared = self.domain.report(case, state, outcome, evidence=False)
        except Stopped:
            raise
        except Exception as error:
            await self.folder.call(self._supersede_if_changed)
            self.journal = self.journal or await self.folder.call(Journal, self.logs[REQUESTS])  # It holds spending.
            result = self._result(ended="failed", error=describe(error))
            body, shared = "" if isinstance(error, SwitchTasksError) else _traceback(error), ""
        await self.folder.call(self._save, result, case_report(result, self.domain, body))
        return Played(result, case_report(result, self.domain, shared, evidence=self.player.evidence))

    def _load(self) -> Any:
        try:
            if self.ref.problem and not self.ref.is_row:
                raise InputError(self.ref.problem)
            given = self.player.input_of(self.ref)
            self.row = given if isinstance(given, CaseRow) else None
            self.fingerprint = Fingerprint.of(given, self.domain)
            if isinstance(given, Path):
                self.domain.validate(given)
            elif given.error:
                raise InputError(given.error)
            return load(given, self.domain)
        except OSError as error:
            raise InputError(
                f"{error.filename or self.ref.source} cannot be read: {error.strerror or error}."
            ) from error

    def _clear(self) -> Result | None:
        """The result, if another process finished the case meanwhile. A stale or failed one makes way."""
        self._supersede_if_changed()
        if self.player.finished(result := self.record.result()):
            return result
        self.folder.remove(RESULT)
        return None

    def _supersede_if_changed(self) -> None:
        """A row is kept in its record, since a dataset may be edited or out of a worker's reach."""
        if self.fingerprint.changed_since(self.record.result() or self.record.header()):
            self.player.run.supersede(self.ref.id)
        if self.row:
            self.record.save_row(self.row)

    async def _trace(self, case: Any) -> TraceWriter:
        log, info = self.logs[TRACE], self.player.run.info
        if (trace := await self.folder.call(Trace.read, log, f"{self.folder.location}/{TRACE}")) is None:
            header = Header(
                case=self.ref.id,
                source=self.ref.source,
                files=self.fingerprint.files,
                programs=self.fingerprint.programs,
                domain=info.domain,
                definition_hash=info.definition_hash,
                model=self.domain.model,
                state=self.domain.dump(await awaited(self.domain.start(case))),
            )
            await log.append(header)
            trace = Trace(header, [])
        return TraceWriter(log, trace)

    def _result(self, **ending: Any) -> Result:
        if self.journal:
            ending |= {"usage": self.journal.usage, "model_versions": list(self.journal.versions)}
        if self.row:
            ending |= {"tags": self.row.tags, "missing": self.row.missing}
        return Result(
            case=self.ref.id,
            source=self.ref.source,
            repeat=self.ref.repeat,
            files=self.fingerprint.files,
            programs=self.fingerprint.programs,
            steps=self.trace.steps if self.trace else 0,
            seconds=round(time.perf_counter() - self.started, 3),
            **ending,
        )

    def _save(self, result: Result, report: str) -> None:
        self.lease.check()
        for log in self.logs.values():
            log.seal()
        self.player.reviews().apply(self.record, result)
        self.folder.write(REPORT, report.encode(errors="replace"))
        self.folder.write(RESULT, result.model_dump_json(indent=2).encode())


def _traceback(error: Exception) -> str:
    lines = "".join(traceback.format_exception(error)).splitlines()
    return "".join(f"    {line}\n" for line in lines)
