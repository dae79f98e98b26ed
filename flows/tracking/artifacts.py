"""What a batch and its cases show in the Prefect UI. None of it is worth failing a case for."""

import asyncio
import hashlib
import re
import time
from collections.abc import Awaitable
from contextlib import AbstractContextManager
from heapq import nsmallest
from typing import Any
from uuid import UUID

from prefect import get_client, get_run_logger
from prefect.artifacts import (
    acreate_markdown_artifact,
    acreate_progress_artifact,
    acreate_table_artifact,
    aupdate_progress_artifact,
)
from prefect.client.schemas.filters import ArtifactFilter
from prefect.context import SettingsContext, get_settings_context

from switch_tasks import Batch
from switch_tasks.analysis.report_sections import report_markdown
from switch_tasks.analysis.reporting import Report
from switch_tasks.engine.reports import case_rows

from ..endings import stop_reason
from ..tally import Tally

MOST_ROWS = 1000
LONGEST_REPORT = 200_000
SECONDS_BETWEEN_UPDATES, SECONDS_BETWEEN_LINES = 2, 60


def artifact_key(kind: str, name: str) -> str:
    """Keys take only a-z, 0-9 and hyphens, so a hash keeps apart the names that differ in something else."""
    slug = re.sub("[^a-z0-9]+", "-", name.lower()).strip("-")[:80]
    return f"{kind}-{slug}" if slug == name else f"{kind}-{slug}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def retrying(times: int) -> AbstractContextManager[Any]:
    """Prefect's client would keep trying each call for a minute."""
    context = get_settings_context()  # `temporary_settings` would read them all anew, which takes as long as a case.
    client = context.settings.client.model_copy(update={"max_retries": times})
    return SettingsContext(profile=context.profile, settings=context.settings.model_copy(update={"client": client}))


async def if_possible[T](call: Awaitable[T]) -> T | None:
    try:
        with retrying(1):
            return await call
    except Exception as error:
        get_run_logger().warning("Prefect could not be updated (%s). The run folder is whole.", type(error).__name__)
        return None


def shortened(markdown: str) -> str:
    if len(markdown) <= LONGEST_REPORT:
        return markdown
    return markdown[:LONGEST_REPORT].rpartition("\n")[0] + "\n\nThe rest is in the run folder."


async def publish_markdown(kind: str, name: str, markdown: str) -> None:
    await if_possible(acreate_markdown_artifact(shortened(markdown), key=artifact_key(kind, name)))


async def delete_artifacts(*flow_run_ids: UUID) -> None:
    """A retry begins with this. The UI would show the old ones beside the new, in no order."""
    own = ArtifactFilter.model_validate({"flow_run_id": {"any_": flow_run_ids}})
    while artifacts := await get_client().read_artifacts(artifact_filter=own):
        for artifact in artifacts:
            await get_client().delete_artifact(artifact.id)


async def publish_progress(tally: Tally, work: asyncio.Future[Any]) -> None:
    """Until the work is done. The count of requests moves while no case ends."""
    artifact, shown, logged = None, "", time.monotonic()
    while True:
        is_last, text, percent = work.done(), str(tally), 100 * tally.ended / tally.total
        if artifact is None:
            artifact = await if_possible(acreate_progress_artifact(percent, description=text))
        elif text != shown:
            await if_possible(aupdate_progress_artifact(artifact, percent, description=text))
        shown = text
        if is_last:
            return
        if time.monotonic() - logged > SECONDS_BETWEEN_LINES:
            logged = time.monotonic()
            get_run_logger().info(text)
        await asyncio.wait([work], timeout=SECONDS_BETWEEN_UPDATES)


async def publish_results(batch: Batch, report: Report) -> None:
    rows = case_rows(batch.results(), batch.domain, evidence=batch.player.evidence)
    shown = await asyncio.to_thread(nsmallest, MOST_ROWS, rows, lambda row: row["ended"] != "failed")
    lines = {"Run folder": batch.run.location}
    if batch.gate.stop_reason:
        lines["Stopped"] = stop_reason(batch.player)
    await publish_markdown(
        "summary", batch.run.name, report_markdown(report, evidence=batch.player.evidence, extra=lines)
    )
    if shown:
        about = "Failed cases first." if len(shown) < MOST_ROWS else f"The first {MOST_ROWS} cases; report.md has all."
        await if_possible(acreate_table_artifact(shown, key=artifact_key("results", batch.run.name), description=about))
