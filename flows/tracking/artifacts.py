"""What a batch and its cases show in the Prefect UI. None of it is worth failing a case for."""

import hashlib
import re
from collections.abc import Awaitable
from heapq import nsmallest
from typing import TypeVar

from prefect import get_run_logger
from prefect.artifacts import acreate_markdown_artifact, acreate_table_artifact

from switch_tasks import Batch
from switch_tasks.engine.reports import case_rows, summary, summary_markdown

T = TypeVar("T")

MOST_ROWS = 1000
LONGEST_REPORT = 200_000


def artifact_key(kind: str, name: str) -> str:
    """Keys take only a-z, 0-9 and hyphens, so a hash keeps apart the names that differ in something else."""
    slug = re.sub("[^a-z0-9]+", "-", name.lower()).strip("-")[:80]
    return f"{kind}-{slug}" if slug == name else f"{kind}-{slug}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


async def if_possible(call: Awaitable[T]) -> T | None:
    try:
        return await call
    except Exception as error:
        get_run_logger().warning("Prefect could not be updated (%s). The run folder is whole.", type(error).__name__)
        return None


async def publish_markdown(kind: str, name: str, markdown: str) -> None:
    if len(markdown) > LONGEST_REPORT:
        markdown = markdown[:LONGEST_REPORT].rpartition("\n")[0] + "\n\nThe rest is in the run folder."
    await if_possible(acreate_markdown_artifact(markdown, key=artifact_key(kind, name)))


async def publish_results(batch: Batch) -> None:
    folder = batch.run.folder
    rows = case_rows(batch.results(), batch.domain, evidence=batch.player.evidence)
    shown = await folder.call(nsmallest, MOST_ROWS, rows, lambda row: row["ended"] != "failed")
    lines = await folder.call(summary, batch.results, batch.domain)
    lines |= {"Run folder": batch.run.location} | (
        {"Stopped": batch.gate.stop_reason} if batch.gate.stop_reason else {}
    )
    await publish_markdown("summary", batch.run.name, summary_markdown(batch.run.name, lines))
    if shown:
        about = "Failed cases first." if len(shown) < MOST_ROWS else f"The first {MOST_ROWS} cases; report.md has all."
        await if_possible(acreate_table_artifact(shown, key=artifact_key("results", batch.run.name), description=about))
