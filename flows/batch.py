"""A batch as a Prefect flow."""

import asyncio
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from prefect import State, flow, get_run_logger
from prefect.results import ResultStore
from prefect.runtime import deployment, flow_run
from prefect.states import Completed, Failed

from switch_tasks import Batch, Run
from switch_tasks.analysis.summaries import totals_text
from switch_tasks.runs.folder import Totals
from switch_tasks.toolkit.numbers import counted

from .case import case_flow
from .endings import SUSPENDED, guarded, in_brief, stopped_state
from .internals.client import also_sync
from .opening import Location, Locations, in_turn, made_batch, step_cache
from .settings import Settings
from .tally import Tally
from .tracking.abandoned import close_abandoned, close_earlier, close_subflows
from .tracking.artifacts import delete_artifacts, if_possible, publish_progress, publish_results
from .tracking.subflows import Subflows
from .tracking.watch import Watch, stopping_on_sigterm
from .workers.dispatch import play_on_workers

MOST_NOTICES = 20


@dataclass
class Job:
    """An opened batch. The command line starts one before its flow, so that the model waits for no server."""

    batch: Batch
    model: str
    settings: Settings
    tally: Tally
    subflows: Subflows | None = None
    playing: asyncio.Future[None] | None = None

    def start(self, cache: ResultStore) -> None:
        """Begin the cases, unless workers will run them."""
        self.batch.player.evidence = self.settings.may_quote()
        if not self.settings.work_pool:
            self.subflows = Subflows(case_flow, self.batch.player, self.model, self.settings, cache)
            self.playing = asyncio.create_task(self.batch.play(self.subflows.play))


handover: ContextVar[Job | None] = ContextVar("handover", default=None)


@also_sync
@flow(
    name="batch",
    flow_run_name=lambda: Run(flow_run.parameters["out"]).name,
    persist_result=False,
    on_crashed=[close_subflows],
)
async def batch_flow(
    cases: Locations,
    out: Location,
    model: str = "local",
    settings: Settings = Settings(),  # noqa: B008
) -> State[Any]:
    """Run cases into a run folder, or go on from where that folder stands. Returns the Run.

    Args:
        cases: Datasets, case folders or folders above them: absolute paths on the worker, or URLs such as s3://b/cases.
        out: The run folder.
        model: provider/model, such as typesafe/jev-latest; or local, the embedded model.
        settings: Everything else.
    """
    return await run_batch(cases, out, model, settings)


async def run_batch(cases: list[str], out: str, model: str, settings: Settings) -> State[Any]:
    """The work of a batch, inside whichever flow is running. Returns the state that the flow should end in."""
    if (job := handover.get()) is None:
        return await guarded(_run_here(cases, out, model, settings), settings)
    with stopping_on_sigterm(job.batch.gate, pass_on=False):
        return await guarded(_orchestrate(job), settings)


async def _run_here(cases: list[str], out: str, model: str, settings: Settings) -> State[Any]:
    batch, cache = await made_batch(cases, out, model, settings), await step_cache()
    with stopping_on_sigterm(batch.gate):
        async with in_turn(batch.opened):
            job = Job(batch, model, settings, Tally(batch))
            job.start(cache)
            try:
                return await _orchestrate(job)
            finally:
                if job.playing:
                    job.playing.cancel()


async def _orchestrate(job: Job) -> State[Any]:
    batch = job.batch
    watch = Watch(batch.player, batch.run.batch_lease())
    _announce(batch)
    async with watch.kept():
        await if_possible(close_earlier(watch.tag, but=watch.flow_run_id))
        await if_possible(close_abandoned())
        await if_possible(delete_artifacts(watch.flow_run_id))
        playing = job.playing or asyncio.create_task(play_on_workers(batch, watch, job.model, job.settings))
        job.playing, progress = playing, asyncio.create_task(publish_progress(job.tally, playing))
        try:
            if job.subflows:
                await job.subflows.record(watch, playing)
            await playing
            found = await asyncio.to_thread(batch.report)
            await watch.until_down(asyncio.gather(progress, publish_results(batch, found)))
        finally:
            progress.cancel()
    return _ending(job, found.totals)


def _announce(batch: Batch) -> None:
    logger, todo = get_run_logger(), counted(len(batch.pending), f"{batch.domain.name} case")
    logger.info("Running %s of %d into %s.", todo, len(batch.cases), batch.run.location)
    for notice in batch.notices[:MOST_NOTICES]:
        logger.warning("%s", notice)


def _ending(job: Job, totals: Totals) -> State[Any]:
    player = job.batch.player
    message = f"{totals_text(totals)}."
    for result in job.tally.first_failures:
        message += f" {result.case}: {in_brief(result, player).rstrip('.')}."
    if player.gate.stop_reason:
        return stopped_state(player, message if player.gate.stop_reason == SUSPENDED else f"{message} {_go_on()}")
    if totals.unfinished or not job.settings.tolerates(totals):
        return Failed(message=f"{message} {_go_on()}")
    return Completed(message=message, data=Run(player.run.location))


def _go_on() -> str:
    """Only the run of a deployment has a Retry button."""
    return f"{'Retry' if deployment.id else 'Running the same batch again'} goes on from each case's last step."
