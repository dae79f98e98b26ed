"""Playing cases as subflows of the current flow, so that Prefect's troubles never become a case's."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from uuid import UUID, uuid4

from prefect import State, Task, get_client
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext
from prefect.results import get_result_store
from prefect.states import Crashed, Pending, Running

from switch_tasks.engine.cases import CaseRef
from switch_tasks.engine.player import Player

from ..case import CaseJob, case_flow
from ..server.tuning import settle_memory
from .artifacts import publish_markdown
from .watch import Watch

OPENING_AT_ONCE, CLOSING_AT_ONCE = 4, 1
"""More would only share the server's time. The model waits for cases that open, so those get most of it."""
BACKLOG = 200
"""How many ended cases Prefect may be behind before new ones wait."""

_tracker: Task[..., Any] = Task(case_flow.fn, name="case")


async def tracking_task(parent: UUID, name: str) -> UUID:
    """What makes a flow run a subflow. Prefect's own is matched by call order, which mixes up cases on a retry."""
    run = await get_client().create_task_run(_tracker, parent, str(uuid4()), name=name, state=Pending())
    return run.id


class Subflows:
    def __init__(self, player: Player, watch: Watch) -> None:
        self._player, self._watch = player, watch
        self._opening = asyncio.Semaphore(OPENING_AT_ONCE)
        self._closing = asyncio.Semaphore(CLOSING_AT_ONCE)
        self._room = asyncio.Semaphore(2 * player.gate.concurrency + BACKLOG)
        self._running: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def recording(self) -> AsyncIterator[None]:
        """On the way out, waits for the server to take the last cases' reports and states."""
        settle_memory()
        # A line saying that each step finished costs a fifth of the step, and its task run says so already.
        logging.getLogger("prefect.task_runs").setLevel(logging.WARNING)
        try:
            yield
        finally:
            for task in list(self._running):
                await self._watch.until_down(task, patience=5 if self._player.gate.stop_reason else None)
                task.cancel()

    async def play(self, case: CaseRef) -> None:
        """Returns when the case has ended; its flow run is closed in the background."""
        job = CaseJob(self._player, case)
        for _ in range(2):
            if not job.taken and not self._watch.down.is_set():
                await self._try_subflow(job)
        if not job.ended.done():
            job.taken = True
            await self._player.play(case)
        elif (stop := job.ended.result()) and not job.cancelled:
            raise stop

    async def _try_subflow(self, job: CaseJob) -> None:
        subflow = asyncio.create_task(self._run(job))
        self._running.add(subflow)
        subflow.add_done_callback(self._running.discard)
        try:
            await self._watch.until_down(subflow, job.ended)
            if job.taken:
                either: list[asyncio.Future[Any]] = [subflow, job.ended]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            subflow.cancel()
            raise

    async def _run(self, job: CaseJob) -> None:
        """In place of Prefect's engine, which would call the server ten times a case, five of them before it starts."""
        with suppress(Exception):
            async with self._room:
                async with self._opening:
                    if job.taken or self._player.gate.stop_reason:
                        return
                    run = await self._create(job.case)
                with self._watch.watching(run.id, job), self._context(run):
                    ending: State[Any] = Crashed(message="Cut short. Running the batch again goes on from here.")
                    try:
                        ending = await case_flow.fn(job)
                    finally:
                        await self._close(run, job, ending)

    async def _create(self, case: CaseRef) -> FlowRun:
        return await get_client().create_flow_run(
            case_flow,
            name=case.id,
            parameters={"case": case.id, "folder": case.source},
            tags=[self._watch.tag],
            parent_task_run_id=await tracking_task(self._watch.flow_run_id, case.id),
            state=Running(),
        )

    def _context(self, run: FlowRun) -> FlowRunContext:
        return FlowRunContext(
            flow=case_flow,
            flow_run=run,
            parameters=run.parameters,
            client=get_client(),
            task_runner=case_flow.task_runner,
            result_store=get_result_store(),
            persist_result=False,
        )

    async def _close(self, run: FlowRun, job: CaseJob, ending: State[Any]) -> None:
        async with self._closing:
            if job.report:
                await publish_markdown("case", job.case.id, job.report)
            await get_client().set_flow_run_state(run.id, ending)
