"""One case as a Prefect flow."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any

from prefect import State, flow
from prefect.runtime import flow_run

from switch_tasks import InputError, Run, Stopped
from switch_tasks.engine.batch import save_totals
from switch_tasks.engine.cases import CaseRef
from switch_tasks.engine.player import Player
from switch_tasks.errors import LeaseError

from .endings import case_state, guarded, stopped_state
from .internals.client import also_sync
from .opening import Location, in_turn, joined, made_batch
from .settings import Settings
from .step import perform
from .tracking.artifacts import delete_artifacts, if_possible, publish_markdown
from .tracking.watch import Watch, stopping_on_sigterm

SECONDS_FOR_TOTALS = 5


def _name() -> str:
    case = flow_run.parameters["case"]
    return case.id if isinstance(case, CaseRef) else Run(case).name


@also_sync
@flow(name="case", flow_run_name=_name, persist_result=False)
async def case_flow(
    case: Location | CaseRef,
    out: Location,
    model: str = "local",
    settings: Settings = Settings(),  # noqa: B008
) -> State[Any]:
    """Run one case into a run folder, or go on from its last step. Returns its Result.

    Args:
        case: The case's folder: an absolute path on the worker, or a URL. Or `case` as a batch's subflow shows it.
        out: The run folder. Many cases can run into one at the same time.
        model: provider/model, such as typesafe/jev-latest; or local, the embedded model.
        settings: Everything else.
    """
    return await guarded(_run_case(case, out, model, settings), settings)


async def _run_case(case: str | CaseRef, out: str, model: str, settings: Settings) -> State[Any]:
    ref = case if isinstance(case, CaseRef) else await _entered(case, out, model, settings)
    async with joined(Run(out), model, settings) as player:
        if settings.max_cost is not None:
            player.gate.spent_elsewhere = (await asyncio.to_thread(player.run.usage)).cost or 0
        lease = player.run.worker_lease(flow_run.id)
        watch = Watch(player, lease)
        with stopping_on_sigterm(player.gate):
            async with lease.held(), watch.kept():
                await if_possible(delete_artifacts(watch.flow_run_id))
                ending = await _play(player, ref)
                await _update_totals(player)
                return ending


async def _entered(path: str, out: str, model: str, settings: Settings) -> CaseRef:
    """The one case at `path`, now listed in the run folder."""
    batch = await made_batch([path], out, model, settings)
    if len(batch.cases) > 1:
        raise InputError(f"{path} makes {len(batch.cases):,} cases. Use the batch flow for more than one.")
    async with in_turn(batch.opened):
        await batch.publish()
    return batch.cases[0]


async def _play(player: Player, case: CaseRef) -> State[Any]:
    try:
        played = await player.play(case, partial(perform, player, case))
    except Stopped as stop:
        player.gate.stop(str(stop))
        return stopped_state(player)
    await publish_markdown("case", case.id, played.report)
    return case_state(played.result, player)


async def _update_totals(player: Player) -> None:
    """Unless a batch is running in the folder, which will do so when it ends."""
    with suppress(LeaseError):
        async with in_turn(lambda: player.run.batch_lease().held(), SECONDS_FOR_TOTALS):
            run = Run(player.run.location)
            await asyncio.to_thread(save_totals, run, player.domain, player.gate.stop_reason or run.info.stopped)
