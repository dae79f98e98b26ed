"""Marking as Crashed the flow runs that a killed process left open."""

import asyncio
import time
from typing import Any
from uuid import UUID

from prefect import Flow, State, get_client
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.states import Crashed

from switch_tasks.runs.leases import Holder

TAG = "switch-tasks"
PARENT, HOLDER, HELD_STATE = "switch-tasks.parent", "switch-tasks.holder", "switch-tasks.held-state"
"""Labels: the flow run that looks after this one; or the process that does, and the state that it last saw."""
SILENT_SECONDS = 180.0
"""A process on another machine that has not renewed its labels for so long counts as dead."""
SECONDS_TO_OBJECT = 3
"""For a process that is alive, but whose machine slept or whose server was away."""
PAGE = 200

_OPEN = [StateType.SCHEDULED, StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]


def signs_of_life(run: FlowRun, holder: Holder) -> dict[str, Any]:
    lasting = holder.model_copy(update={"token": "", "expires": time.time() + SILENT_SECONDS})
    return {HOLDER: lasting.model_dump_json(), HELD_STATE: str(run.state_id)}


async def flow_runs(types: list[StateType] | None = None, **filters: Any) -> list[FlowRun]:
    wanted = FlowRunFilter.model_validate(filters | ({"state": {"type": {"any_": types}}} if types else {}))
    runs: list[FlowRun] = []
    while len(page := await get_client().read_flow_runs(flow_run_filter=wanted, limit=PAGE, offset=len(runs))) == PAGE:
        runs += page
    return runs + page


async def close_abandoned() -> None:
    """Those of any run folder whose process is dead."""
    if suspects := {run.id for run in await _abandoned()}:
        await asyncio.sleep(SECONDS_TO_OBJECT)
        await _crash([run for run in await _abandoned() if run.id in suspects])


async def _abandoned() -> list[FlowRun]:
    runs = await flow_runs(_OPEN, tags={"all_": [TAG]})
    ids = list({run.labels[PARENT] for run in runs if PARENT in run.labels})
    gone = {str(parent.id) for parent in await flow_runs(id={"any_": ids}) if _is_dead(parent)} if ids else set()

    def is_abandoned(run: FlowRun) -> bool:
        if HOLDER in run.labels:  # After a retry, the labels are those of the attempt before.
            return run.labels.get(HELD_STATE) == str(run.state_id) and _is_dead(run)
        return run.labels.get(PARENT) in gone

    return [run for run in runs if is_abandoned(run)]


async def close_earlier(tag: str, but: UUID) -> None:
    """Those of one run folder, for the batch that now holds it."""
    await _crash(await flow_runs(_OPEN, tags={"all_": [tag]}, id={"not_any_": [but]}))


async def close_below(parent: UUID) -> None:
    await _crash(await flow_runs(_OPEN, parent_flow_run_id={"any_": [parent]}))


async def close_subflows(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """An `on_crashed` hook. A worker calls it when the run's process dies."""
    await close_below(flow_run.id)


def _is_dead(run: FlowRun) -> bool:
    return HOLDER in run.labels and not Holder.model_validate_json(str(run.labels[HOLDER])).alive


async def _crash(runs: list[FlowRun]) -> None:
    if not runs:
        return
    client, message = get_client(), "Its process was killed. Running it again goes on from the last step."
    for run in runs:
        await client.set_flow_run_state(run.id, Crashed(message=message), force=True)
    tasks = TaskRunFilter.model_validate(
        {"flow_run_id": {"any_": [run.id for run in runs]}, "state": {"type": {"any_": _OPEN}}}
    )
    for task in await client.read_task_runs(task_run_filter=tasks):
        await client.set_task_run_state(task.id, Crashed(message=message), force=True)
