"""A worker's share of a batch: one process and one model load for many cases."""

import asyncio
import time
from typing import Any

from prefect import State, flow
from prefect.runtime import flow_run
from prefect.states import Completed, Failed

from switch_tasks import InputError, Run
from switch_tasks.engine.batch import play_all
from switch_tasks.engine.cases import CaseRef
from switch_tasks.engine.gate import Pace
from switch_tasks.engine.player import Player
from switch_tasks.runs.storage import Folder
from switch_tasks.toolkit.numbers import counted

from .case import case_flow
from .endings import CANNOT_START, guarded, stopped_state
from .opening import joined, step_cache
from .settings import Settings
from .tracking.abandoned import close_subflows
from .tracking.subflows import Subflows
from .tracking.watch import Watch, stopping_on_sigterm

UNFIT, HALTED, SPENT = "Unfit", "Stopped", "Spent"
"""The names of a shard's final state: it could not start, the whole batch must stop, or its share of money is gone."""
_REASON = "stopped"


class SharedPace(Pace):
    """A pause that a service asks of one worker reaches the others through the run folder."""

    def __init__(self, per_minute: float | None, folder: Folder) -> None:
        super().__init__(per_minute)
        self._folder, self._looked = folder, 0.0

    async def pause(self, seconds: float) -> None:
        await self._look()
        if time.time() + seconds > self.paused_until:
            await super().pause(seconds)
            await self._folder.call(self._folder.write, "pause", str(self.paused_until).encode())

    async def turn(self) -> None:
        if time.time() - self._looked > (0.25 if self._folder.remote else 0):
            await self._look()
        await super().turn()

    async def _look(self) -> None:
        self._looked = time.time()
        shared = await self._folder.call(self._folder.read, "pause")
        self.paused_until = max(float(shared or 0), self.paused_until)


@flow(name="shard", persist_result=False, on_crashed=[close_subflows])
async def shard_flow(out: str, cases: list[CaseRef], model: str, settings: Settings) -> State[Any]:
    """Some of a batch's cases, on one worker. The batch starts it, with a share of its limits."""
    return await guarded(_run_shard(Run(out), cases, model, settings), settings)


async def _run_shard(run: Run, cases: list[CaseRef], model: str, settings: Settings) -> State[Any]:
    try:
        async with joined(run, model, settings) as player:
            with stopping_on_sigterm(player.gate):
                await _play(player, cases, model, settings)
    except InputError as error:
        return Failed(name=UNFIT, message=f"{CANNOT_START} {error}")
    if player.gate.out_of_money:
        return Completed(name=SPENT, message="This shard has spent its share of the cost limit.")
    if not player.gate.stop_reason:
        return Completed(message=f"Ran {counted(len(cases), 'case')}.")
    if not (ending := stopped_state(player)).is_failed():
        return ending
    await run.folder.call(_notes(run).write, _REASON, player.gate.stop_reason.encode(errors="replace"))
    return Failed(name=HALTED, message=ending.message)


async def _play(player: Player, cases: list[CaseRef], model: str, settings: Settings) -> None:
    gate, lease = player.gate, player.run.worker_lease(flow_run.id)
    gate.pace = SharedPace(settings.requests_per_minute, _notes(player.run))
    watch, subflows = Watch(player, lease), Subflows(case_flow, player, model, settings, await step_cache())
    async with lease.held(), watch.kept():
        gate.open()
        playing = asyncio.create_task(play_all(cases, subflows.play, gate))
        try:
            await subflows.record(watch, playing)
            await playing
        finally:
            playing.cancel()


def reason_for_halt(run: Run) -> str:
    """It comes through the run folder, since the server may not be told a service's words."""
    return (_notes(run).read(_REASON) or b"A worker stopped.").decode()


def _notes(run: Run) -> Folder:
    return run.folder / "leases"
