"""What a flow does before its cases run: checking its parameters, and getting at the run folder."""

import asyncio
import os
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from prefect.context import FlowRunContext
from prefect.filesystems import LocalFileSystem
from prefect.results import ResultStore, aget_default_result_storage
from prefect.runtime import deployment
from prefect.settings import get_current_settings
from pydantic import BeforeValidator

from switch_tasks import Batch, Decider, InputError, Run
from switch_tasks.authoring.registry import build_domain, run_info
from switch_tasks.engine.cases import CaseRef
from switch_tasks.engine.gate import Gate, Pace
from switch_tasks.engine.player import Player
from switch_tasks.errors import LeaseError
from switch_tasks.runs import leases
from switch_tasks.runs.locations import is_remote

from .settings import Settings


def _as_text(path: Any) -> Any:
    return os.fspath(path) if isinstance(path, os.PathLike) else path


def _as_list(paths: Any) -> Any:
    return [_as_text(path) for path in (paths if isinstance(paths, list | tuple) else [paths])]


Location = Annotated[str, BeforeValidator(_as_text)]
Locations = Annotated[list[str], BeforeValidator(_as_list)]
"""A form shows text and a list. A caller may pass a Path too, and one location for a list."""


def as_parameter(case: CaseRef) -> CaseRef:
    """What is wrong with a row can quote it, and the run folder has that too."""
    return replace(case, problem=None) if case.is_row else case


def refuse_relative_folders() -> None:
    """A worker runs a flow in a folder or container of its own, which it deletes afterwards."""
    context, here = FlowRunContext.get(), Path.cwd()
    assert context and context.flow_run
    is_scratch = here.is_relative_to(Path(tempfile.gettempdir()).resolve()) and here.name.endswith("prefect")
    if not (context.flow_run.work_pool_name or (deployment.id and is_scratch)):
        return
    for name in "out", "runs":
        path = (context.parameters or {}).get(name)
        if path is not None and not (is_remote(path) or os.path.isabs(os.path.expanduser(path))):
            raise InputError(f"`{name}` is {path!r}, which the worker would delete. Give an absolute path or a URL.")


async def made_batch(cases: list[str], out: str, model: str, settings: Settings) -> Batch:
    refuse_relative_folders()
    return await asyncio.to_thread(settings.batch, cases, out, await _decider(model, settings))


async def _decider(model: str, settings: Settings) -> Decider:
    return await asyncio.to_thread(settings.decider, model, await settings.key())


@asynccontextmanager
async def in_turn(
    claim: Callable[[], AbstractAsyncContextManager[None]], seconds: float = leases.SECONDS + 5
) -> AsyncIterator[None]:
    """Wait for a run folder. The attempt before may still be ending, or have died elsewhere with its lease running."""
    deadline = time.monotonic() + seconds
    async with AsyncExitStack() as held:
        while True:
            try:
                await held.enter_async_context(claim())
                break
            except InputError, LeaseError:
                if time.monotonic() > deadline:
                    raise
                await asyncio.sleep(0.2)
        yield


@asynccontextmanager
async def joined(run: Run, model: str, settings: Settings) -> AsyncIterator[Player]:
    """For playing cases that a batch has entered in the run folder."""
    decider = await _decider(model, settings)
    domain = build_domain(run.info.domain, decider.model)
    if difference := run.info.difference(run_info(domain)):
        raise InputError(f"The run has {difference}. Give the workers the same files and versions as the batch.")
    gate = Gate(decider, settings.concurrency, settings.max_cost)
    gate.pace = Pace(settings.requests_per_minute)
    player = Player(domain, run, gate, settings.max_steps, settings.may_quote())
    try:
        yield player
    finally:
        await player.close()


async def step_cache(*, ask_server: bool = True) -> ResultStore:
    """Prefect's default storage for results, which a server can name."""
    results = get_current_settings().results
    if ask_server or results.default_storage_block:
        return ResultStore(result_storage=await aget_default_result_storage())
    return ResultStore(result_storage=LocalFileSystem(basepath=str(results.local_storage_path)))
