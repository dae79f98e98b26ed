"""A batch for a schedule: each night gets its own run folder, and is compared with the night before."""

import asyncio
import re
from datetime import UTC
from typing import Any

from prefect import State, flow, get_run_logger
from prefect.events import emit_event
from prefect.runtime import deployment, flow_run

from switch_tasks import InputError, Run
from switch_tasks.analysis.comparing import Comparison, compare
from switch_tasks.runs.locations import open_folder

from .batch import run_batch
from .settings import Settings
from .tracking.artifacts import publish_markdown

REGRESSION = "switch-tasks.regression"
_NIGHT = re.compile(r"\d{4}-\d\d-\d\dT\d{6}Z")


def _tonight() -> str:
    """Named for when it was due, so that a late start or a retry after midnight finds the same folder."""
    return f"{flow_run.scheduled_start_time.astimezone(UTC):%Y-%m-%dT%H%M%SZ}"


@flow(name="nightly", flow_run_name=_tonight, persist_result=False)
async def nightly_flow(
    cases: list[str],
    runs: str,
    model: str = "local",
    threshold: float = 0.02,
    settings: Settings = Settings(),  # noqa: B008
) -> State[Any]:
    """Run cases into a new folder, compare with the night before, and emit `switch-tasks.regression` if they got worse.

    Args:
        cases: Case folders, or folders above them: absolute paths on the worker, or URLs such as s3://bucket/cases.
        runs: The folder that holds a run folder for each night.
        model: provider/model, such as typesafe/jev-latest; or local, the embedded model.
        threshold: The fall in the mean score, on the cases that both nights finished, that counts as a regression.
        settings: Everything else.
    """
    tonight = Run((open_folder(runs) / _tonight()).location)
    ending = await run_batch(cases, tonight.location, model, settings)
    if (
        tonight.exists()
        and not tonight.info.stopped
        and (before := await asyncio.to_thread(_night_before, runs, tonight))
    ):
        try:
            await _report(await asyncio.to_thread(compare, [before, tonight]), before, tonight, threshold)
        except InputError as error:
            get_run_logger().warning("Tonight could not be compared with %s. %s", before.name, error)
    return ending


def _night_before(runs: str, tonight: Run) -> Run | None:
    """The latest that has outcomes. One that was stopped would hide what changed in the cases that it never reached."""
    folder = open_folder(runs)
    earlier = (
        Run((folder / name).location)
        for name in reversed(folder.names())
        if _NIGHT.fullmatch(name) and name < tonight.name
    )
    return next((run for run in earlier if run.exists() and run.info.totals.done and not run.info.stopped), None)


async def _report(comparison: Comparison, before: Run, tonight: Run, threshold: float) -> None:
    schedule = deployment.name or "nightly"
    await publish_markdown("changes", schedule, comparison.markdown())
    if (difference := comparison.difference) is None or difference.value >= -threshold:
        return
    get_run_logger().warning("Regression: %s", comparison.headline())
    emit_event(
        REGRESSION,
        resource={"prefect.resource.id": f"switch-tasks.nightly.{schedule}", "prefect.resource.name": schedule},
        payload={
            "summary": comparison.headline(),
            "difference": difference.value,
            "interval": [difference.low, difference.high],
            "threshold": threshold,
            "changes": len(comparison.changes),
            "run": tonight.location,
            "before": before.location,
        },
    )
