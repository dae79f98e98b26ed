"""Keeping in touch with the Prefect server while cases run: is it there, and has anyone cancelled or paused?"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager
from typing import Any
from uuid import UUID

from prefect import get_client, get_run_logger
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.context import TagsContext
from prefect.runtime import flow_run

from switch_tasks import Run
from switch_tasks.engine.gate import Gate
from switch_tasks.engine.player import Player
from switch_tasks.runs.leases import Lease

from ..endings import CANCELLED, GIVEN_UP, SUSPENDED, TERMINATED
from ..internals.client import is_suspended, sigterm_deferred, suspend
from .abandoned import HELD_STATE, TAG, flow_runs, signs_of_life
from .artifacts import if_possible, retrying

SECONDS = 1.0
SILENCE = 20.0
"""A server that takes longer than this to answer counts as gone."""
RENEW_SECONDS = 30.0


def run_tag(run: Run) -> str:
    """On every flow run of one run folder."""
    return f"run-{run.info.id[:8]}"


def stopping_on_sigterm(gate: Gate, *, pass_on: bool = True) -> AbstractContextManager[None]:
    """That is how a worker cancels a run. What was done is recorded first."""
    return sigterm_deferred(lambda cancelled: gate.stop(CANCELLED if cancelled else TERMINATED), pass_on=pass_on)


class Watch:
    """Over the current flow run, whose process holds `lease`."""

    def __init__(self, player: Player, lease: Lease) -> None:
        self.flow_run_id = UUID(flow_run.id)
        self.tag = run_tag(player.run)
        self.tags = sorted({*flow_run.tags, *TagsContext.get().current_tags, TAG, self.tag})
        self.down = asyncio.Event()
        self.on_cancel: dict[UUID, Callable[[], None]] = {}
        """For each open subflow."""
        self._player, self._gate, self._lease = player, player.gate, lease
        self._parent: UUID | None = None
        self._paused, self._renewed = False, 0.0

    @asynccontextmanager
    async def kept(self) -> AsyncIterator[None]:
        logger, report_too = get_run_logger(), self._gate.on_wait

        def log_wait(seconds: float) -> None:
            logger.warning("The model's service asks for a wait of %.0f seconds.", seconds)
            report_too(seconds)

        self._gate.on_wait = log_wait
        await if_possible(get_client().update_flow_run(self.flow_run_id, tags=self.tags))
        await if_possible(self._look())
        polling = asyncio.create_task(self._poll())
        try:
            yield
        finally:
            polling.cancel()
            self._gate.on_wait = report_too
        if not self.down.is_set():  # The flow may go on for long, and silence no longer means death.
            await if_possible(get_client().update_flow_run_labels(self.flow_run_id, {HELD_STATE: ""}))

    async def until_down(self, work: asyncio.Future[Any]) -> None:
        """Wait for work, but not for a server that has gone."""
        down = asyncio.create_task(self.down.wait())
        try:
            await asyncio.wait([down, work], return_when=asyncio.FIRST_COMPLETED)
        finally:
            down.cancel()

    async def _poll(self) -> None:
        with retrying(0):
            while True:
                await asyncio.sleep(SECONDS)
                try:
                    await asyncio.wait_for(self._look(), SILENCE)
                    self.down.clear()
                except Exception:
                    self.down.set()

    async def _look(self) -> None:
        client = get_client()
        own = await client.read_flow_run(self.flow_run_id)
        if own.parent_task_run_id and not self._parent:
            self._parent = (await client.read_task_run(own.parent_task_run_id)).flow_run_id
        self._obey(own, [await client.read_flow_run(self._parent)] if self._parent else [])
        await self._show_life(own)
        if self.on_cancel:
            for run in await flow_runs([StateType.CANCELLING, StateType.CANCELLED], id={"any_": list(self.on_cancel)}):
                if cancel := self.on_cancel.get(run.id):
                    cancel()

    def _obey(self, own: FlowRun, parents: list[FlowRun]) -> None:
        assert own.state
        types = {run.state_type for run in (own, *parents)}
        # The UI's Pause frees the worker, and its Resume schedules the run anew.
        if own.deployment_id and (own.state.state_details.pause_reschedule or own.state.is_scheduled()):
            suspend(own.state)
        if types & {StateType.CANCELLING, StateType.CANCELLED}:
            self._gate.stop(CANCELLED)
        elif is_suspended():
            self._gate.stop(SUSPENDED)
        elif own.state.is_final():
            self._gate.stop(GIVEN_UP)
        elif self._paused != (StateType.PAUSED in types):
            self._paused = not self._paused
            (self._gate.hold if self._paused else self._gate.release)()
            get_run_logger().info("Paused: no request starts until Resume." if self._paused else "Resumed.")

    async def _show_life(self, own: FlowRun) -> None:
        is_fresh = own.labels.get(HELD_STATE) == str(own.state_id) and time.time() - self._renewed < RENEW_SECONDS
        if is_fresh or own.state_type not in (StateType.RUNNING, StateType.PAUSED, StateType.CANCELLING):
            return
        if holder := await self._player.run.folder.call(self._lease.holder):
            await get_client().update_flow_run_labels(own.id, signs_of_life(own, holder))
            self._renewed = time.time()
