"""A batch as a Prefect flow."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from prefect import State, flow, get_client, get_run_logger
from prefect.artifacts import acreate_progress_artifact, aupdate_progress_artifact
from prefect.runtime import flow_run
from prefect.states import Cancelled, Completed, Failed

from switch_tasks import Batch, InputError, Result
from switch_tasks.analysis.summaries import totals_text
from switch_tasks.errors import INTERRUPTED
from switch_tasks.runs.folder import Totals
from switch_tasks.toolkit.numbers import counted

from .settings import Settings
from .tracking.artifacts import if_possible, publish_results
from .tracking.subflows import Subflows
from .tracking.watch import CANCELLED, SECONDS, Watch
from .workers.dispatch import play_on_workers

GO_ON = "Retry this run, or run the same batch again, to go on from each case's last step."


@dataclass
class Handover:
    """From the command line, which checks the call and loads the model while the server starts."""

    batch: Batch
    over: asyncio.Event = field(default_factory=asyncio.Event)
    """Set when only Prefect's own bookkeeping is left."""


handover: ContextVar[Handover | None] = ContextVar("handover", default=None)


@flow(
    name="batch", flow_run_name=lambda: flow_run.parameters["out"].rstrip("/").rpartition("/")[2], persist_result=False
)
async def batch_flow(cases: list[str], out: str, model: str = "local", settings: Settings = Settings()) -> State[Any]:  # noqa: B008
    """Run cases into a run folder, or go on from where that folder stands.

    Args:
        cases: Case folders, or folders above them: absolute paths on the worker, or URLs such as s3://bucket/cases.
        out: The run folder.
        model: provider/model, such as typesafe/jev-latest; or local, the embedded model.
        settings: Everything else.
    """
    return await run_batch(cases, out, model, settings)


async def run_batch(cases: list[str], out: str, model: str, settings: Settings) -> State[Any]:
    """The work of a batch, inside whichever flow is running. Returns the state that the flow should end in."""
    if given := handover.get():
        try:
            return await _orchestrate(given.batch, model, settings)
        finally:
            given.over.set()
    try:
        batch = await asyncio.to_thread(settings.batch, cases, out, settings.decider(model, await settings.key()))
        async with batch.opened():
            return await _orchestrate(batch, model, settings)
    except InputError as error:
        return Failed(message=str(error))


async def _orchestrate(batch: Batch, model: str, settings: Settings) -> State[Any]:
    batch.player.evidence = settings.may_quote()
    watch, todo = Watch(batch.player), counted(len(batch.pending), f"{batch.domain.name} case")
    get_run_logger().info(
        "Running %s of %d into %s. If it stops: %s", todo, len(batch.cases), batch.run.location, GO_ON
    )
    await if_possible(get_client().update_flow_run(watch.flow_run_id, tags=list({*flow_run.tags, watch.tag})))
    await if_possible(watch.close_abandoned())
    async with watch.kept():
        async with _showing_progress(batch, watch):
            await (play_on_workers(batch, watch, model, settings) if settings.work_pool else _play_here(batch, watch))
        await watch.until_down(asyncio.create_task(publish_results(batch)))
    totals = await batch.run.folder.call(Totals.of, batch.results())
    if reason := batch.gate.stop_reason:
        ending = Cancelled if reason in (CANCELLED, INTERRUPTED) else Failed
        return ending(message=f"{reason} {totals_text(totals)}. {GO_ON}")
    if totals.failed or totals.unfinished:
        return Failed(message=f"{totals_text(totals)}. A retry runs only these again.")
    return Completed(message=f"{totals_text(totals)}.")


async def _play_here(batch: Batch, watch: Watch) -> None:
    subflows = Subflows(batch.player, watch)
    async with subflows.recording():
        await batch.play(subflows.play)


@asynccontextmanager
async def _showing_progress(batch: Batch, watch: Watch) -> AsyncIterator[None]:
    ended, report_too = len(batch.cases) - len(batch.pending), batch.on_result
    over = asyncio.Event()

    def count(result: Result) -> None:
        nonlocal ended
        ended += 1
        report_too(result)

    async def publish() -> None:
        shown, finishing = ended, asyncio.ensure_future(over.wait())
        artifact = await acreate_progress_artifact(100 * shown / len(batch.cases), description="Cases that have ended")
        while not over.is_set() or shown != ended:
            await asyncio.wait([finishing], timeout=SECONDS)
            if shown != ended:
                shown = ended
                await if_possible(aupdate_progress_artifact(artifact, 100 * shown / len(batch.cases)))

    batch.on_result, publishing = count, asyncio.create_task(if_possible(publish()))
    try:
        yield
        over.set()
        await watch.until_down(publishing)
    finally:
        publishing.cancel()
