"""Running a batch from a terminal: signals, live progress, and Prefect unless it is not wanted."""

import asyncio
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn
from uuid import UUID

from switch_tasks import Batch, InputError
from switch_tasks.authoring.registry import domain_ref
from switch_tasks.errors import INTERRUPTED, describe
from switch_tasks.runs.locations import open_folder
from switch_tasks.toolkit.terminal import note

from ..server.connection import connected, unsent, while_up
from ..settings import Settings
from .ending import print_ending, program_name
from .progress import live_progress


def carry_out(batch: Batch, paths: list[str], out: str, model: str, settings: Settings, *, inline: bool) -> NoReturn:
    """Run what is left of the batch, print how it ended, and exit."""

    async def main() -> int:
        async with batch.opened():
            for id, problem in batch.problems.items() if batch.runnable else ():
                note(f"{id} cannot run. {problem}")
            with _stopping_on_interrupt(batch), live_progress(batch):
                plain = inline or not batch.runnable
                prefect_ui = await (batch.play() if plain else _through_prefect(batch, paths, model, settings))
        status = print_ending(batch, out, prefect_ui)
        if unsent.is_set():  # A normal exit would wait for Prefect to reach the server that has gone.
            sys.stdout.flush()
            os._exit(status)
        return status

    sys.exit(asyncio.run(main()))


def portable(batch: Batch, paths: list[str], model: str, settings: Settings) -> dict[str, Any]:
    """The flow parameters for this batch, in a form that holds in any working directory."""
    domain = domain_ref(batch.domain)
    escalate = settings.escalate and _located(settings.escalate)
    return {
        "cases": [open_folder(path).location for path in paths],
        "model": _located(model),
        "settings": settings.model_copy(
            update={"domain": domain.reference, "options": domain.options, "escalate": escalate}
        ),
    }


def _located(model: str) -> str:
    """A model's id, with any path in it made absolute."""
    folder = Path(model.removeprefix("local/")).expanduser()
    if model.startswith("local/") and folder.is_dir():
        return f"local/{folder.resolve()}"
    return os.path.abspath(model) if ".py:" in model else model


async def _through_prefect(batch: Batch, paths: list[str], model: str, settings: Settings) -> str | None:
    """Returns how to see the batch in the Prefect UI."""
    if not settings.work_pool:
        batch.gate.open()
    try:
        async with connected() as ui:
            if settings.work_pool and not ui:
                raise InputError("Workers need a Prefect server. Start `switch-tasks up`, or set PREFECT_API_URL.")
            id = await _as_flow(batch, portable(batch, paths, model, settings), settings.work_pool)
            return f"{ui}/runs/flow-run/{id}" if ui else f"{program_name()} up"
    except InputError:
        raise
    except Exception as error:
        note(f"Prefect's record of this run is incomplete; the run folder is whole. {describe(error)}")
    if not settings.work_pool:
        batch.pending = [case for case in batch.pending if not batch.run.case(case.id).result()]
        await batch.play()
    return None


async def _as_flow(batch: Batch, parameters: dict[str, Any], work_pool: str | None) -> UUID | None:
    from ..batch import Handover, batch_flow, handover
    from ..workers.deploying import shard_deployment

    if work_pool:
        await shard_deployment(work_pool)
    handover.set(given := Handover(batch))
    flow: asyncio.Future[Any] = asyncio.ensure_future(
        batch_flow(**parameters, out=batch.run.location, return_state=True)
    )
    flow.add_done_callback(lambda _: given.over.set())
    await given.over.wait()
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
