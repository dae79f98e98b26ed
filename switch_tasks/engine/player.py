"""Taking one case from its folder to its result, from wherever an earlier attempt left it."""

import asyncio
import time
import traceback
from dataclasses import dataclass
from typing import Any

from ..authoring.domain import Domain, awaited
from ..errors import InputError, Stopped, StorageError, SwitchTasksError, describe
from ..runs.folder import Run
from ..runs.journal import REQUESTS, Journal
from ..runs.leases import Lease
from ..runs.log import Log
from ..runs.record import REPORT, RESULT, Result
from ..runs.trace import TRACE, Header, Trace, TraceWriter
from ..toolkit.files import fingerprints
from .finding import CaseRef
from .gate import Gate
from .loop import Perform, play
from .reports import case_report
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

    def fingerprint(self, case: CaseRef) -> dict[str, str]:
        return fingerprints(self.domain.inputs(case.folder), case.folder)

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
        try:
            async with lease.held():
                return await _Attempt(self, case, lease).play(perform)
        except StorageError as error:
            raise self.gate.stop(str(error)) from None

    async def close(self) -> None:
        await asyncio.gather(self.gate.close(), self.domain.close())


class _Attempt:
    def __init__(self, player: Player, case: CaseRef, lease: Lease) -> None:
        self.player, self.domain, self.ref, self.lease = player, player.domain, case, lease
        self.record = player.run.case(case.id)
        self.folder = self.record.folder
        self.logs = {name: Log(self.folder, name, lease.check) for name in (TRACE, REQUESTS)}
        self.files: dict[str, str] = {}
        self.trace: TraceWriter | None = None
        self.journal: Journal | None = None
        self.started = time.perf_counter()

    async def play(self, perform: Perform) -> Played:
        try:
            case = await asyncio.to_thread(self._load)
            if (earlier := await self.folder.call(self._clear)) is not None:
                return Played(earlier, case_report(earlier, self.domain))
            self.journal = await self.folder.call(Journal, self.logs[REQUESTS])
            self.trace = await self._trace(case)
            ended, state = await play(
                self.domain, case, self.trace, self.journal, self.player.gate, perform, self.player.max_steps
            )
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
            result = self._result(ended="failed", error=describe(error))
            body, shared = "" if isinstance(error, SwitchTasksError) else _traceback(error), ""
        await self.folder.call(self._save, result, case_report(result, self.domain, body))
        return Played(result, case_report(result, self.domain, shared, evidence=self.player.evidence))

    def _load(self) -> Any:
        try:
            self.files = self.player.fingerprint(self.ref)
            self.domain.validate(self.ref.folder)
            return self.domain.load(self.ref.folder)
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
        # Files that could not be read have no hashes, and may well be the same.
        if self.files and (origin := self.record.origin()) and origin[1] not in ({}, self.files):
            self.player.run.supersede(self.ref.id)

    async def _trace(self, case: Any) -> TraceWriter:
        log, info = self.logs[TRACE], self.player.run.info
        if (trace := await self.folder.call(Trace.read, log, f"{self.folder.location}/{TRACE}")) is None:
            header = Header(
                case=self.ref.id,
                source=self.ref.source,
                files=self.files,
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
        return Result(
            case=self.ref.id,
            source=self.ref.source,
            repeat=self.ref.repeat,
            files=self.files,
            steps=self.trace.steps if self.trace else 0,
            seconds=round(time.perf_counter() - self.started, 3),
            **ending,
        )

    def _save(self, result: Result, report: str) -> None:
        self.lease.check()
        for log in self.logs.values():
            log.seal()
        self.folder.write(REPORT, report.encode(errors="replace"))
        self.folder.write(RESULT, result.model_dump_json(indent=2).encode())


def _traceback(error: Exception) -> str:
    lines = "".join(traceback.format_exception(error)).splitlines()
    return "".join(f"    {line}\n" for line in lines)
