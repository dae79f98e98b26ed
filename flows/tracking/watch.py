"""Keeping in touch with the Prefect server while cases run: is it there, and has anyone cancelled?"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any
from uuid import UUID

from prefect import get_client
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.runtime import flow_run
from prefect.states import Crashed

from switch_tasks.engine.player import Player

from ..case import CaseJob

SECONDS = 2.0
SILENCE = 20.0
"""A server that takes longer than this to answer counts as gone."""
CANCELLED = "The run was cancelled in Prefect."

_OPEN = [StateType.SCHEDULED, StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]
_CALLED_OFF = [StateType.CANCELLING, StateType.CANCELLED, StateType.CRASHED]


class Watch:
    def __init__(self, player: Player) -> None:
        self.flow_run_id = UUID(flow_run.id)
        self.tag = f"run-{player.run.info.id[:8]}"
        """On every flow run of one run folder."""
        self.down = asyncio.Event()
        self._gate = player.gate
        self._jobs: dict[UUID, CaseJob] = {}

    @asynccontextmanager
    async def kept(self) -> AsyncIterator[None]:
        polling = asyncio.create_task(self._poll())
        try:
            yield
        finally:
            polling.cancel()

    @contextmanager
    def watching(self, id: UUID, job: CaseJob) -> Iterator[None]:
        self._jobs[id] = job
        try:
            yield
        finally:
            del self._jobs[id]

    async def until_down(self, *any_of: asyncio.Future[Any], patience: float | None = None) -> None:
        """Wait for the first of these, but not for a server that has gone."""
        down = asyncio.create_task(self.down.wait())
        try:
            await asyncio.wait([down, *any_of], timeout=patience, return_when=asyncio.FIRST_COMPLETED)
        finally:
            down.cancel()

    async def close_abandoned(self, parent: UUID | None = None) -> None:
        """Mark as crashed what a killed process left open: all of this run folder, or below one flow run."""
        client, crashed = get_client(), "Its process was killed. The run was resumed from its folder."
        which: dict[str, Any] = {"parent_flow_run_id": {"any_": [parent]}} if parent else {}
        which |= {"tags": {"all_": [self.tag]}, "id": {"not_any_": [self.flow_run_id]}}
        while runs := await _in_state(_OPEN, **which):
            for run in runs:
                await client.set_flow_run_state(run.id, Crashed(message=crashed), force=True)
            tasks = TaskRunFilter.model_validate(
                {"flow_run_id": {"any_": [run.id for run in runs]}, "state": {"type": {"any_": _OPEN}}}
            )
            for task in await client.read_task_runs(task_run_filter=tasks):
                await client.set_task_run_state(task.id, Crashed(message=crashed), force=True)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(SECONDS)
            try:
                # A client of its own: the shared one queues behind the cases, and retries for a minute.
                async with asyncio.timeout(SILENCE), get_client(httpx_settings={"timeout": SILENCE}) as client:
                    runs = await _in_state(_CALLED_OFF, client, id={"any_": [self.flow_run_id, *self._jobs]})
            except Exception:
                self.down.set()
                continue
            self.down.clear()
            for run in runs:
                if run.id == self.flow_run_id:
                    self._gate.stop(CANCELLED)
                elif run.id in self._jobs:
                    self._jobs[run.id].cancelled = True


async def _in_state(types: list[StateType], client: Any = None, **filters: Any) -> list[FlowRun]:
    wanted = FlowRunFilter.model_validate({"state": {"type": {"any_": types}}, **filters})
    return list(await (client or get_client()).read_flow_runs(flow_run_filter=wanted))
