"""A batch: the cases to run, the folder that they run into, and how many run at once."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from ..authoring.domain import Domain
from ..authoring.registry import DomainType, find_domain, installed_domains, run_info
from ..deciders.base import Decider
from ..errors import InputError, LeaseError, Stopped
from ..runs.folder import Run, RunInfo, Totals
from ..runs.record import REPORT, RESULT, Result
from .finding import CaseRef, find_cases
from .gate import GRACE, Gate, Pace
from .player import Player
from .reports import batch_report

CONCURRENCY = 16
WhichDomain = Domain[Any, Any] | DomainType | str | Sequence[DomainType] | None
"""A domain, its class or its name; or those to tell it among, by default all that are installed."""


class Batch:
    """Making one checks the call and touches nothing. `opened()` claims the folder and works out what is left to do."""

    def __init__(
        self,
        paths: Sequence[str | os.PathLike[str]],
        out: str | os.PathLike[str],
        decider: Decider,
        domain: WhichDomain = None,
        *,
        options: dict[str, Any] | None = None,
        concurrency: int = CONCURRENCY,
        requests_per_minute: float | None = None,
        repeats: int = 1,
        max_steps: int | None = None,
        max_cost: float | None = None,
    ) -> None:
        if not paths or concurrency < 1 or repeats < 1:
            raise InputError("A batch needs at least one path, and a concurrency and repeats of at least 1.")
        if max_cost is not None and decider.model.limits.price is None:
            raise InputError(f"--max-cost needs the price of {decider.model.id}. Give it with --limit price=DOLLARS.")
        kind, self.cases = find_cases([str(path) for path in paths], _candidates(domain), repeats)
        self.domain = (domain if isinstance(domain, Domain) else kind(**options or {})).for_model(decider.model)
        self.run = Run(out)
        self.gate = Gate(decider, concurrency, max_cost)
        self.gate.pace = Pace(requests_per_minute)
        self.player = Player(self.domain, self.run, self.gate, kind.max_steps if max_steps is None else max_steps)
        self.pending: list[CaseRef] = []
        self.problems: dict[str, str] = {}
        """Why a pending case cannot run, by id."""
        self.on_result: Callable[[Result], None] = lambda result: None
        self.info()

    @property
    def runnable(self) -> int:
        """How many pending cases may need the model."""
        return len(self.pending) - len(self.problems)

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        lease = self.run.batch_lease()
        if holder := await self.run.folder.call(lease.holder):
            raise InputError(
                f"Another batch (process {holder.pid} on {holder.host.partition('/')[0]}) is running in "
                f"{self.run.location}. Wait for it, stop it, or use another --out."
            )
        async with lease.held():
            await asyncio.to_thread(self._prepare)
            try:
                yield
            finally:
                await self.player.close()
                with suppress(Stopped):  # A full disk has been reported already.
                    await self.run.folder.call(self._save_totals)

    async def play(self, play_one: Callable[[CaseRef], Awaitable[object]] | None = None) -> None:
        """Run the pending cases in this process."""
        if self.runnable:
            self.gate.open()

        async def reported(case: CaseRef) -> None:
            await (play_one or self.player.play)(case)
            if result := await self.run.folder.call(self.run.case(case.id).result):
                self.on_result(result)

        await play_all(self.pending, reported, self.gate)

    async def complete(self) -> Run:
        """Open the folder and run what is left, with no Prefect. Raises Stopped if the batch had to end early."""
        async with self.opened():
            await self.play()
        self.gate.check()
        return self.run

    def results(self) -> Iterable[Result | None]:
        """One for each of this batch's cases, read from the run folder; None where there is none."""
        return (self.run.case(case.id).result() for case in self.cases)

    def info(self) -> RunInfo:
        """What run.json should say, if the folder may be used at all."""
        info, run = run_info(self.domain), Run(self.run.location)
        if inside := next((case for case in self.cases if f"{run.location}/".startswith(f"{case.source}/")), None):
            raise InputError(f"{run.location} is inside the case {inside.source}. Choose an --out beside the cases.")
        if not run.exists():
            if os.path.isfile(run.location) or "cases" in run.folder.names():
                raise InputError(f"{run.location} exists and is not a run folder. Choose a new --out.")
            return info
        if difference := run.info.difference(info):
            raise InputError(f"{run.location} holds a run with {difference}. Use another --out.")
        return run.info.model_copy(update={"domain": info.domain, "model": info.model})

    def _prepare(self) -> None:
        info = self.info()
        ids = list(dict.fromkeys([*info.cases, *(case.id for case in self.cases)]))
        self.run.save(info.model_copy(update={"cases": ids, "stopped": None}))
        self.pending = [case for case in self.cases if not self._is_finished(case)]
        for case in self.pending:
            try:
                self.domain.validate(case.folder)
            except (InputError, OSError) as error:
                self.problems[case.id] = str(error)
        if self.gate.max_cost is not None:
            self.gate.spent_elsewhere = self.run.usage().cost or 0

    def _is_finished(self, case: CaseRef) -> bool:
        """A stale or failed result is cleared now, so that a batch that stops early does not leave it standing."""
        record = self.run.case(case.id)
        try:
            if (origin := record.origin()) is None:
                return False
            if origin[1] != self.player.fingerprint(case) and origin[1]:
                if not self.run.case_lease(case.id).holder():
                    self.run.supersede(case.id)
                return False
        except (InputError, OSError):
            return False  # The case fails with this error when it is played.
        if not self.player.finished(result := record.result()):
            record.folder.remove(RESULT)
            return False
        if result and result.source != case.source:
            record.folder.write(RESULT, result.model_copy(update={"source": case.source}).model_dump_json().encode())
        return True

    def _save_totals(self) -> None:
        totals = Totals.of(case.result() for case in self.run.cases())
        update = {"totals": totals, "cost": self.run.usage().cost, "stopped": self.gate.stop_reason}
        self.run.save(self.run.info.model_copy(update=update))
        self.run.folder.write(REPORT, batch_report(self.run, self.domain).encode(errors="replace"))


async def play_all(cases: Iterable[CaseRef], play_one: Callable[[CaseRef], Awaitable[object]], gate: Gate) -> None:
    """More cases are open than requests may fly, so that a case's own work never leaves the model idle."""
    queue = iter(cases)

    async def lane() -> None:
        for case in queue:
            while not gate.stop_reason:
                try:
                    await play_one(case)
                    break
                except LeaseError:
                    await asyncio.sleep(1)  # Its holder will finish it, or lose it.
                except Stopped as stop:
                    if not gate.stop_reason:
                        gate.stop(str(stop))

    lanes = [asyncio.create_task(lane()) for _ in range(2 * gate.concurrency)]
    everything: asyncio.Future[Any] = asyncio.gather(*lanes)
    stopped = asyncio.create_task(gate.stopped())
    try:
        await asyncio.wait([everything, stopped], return_when=asyncio.FIRST_COMPLETED)
        await asyncio.wait([everything], timeout=GRACE)
        if everything.done():
            everything.result()
    finally:
        for task in (stopped, *lanes):
            task.cancel()
        await asyncio.gather(everything, *lanes, return_exceptions=True)


def _candidates(domain: WhichDomain) -> Sequence[DomainType]:
    if isinstance(domain, str):
        return [find_domain(domain)]
    if isinstance(domain, Domain | type):
        return [type(domain) if isinstance(domain, Domain) else domain]
    return domain or installed_domains()
