"""Training as a Prefect flow."""

import asyncio
from pathlib import Path
from typing import Any

from prefect import State, flow, get_run_logger
from prefect.runtime import flow_run
from prefect.states import Completed, Failed

from switch_tasks import InputError
from switch_tasks.deciders.trained.settings import Settings
from switch_tasks.training import train as training
from switch_tasks.training.card import card, summary
from switch_tasks.training.progress import occasionally

from .tracking.artifacts import publish_markdown


@flow(name="train", flow_run_name=lambda: Path(flow_run.parameters["out"]).name, persist_result=False)
async def train(runs: list[str], out: str, replace: bool = False, settings: Settings = Settings()) -> State[Any]:  # noqa: B008
    """Teach a small model what runs recorded. A retry goes on from the last checkpoint.

    Args:
        runs: Run folders of one domain: absolute paths on the worker, or URLs such as s3://bucket/run.
        out: The folder on the worker to write the model to.
        replace: Whether to replace a model in that folder, once the new one is finished.
        settings: Everything else.
    """
    progress = occasionally(get_run_logger().info)
    try:
        trained = await asyncio.to_thread(
            training.train, *runs, out=out, settings=settings, replace=replace, progress=progress
        )
    except InputError as error:
        return Failed(message=str(error))
    await publish_markdown("model", Path(out).name, card(trained))
    return Completed(message=summary(trained))
