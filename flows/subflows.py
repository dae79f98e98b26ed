"""Playing cases as subflows of the current flow, so that Prefect's troubles never become a case's."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from uuid import UUID, uuid4

from prefect import Task, get_client
from prefect.client.schemas.objects import FlowRun
from prefect.exceptions import Abort
from prefect.flow_engine import run_flow_async
from prefect.states import Pending

from switch_tasks.cases import CaseRef
from switch_tasks.player import Player

from .case import CaseJob, case_flow, current_job
from .server.tuning import settle_memory
from .watch import Watch

OPENING_AT_ONCE = 4
"""More would only share the server's time, and delay the first request."""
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
        current_job.set(job)
        with suppress(Exception, Abort):
            async with self._room:
                async with self._opening:
                    if job.taken or self._player.gate.stop_reason:
                        return
                    flow_run = await self._create(job.case)
                with self._watch.watching(flow_run.id, job):
                    await run_flow_async(case_flow, flow_run, flow_run.parameters, return_type="state")

    async def _create(self, case: CaseRef) -> FlowRun:
        return await get_client().create_flow_run(
            case_flow,
            name=case.id,
            parameters={"case": case.id, "folder": case.source},
            tags=[self._watch.tag],
            parent_task_run_id=await tracking_task(self._watch.flow_run_id, case.id),
            state=Pending(),
        )
