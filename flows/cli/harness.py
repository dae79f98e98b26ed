"""Running a batch from a terminal: signals, live progress, and Prefect unless it is not wanted."""

import asyncio
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn
from uuid import UUID

from switch_tasks import Batch, InputError
from switch_tasks.authoring.registry import domain_ref
from switch_tasks.errors import INTERRUPTED, describe
from switch_tasks.runs.folder import Totals
from switch_tasks.runs.locations import open_folder
from switch_tasks.toolkit.terminal import note

from ..server.connection import connected, unsent, while_up
from ..server.tuning import settle_memory
from ..settings import Settings
from ..tally import Tally
from .ending import print_ending, program_name
from .progress import live_progress

if TYPE_CHECKING:
    from ..batch import Job

MOST_WARNINGS = 20
WORTH_A_NOTE = 200


def carry_out(batch: Batch, paths: list[str], out: str, model: str, settings: Settings, *, inline: bool) -> NoReturn:
    """Run what is left of the batch, print how it ended, and exit."""

    async def main() -> int:
        async with batch.opened():
            _warn(batch)
            tally, prefect_ui = Tally(batch), None
            with _stopping_on_interrupt(batch), live_progress(batch, tally):
                if inline or not batch.pending:
                    await batch.play()
                else:
                    prefect_ui = await _through_prefect(batch, tally, portable(batch, paths, model, settings))
        status = print_ending(batch, out, prefect_ui)
        if status == 1 and tally.ended == tally.total and not batch.gate.stop_reason:
            status = int(not settings.tolerates(Totals(cases=tally.total, failed=tally.failed)))
        if unsent.is_set():  # A normal exit would wait for Prefect to reach the server that has gone.
            sys.stdout.flush()
            os._exit(status)
        return status

    sys.exit(asyncio.run(main()))


def _warn(batch: Batch) -> None:
    problems = (f"{id} cannot run. {problem}" for id, problem in batch.problems.items() if batch.runnable)
    for warnings in batch.notices, list(problems):
        for warning in warnings[:MOST_WARNINGS]:
            note(warning)
        if len(warnings) > MOST_WARNINGS:
            note(f"And {len(warnings) - MOST_WARNINGS:,} more.")


def portable(batch: Batch, paths: list[str], model: str, settings: Settings) -> dict[str, Any]:
    """The flow parameters for this batch, in a form that holds in any working directory."""
    domain = domain_ref(batch.domain)
    located = {
        "domain": domain.reference,
        "options": domain.options,
        "escalate": settings.escalate and _located(settings.escalate),
        "reuse": [run.location for run in batch.reuse],
    }
    return {
        "cases": [open_folder(path).location for path in paths],
        "model": _located(model),
        "settings": settings.model_copy(update=located),
    }


def _located(model: str) -> str:
    """A model's id, with any path in it made absolute."""
    folder = Path(model.removeprefix("local/")).expanduser()
    if model.startswith("local/") and folder.is_dir():
        return f"local/{folder.resolve()}"
    return os.path.abspath(model) if ".py:" in model else model


async def _through_prefect(batch: Batch, tally: Tally, parameters: dict[str, Any]) -> str | None:
    """Returns how to see the batch in the Prefect UI."""
    settings: Settings = parameters["settings"]
    if batch.runnable and not settings.work_pool:
        batch.gate.open()
    async with connected() as server:
        from ..batch import Job
        from ..opening import step_cache
        from ..workers.deploying import shard_deployment

        if settings.work_pool:
            if server.private:
                raise InputError("Workers need a Prefect server. Start `switch-tasks up`, or set PREFECT_API_URL.")
            await shard_deployment(settings.work_pool)
        settle_memory()
        job = Job(batch, parameters["model"], settings, tally)
        job.start(await step_cache(ask_server=not server.private))
        try:
            await server.ready()
            id = await _as_flow(job, parameters)
            return f"{server.ui}/runs/flow-run/{id}" if server.ui else f"{program_name()} up"
        except Exception as error:
            note(f"Prefect's record of this run is incomplete; the run folder is whole. {describe(error)}")
            return None
        finally:
            if job.playing:
                await job.playing


async def _as_flow(job: Job, parameters: dict[str, Any]) -> UUID | None:
    from ..batch import batch_flow, handover

    handover.set(job)
    flow = asyncio.ensure_future(batch_flow(**parameters, out=job.batch.run.location, return_state=True))
    await asyncio.wait([job.playing or flow])
    if job.subflows and job.subflows.unrecorded > WORTH_A_NOTE:
        note(f"Prefect is still recording {job.subflows.unrecorded:,} cases. --inline leaves it out.")
    if not await while_up(flow):
        raise ConnectionError("The server went away.")
    id: UUID | None = flow.result().state_details.flow_run_id
    return id


@contextmanager
def _stopping_on_interrupt(batch: Batch) -> Iterator[None]:
    loop = asyncio.get_running_loop()

    def interrupt(*_: object) -> None:
        if batch.gate.stop_reason == INTERRUPTED:
            os._exit(130)  # Every answer is on disk already.
        loop.call_soon_threadsafe(batch.gate.stop, INTERRUPTED)

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
