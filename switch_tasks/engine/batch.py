"""A batch: the cases to run, the folder that they run into, and how many run at once."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from ..analysis.report_sections import report_markdown
from ..analysis.reporting import Report, report
from ..authoring.domain import Domain
from ..authoring.registry import DomainType, find_domain, installed_domains
from ..deciders.base import Decider
from ..errors import INTERRUPTED, InputError, LeaseError, Stopped, describe
from ..runs.folder import Run, RunInfo, Totals
from ..runs.locations import Location
from ..runs.record import REPORT, Result
from ..runs.rows import CaseRow
from .cases import CaseRef
from .finding import Found
from .gate import GRACE, Gate, Pace
from .player import Player
from .reports import CaseTable
from .resuming import Resumption

CONCURRENCY = 16
WhichDomain = Domain[Any, Any] | DomainType | str | Sequence[DomainType] | None
"""A domain, its class or its name; or those to tell it among, by default all that are installed."""


class Batch:
    """Making one checks the call and touches nothing. `opened()` claims the folder and works out what is left to do."""

    def __init__(
        self,
        paths: Sequence[Location],
        out: Location,
        decider: Decider,
        domain: WhichDomain = None,
        *,
        options: dict[str, Any] | None = None,
        concurrency: int = CONCURRENCY,
        requests_per_minute: float | None = None,
        repeats: int = 1,
        max_steps: int | None = None,
        max_cost: float | None = None,
        reuse: Sequence[Location] | Location = (),
    ) -> None:
        if not paths or concurrency < 1 or repeats < 1:
            raise InputError("A batch needs at least one path, and a concurrency and repeats of at least 1.")
        self.gate = new_gate(decider, concurrency, requests_per_minute, max_cost)
        given = domain.options.model_dump() if isinstance(domain, Domain) else options or {}
        self._found = found = Found([str(path) for path in paths], _domains(domain), given)
        self.domain = (domain if isinstance(domain, Domain) else found.domain(**given)).for_model(decider.model)
        found.read_datasets(self.domain)
        self.cases = found.cases(repeats)
        self.notices = found.notices
        """What a user should know, such as the folders that were skipped."""
        self.reuse = [Run(each) for each in ([reuse] if isinstance(reuse, str | os.PathLike) else reuse)]
        for run in self.reuse:
            if not run.info.model.answers_like(decider.model):
                self.notices.append(f"{run.location} had another model, or version of it: no answer can be reused.")
        self.run = Run(out)
        steps = self.domain.max_steps if max_steps is None else max_steps
        self.player = Player(self.domain, self.run, self.gate, steps, rows=found.rows)
        self.pending = self.cases.only([])
        self.problems: dict[str, str] = {}
        """Why a pending case cannot run, by id."""
        self._saved: Report | None = None
        self.on_result: Callable[[Result], None] = lambda result: None
        self.info()

    @property
    def runnable(self) -> int:
        """How many pending cases may need the model."""
        return len(self.pending) - len(self.problems)

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        await self.run.folder.call(self.run.folder.make_private)
        lease = self.run.batch_lease()
        if holder := await self.run.folder.call(lease.holder):
            raise InputError(
                f"Another batch (process {holder.pid} on {holder.host.partition('/')[0]}) is running in "
                f"{self.run.location}. Wait for it, stop it, or use another --out."
            )
        async with lease.held():
            await asyncio.to_thread(self._prepare)
            left: str | None = None
            try:
                yield
            except BaseException as error:
                left = describe(error) if isinstance(error, Exception) else INTERRUPTED
                raise
            finally:
                await self.player.close()
                with suppress(Stopped):  # A full disk has been reported already.
                    stopped = self.gate.stop_reason or left
                    self._saved = await self.run.folder.call(save_totals, self.run, self.domain, stopped)

    async def publish(self) -> None:
        """Put the pending rows of datasets into the run folder, where other processes find them."""

        def write() -> None:
            for case in self.pending:
                if case.is_row and isinstance(row := self.player.input_of(case), CaseRow):
                    self.run.case(case.id).save_row(row)

        await asyncio.to_thread(write)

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
        return (self.run.case(id).result() for id in self.cases.ids)

    def report(self) -> Report:
        """On this batch's cases."""
        if self._saved and self.cases.ids == self.run.info.cases:
            return self._saved
        return report(self.run, self.domain, self.cases.ids)

    def info(self) -> RunInfo:
        """What run.json should say, if the folder may be used at all."""
        return self._resumption().info()

    def _resumption(self) -> Resumption:
        return Resumption(self.player, self._found, self.cases, self.reuse)

    def _prepare(self) -> None:
        self.pending, self._saved = self._resumption().claim(), None
        for case in self.pending:
            if problem := case.problem or self._problem(case):
                self.problems[case.id] = problem
        if self.gate.max_cost is not None:
            self.gate.spent_elsewhere = self.run.usage().cost or 0

    def _problem(self, case: CaseRef) -> str | None:
        try:
            if not case.is_row:
                self.domain.validate(case.folder)
        except (InputError, OSError) as error:
            return str(error)
        return None


def new_gate(decider: Decider, concurrency: int, requests_per_minute: float | None, max_cost: float | None) -> Gate:
    if max_cost is not None and decider.model.limits.price is None:
        raise InputError(f"--max-cost needs the price of {decider.model.id}. Give it with --limit price=DOLLARS.")
    gate = Gate(decider, concurrency, max_cost)
    gate.pace = Pace(requests_per_minute)
    return gate


def cases_at_once(gate: Gate) -> int:
    """More cases are open than requests may fly, so that a case's own work never leaves the model idle."""
    return gate.decider.cases_at_once or 2 * gate.concurrency


def save_totals(run: Run, domain: Domain[Any, Any], stopped: str | None = None) -> Report:
    """Bring run.json and report.md up to date with the cases' records."""
    table = CaseTable(domain)
    totals = Totals.of(table.add(domain.reviewed(run.case(id))) for id in run.info.cases)
    usage = run.usage(of_cases=None if totals.unfinished else totals.usage)
    run.save(run.info.model_copy(update={"totals": totals, "cost": usage.cost, "stopped": stopped}))
    made = report(run, domain)
    run.folder.write(REPORT, f"{report_markdown(made)}\n## Cases\n\n".encode(errors="replace") + table.markdown)
    return made


async def play_all(cases: Iterable[CaseRef], play_one: Callable[[CaseRef], Awaitable[object]], gate: Gate) -> None:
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

    lanes = [asyncio.create_task(lane()) for _ in range(cases_at_once(gate))]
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


def _domains(domain: WhichDomain) -> Sequence[DomainType]:
    if isinstance(domain, str):
        return [find_domain(domain)]
    if isinstance(domain, Domain | type):
        return [type(domain) if isinstance(domain, Domain) else domain]
    return domain or installed_domains()
