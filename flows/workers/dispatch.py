"""Handing a batch's cases to a work pool, in rounds: what one round's shards leave undone goes into the next."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID, uuid4

from prefect import State, get_client, get_run_logger
from prefect.client.schemas.objects import StateType
from prefect.client.schemas.responses import SetStateStatus
from prefect.runtime import deployment as this_deployment
from prefect.settings import get_current_settings
from prefect.states import Cancelled, Cancelling, Crashed, Pending
from pydantic_core import to_jsonable_python

from switch_tasks import Batch
from switch_tasks.engine.cases import CaseRef
from switch_tasks.runs import leases

from ..opening import as_parameter
from ..settings import Settings
from ..shard import HALTED, SPENT, UNFIT, reason_for_halt, shard_flow
from ..tracking.abandoned import PARENT, close_below
from ..tracking.artifacts import if_possible
from ..tracking.outbox import tracking_task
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
    parameters: dict[str, Any]
    created: float = field(default_factory=time.time)
    seen: float = field(default_factory=time.time)
    """When it last showed a sign of life."""
    started: bool = False
    here: asyncio.Future[State[Any]] | None = None
    """Its run in this process, if the batch took it back."""


async def play_on_workers(batch: Batch, watch: Watch, model: str, settings: Settings) -> None:
    assert settings.work_pool
    deployment, gate, folder = await shard_deployment(settings.work_pool), batch.gate, batch.run.folder
    await batch.publish()
    own_place = asyncio.Lock() if await _runs_on(settings.work_pool) else None
    waiting, fruitless, usage = batch.pending, 0, await folder.call(batch.run.usage)
    while waiting and not gate.stop_reason:
        count = min(settings.workers, settings.concurrency, len(waiting))
        now, later = waiting[: count * LARGEST], waiting.ids[count * LARGEST :]
        share = _share(settings, count, usage.cost or 0, batch.player.max_steps, len(batch.pending) - len(waiting))
        parameters = {"out": batch.run.location, "model": model, "settings": share}
        shards = [await _submit(deployment, watch, now[n::count], parameters, n + 1) for n in range(count)]
        endings = await asyncio.gather(*(_follow(shard, batch, watch, own_place) for shard in shards))
        left = batch.cases.only([case.id for shard in shards for case in shard.waiting] + later)
        before, usage = usage, await folder.call(batch.run.usage)
        fruitless = fruitless + 1 if (len(left), usage) == (len(waiting), before) else 0
        waiting = left
        if fruitless and any(ending.name == SPENT for ending in endings):
            gate.stop_for_cost()
        elif fruitless >= FRUITLESS_ROUNDS:
            gate.stop(f"The workers get nothing done. The last shard ended {endings[-1].name}: {endings[-1].message}")


async def _runs_on(pool: str) -> bool:
    """Whether this process holds a place on the pool."""
    return bool(this_deployment.id) and (await get_client().read_deployment(this_deployment.id)).work_pool_name == pool


def _share(settings: Settings, count: int, spent: float, max_steps: int | None, ended: int) -> Settings:
    """The shards' limits add up to the batch's, so together they cannot exceed them."""
    rate, cost = settings.requests_per_minute, settings.max_cost
    return settings.model_copy(
        update={
            "concurrency": settings.concurrency // count,
            "requests_per_minute": rate and rate / count,
            "max_cost": cost and max(0, cost - spent) / count,
            "max_steps": max_steps,
            "max_subflows": -(-max(0, settings.max_subflows - ended) // count),
        }
    )


async def _submit(deployment: UUID, watch: Watch, cases: list[CaseRef], shared: dict[str, Any], number: int) -> _Shard:
    cases = [as_parameter(case) for case in cases]
    name = f"shard {number}: {len(cases)} cases"
    run = await get_client().create_flow_run_from_deployment(
        deployment,
        name=name,
        parameters=to_jsonable_python({"cases": cases, **shared}),
        tags=watch.tags,
        labels={PARENT: str(watch.flow_run_id)},
        parent_task_run_id=await tracking_task(watch.flow_run_id, name, uuid4().hex),
    )
    return _Shard(run.id, cases, shared)


async def _follow(shard: _Shard, batch: Batch, watch: Watch, own_place: asyncio.Lock | None) -> State[Any]:
    """Gather a shard's results until it ends, or its worker dies."""
    ending: State[Any] | None = None
    while ending is None:
        await asyncio.sleep(1)
        if own_place and not (own_place.locked() or shard.here or watch.down.is_set()):
            await if_possible(_take_back(shard, own_place))
        if shard.here:
            ending = shard.here.result() if shard.here.done() else None
        else:
            ending = await _ending(shard, batch, watch)
        # A shard takes its cases in order, so only the first few can have ended since the last look.
        await _gather(shard, batch, None if ending else 4 * batch.gate.concurrency)
    if ending.name == UNFIT:
        batch.gate.stop(ending.message or "")
    elif ending.name == HALTED:
        batch.gate.stop(await batch.run.folder.call(reason_for_halt, batch.run))
    return ending


async def _take_back(shard: _Shard, own_place: asyncio.Lock) -> None:
    """Run a shard that no worker is free for. Batches that held every place would otherwise wait for ever."""
    if time.time() - shard.created < 2 * get_current_settings().worker.query_seconds + 5:
        return
    await own_place.acquire()
    try:
        client = get_client()
        # Only one of us and the workers can move a run from Scheduled to Pending.
        if (await client.read_flow_run(shard.id)).state_type != StateType.SCHEDULED:
            return
        if (await client.set_flow_run_state(shard.id, Pending())).status != SetStateStatus.ACCEPT:
            return
        await client.set_flow_run_state(shard.id, Cancelled(message="No worker was free. The batch runs these."), True)
        running: Any = shard_flow(cases=shard.waiting, **shard.parameters, return_state=True)
        shard.here = asyncio.ensure_future(running)
        shard.here.add_done_callback(lambda _: own_place.release())
    finally:
        if not shard.here:
            own_place.release()


async def _ending(shard: _Shard, batch: Batch, watch: Watch) -> State[Any] | None:
    client = get_client()
    run = None if watch.down.is_set() else await if_possible(client.read_flow_run(shard.id))
    state = run.state if run else None
    if state and state.is_final():
        if not state.is_completed():
            await if_possible(close_below(shard.id))
        return state
    holder = await batch.run.folder.call(batch.run.worker_lease(str(shard.id)).holder)
    if batch.gate.stop_reason and not batch.gate.out_of_money:
        ending: State[Any] = (Cancelling if holder else Cancelled)(message="The batch stopped.")
        if state:  # Not by force: it may have ended by itself meanwhile.
            await if_possible(client.set_flow_run_state(shard.id, ending))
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
        await if_possible(close_below(shard.id))
    return ending


async def _gather(shard: _Shard, batch: Batch, first: int | None) -> None:
    ended = set()
    for case in shard.waiting[:first]:
        if result := await batch.run.folder.call(batch.run.case(case.id).result):
            ended.add(case.id)
            batch.on_result(result)
    shard.waiting = [case for case in shard.waiting if case.id not in ended]
