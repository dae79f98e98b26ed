"""Running a batch from a terminal: signals, live progress, and Prefect unless it is not wanted."""

import asyncio
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from switch_tasks import Batch, InputError
from switch_tasks.errors import INTERRUPTED, describe
from switch_tasks.runs.formats import DomainRef
from switch_tasks.runs.storage import open_folder

from .progress import live_progress
from .settings import Settings
from .terminal import note


async def carry_out(batch: Batch, paths: list[str], model: str, settings: Settings, *, inline: bool) -> str | None:
    """Run what is left of the batch. Returns where the Prefect UI shows it, if a server with a UI was used."""
    async with batch.opened():
        if batch.runnable:
            for id, problem in batch.problems.items():
                note(f"{id} cannot run. {problem}")
        with _stopping_on_interrupt(batch), live_progress(batch):
            if inline or not batch.runnable:
                await batch.play()
                return None
            if not settings.work_pool:
                batch.gate.open()
            return await _through_prefect(batch, paths, model, settings)


def portable(batch: Batch, paths: list[str], model: str, settings: Settings) -> dict[str, object]:
    """The flow parameters for this batch, in a form that holds in any working directory."""
    domain, name = DomainRef.of(batch.domain), model.removeprefix("local/")
    return {
        "cases": [open_folder(path).location for path in paths],
        "model": f"local/{Path(name).resolve()}" if model.startswith("local/") and Path(name).is_dir() else model,
        "settings": settings.model_copy(update={"domain": domain.reference, "options": domain.options}),
    }


async def _through_prefect(batch: Batch, paths: list[str], model: str, settings: Settings) -> str | None:
    from .server.connection import connected

    try:
        async with connected() as ui:
            if settings.work_pool and not ui:
                raise InputError("Workers need a Prefect server. Start `switch-tasks up`, or set PREFECT_API_URL.")
            from .batch import batch_flow, opened_batch
            from .deploying import shard_deployment

            if settings.work_pool:
                await shard_deployment(settings.work_pool)
            opened_batch.set(batch)
            parameters = portable(batch, paths, model, settings) | {"out": batch.run.location}
            state = await batch_flow(**parameters, return_state=True)  # type: ignore[call-overload]
            return ui and f"{ui}/runs/flow-run/{state.state_details.flow_run_id}"
    except InputError:
        raise
    except Exception as error:
        note(f"Prefect could not keep its record of this run; the run folder is whole. {describe(error)}")
    if not settings.work_pool:
        batch.pending = [case for case in batch.pending if not batch.run.case(case.id).result()]
        await batch.play()
    return None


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
