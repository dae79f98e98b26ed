"""A worker's share of a batch: one process and one model load for many cases."""

import time
from typing import Any

from prefect import State, flow
from prefect.states import Cancelled, Completed, Failed

from switch_tasks import InputError, Run
from switch_tasks.authoring.registry import build_domain, run_info
from switch_tasks.engine.batch import play_all
from switch_tasks.engine.cases import CaseRef
from switch_tasks.engine.gate import Gate, Pace
from switch_tasks.engine.player import Player
from switch_tasks.runs.storage import Folder
from switch_tasks.toolkit.numbers import counted

from .settings import Settings
from .tracking.subflows import Subflows
from .tracking.watch import CANCELLED, Watch

STOPPED, SPENT = "Stopped", "Spent"
"""The names of a shard's final state when the whole batch must stop, and when its share of the money is gone."""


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


@flow(name="shard", persist_result=False)
async def shard_flow(out: str, cases: list[CaseRef], model: str, settings: Settings) -> State[Any]:
    """Some of a batch's cases, on one worker. The batch starts it, with a share of its limits."""
    try:
        player = await _player(Run(out), model, settings)
    except InputError as error:
        return Failed(name=STOPPED, message=f"A worker could not start. {error}")
    gate, watch = player.gate, Watch(player)
    subflows = Subflows(player, watch)
    try:
        async with player.run.worker_lease(str(watch.flow_run_id)).held(), watch.kept(), subflows.recording():
            gate.open()
            await play_all(cases, subflows.play, gate)
    finally:
        await player.close()
    if gate.stop_reason == CANCELLED:
        return Cancelled(message=CANCELLED)
    if gate.out_of_money:
        return Completed(name=SPENT, message="This shard has spent its share of the cost limit.")
    if gate.stop_reason:
        return Failed(name=STOPPED, message=gate.stop_reason)
    return Completed(message=f"Ran {counted(len(cases), 'case')}.")


async def _player(run: Run, model: str, settings: Settings) -> Player:
    decider = settings.decider(model, await settings.key())
    domain = build_domain(run.info.domain, decider.model)
    if difference := run.info.difference(run_info(domain)):
        raise InputError(f"The run has {difference}. Give the workers the same files and versions as the batch.")
    gate = Gate(decider, settings.concurrency, settings.max_cost)
    gate.pace = SharedPace(settings.requests_per_minute, run.folder / "leases")
    return Player(domain, run, gate, settings.max_steps, settings.may_quote())
