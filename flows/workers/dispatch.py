"""Handing a batch's cases to a work pool, in rounds: what one round's shards leave undone goes into the next."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from prefect import State, get_client, get_run_logger
from prefect.states import Cancelled, Cancelling, Crashed
from pydantic_core import to_jsonable_python

from switch_tasks import Batch
from switch_tasks.engine.cases import CaseRef
from switch_tasks.runs import leases

from ..settings import Settings
from ..shard import SPENT, STOPPED
from ..tracking.artifacts import if_possible
from ..tracking.subflows import tracking_task
from ..tracking.watch import Watch
from .deploying import shard_deployment

LARGEST = 500
"""Cases in a shard. Prefect takes at most 512 KiB of parameters."""
SECONDS_TO_START = 300.0
"""For a worker that has claimed a shard to start its process, which may mean pulling an image."""
FRUITLESS_ROUNDS = 3


@dataclass
class _Shard:
    id: UUID
    waiting: list[CaseRef]
    seen: float = field(default_factory=time.time)
    """When it last showed a sign of life."""
    started: bool = False


async def play_on_workers(batch: Batch, watch: Watch, model: str, settings: Settings) -> None:
    assert settings.work_pool
    deployment, gate, folder = await shard_deployment(settings.work_pool), batch.gate, batch.run.folder
    waiting, fruitless, usage = batch.pending, 0, await folder.call(batch.run.usage)
    while waiting and not gate.stop_reason:
        count = min(settings.workers, settings.concurrency, len(waiting))
        now, later = waiting[: count * LARGEST], waiting[count * LARGEST :]
        share = _share(settings, count, usage.cost or 0, batch.player.max_steps)
        parameters = {"out": batch.run.location, "model": model, "settings": share}
        shards = [await _submit(deployment, watch, now[n::count], parameters, n + 1) for n in range(count)]
        endings = await asyncio.gather(*(_follow(shard, batch, watch) for shard in shards))
        left = [case for shard in shards for case in shard.waiting] + later
        before, usage = usage, await folder.call(batch.run.usage)
        fruitless = fruitless + 1 if (len(left), usage) == (len(waiting), before) else 0
        waiting = left
        if fruitless and any(ending.name == SPENT for ending in endings):
            gate.stop_for_cost()
        elif fruitless >= FRUITLESS_ROUNDS:
            gate.stop(f"The workers get nothing done. The last shard ended {endings[-1].name}: {endings[-1].message}")


def _share(settings: Settings, count: int, spent: float, max_steps: int | None) -> Settings:
    """The shards' limits add up to the batch's, so together they cannot exceed them."""
    rate, cost = settings.requests_per_minute, settings.max_cost
    return settings.model_copy(
        update={
            "concurrency": settings.concurrency // count,
            "requests_per_minute": rate and rate / count,
            "max_cost": cost and max(0, cost - spent) / count,
            "max_steps": max_steps,
        }
    )


async def _submit(deployment: UUID, watch: Watch, cases: list[CaseRef], shared: dict[str, Any], number: int) -> _Shard:
    name = f"shard {number}: {len(cases)} cases"
    run = await get_client().create_flow_run_from_deployment(
        deployment,
        name=name,
        parameters=to_jsonable_python({"cases": cases, **shared}),
        tags=[watch.tag],
        parent_task_run_id=await tracking_task(watch.flow_run_id, name),
    )
    return _Shard(run.id, cases)


async def _follow(shard: _Shard, batch: Batch, watch: Watch) -> State[Any]:
    """Gather a shard's results until it ends, or its worker dies."""
    ending: State[Any] | None = None
    while ending is None:
        await asyncio.sleep(1)
        ending = await _ending(shard, batch, watch)
        # A shard takes its cases in order, so only the first few can have ended since the last look.
        await _gather(shard, batch, None if ending else 4 * batch.gate.concurrency)
    if ending.name == STOPPED:
        batch.gate.stop(ending.message or "A worker stopped.")
    return ending


async def _ending(shard: _Shard, batch: Batch, watch: Watch) -> State[Any] | None:
    client = get_client()
    run = None if watch.down.is_set() else await if_possible(client.read_flow_run(shard.id))
    state = run.state if run else None
    if state and state.is_final():
        if not state.is_completed():
            await if_possible(watch.close_abandoned(shard.id))
        return state
    holder = await batch.run.folder.call(batch.run.worker_lease(str(shard.id)).holder)
    if batch.gate.stop_reason and not batch.gate.out_of_money:
        ending: State[Any] = (Cancelling if holder else Cancelled)(message="The batch stopped.")
        if state:
            await if_possible(client.set_flow_run_state(shard.id, ending, force=True))
        return ending
    if holder or (state and state.is_scheduled()):
        shard.seen, shard.started = time.time(), bool(holder)
        return None
    # The lease is given back a little before the flow run ends, so its absence is not yet a death.
    if time.time() - shard.seen < (leases.SECONDS / 3 if shard.started else SECONDS_TO_START):
        return None
    ending = Crashed(message="Its worker fell silent. Another takes its cases.")
    if state:
        get_run_logger().warning("The worker of %s fell silent. Another takes its cases.", run.name if run else "")
        await if_possible(client.set_flow_run_state(shard.id, ending, force=True))
        await if_possible(watch.close_abandoned(shard.id))
    return ending


async def _gather(shard: _Shard, batch: Batch, first: int | None) -> None:
    ended = set()
    for case in shard.waiting[:first]:
        if result := await batch.run.folder.call(batch.run.case(case.id).result):
            ended.add(case.id)
            batch.on_result(result)
    shard.waiting = [case for case in shard.waiting if case.id not in ended]
