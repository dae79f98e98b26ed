"""A batch for a schedule: each night gets its own run folder, and is checked against the nights before."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC
from typing import Annotated, Any

from prefect import State, flow, get_client, get_run_logger
from prefect.client.schemas.filters import FlowRunFilter
from prefect.events import emit_event
from prefect.runtime import deployment, flow_run
from prefect.states import Failed
from pydantic import Field

from switch_tasks import InputError, Run
from switch_tasks.analysis.alarm import Alarm
from switch_tasks.analysis.nights import remove_night, trend, trend_section
from switch_tasks.analysis.pruning import expired
from switch_tasks.analysis.regressions import Check
from switch_tasks.analysis.sections import sections_markdown
from switch_tasks.runs.locations import open_folder

from .batch import run_batch
from .endings import guarded
from .internals.client import also_sync
from .opening import Location, Locations
from .settings import Settings
from .tracking.abandoned import close_subflows
from .tracking.artifacts import delete_artifacts, if_possible, publish_markdown
from .tracking.watch import run_tag

REGRESSION, LOST_COVERAGE = "switch-tasks.regression", "switch-tasks.lost-coverage"
NIGHTS_IN_TREND = 60
Share = Annotated[float, Field(ge=0, lt=1)]


def _tonight() -> str:
    """Named for when it was due, so that a late start or a retry after midnight finds the same folder."""
    return f"{flow_run.scheduled_start_time.astimezone(UTC):%Y-%m-%dT%H%M%SZ}"


@also_sync
@flow(name="nightly", flow_run_name=_tonight, persist_result=False, on_crashed=[close_subflows])
async def nightly_flow(
    cases: Locations,
    runs: Location,
    model: str = "local",
    threshold: Share = 0.02,
    settings: Settings = Settings(),  # noqa: B008
    baseline: str | None = None,
    max_lost: Share = 0.02,
    keep_nights: Annotated[int, Field(ge=1)] | None = None,
) -> State[Any]:
    """Run cases into a new folder, and emit an event if they got worse or too many have no result.

    Args:
        cases: Datasets, case folders or folders above them: absolute paths on the worker, or URLs such as s3://b/cases.
        runs: The folder that holds a run folder for each night.
        model: provider/model, such as typesafe/jev-latest; or local, the embedded model.
        threshold: A fall in the score of more than this, and beyond the usual noise, is a regression. 0.02 is 2 points.
        settings: Everything else.
        baseline: A night's name, or a run folder, to hold every night to.
        max_lost: The share of tasks that may have no result before lost coverage is an alert.
        keep_nights: Delete older nights and their Prefect records. Those with corrections or a baseline stay.
    """
    name = _tonight()
    ending = await run_batch(cases, (open_folder(runs) / name).location, model, settings)
    if not (ending.is_completed() or ending.is_failed()):
        return ending  # Someone stopped it. The next night checks its cases too.

    async def check() -> State[Any]:
        alarm = await asyncio.to_thread(Alarm, runs, name, threshold, max_lost, baseline or None)
        _alert(alarm, threshold)
        await asyncio.to_thread(alarm.save)
        await publish_markdown("changes", _schedule(), alarm.markdown())
        if keep_nights and not alarm.problem:  # A mistyped baseline must not cost the real one.
            await _prune(runs, await asyncio.to_thread(expired, runs, alarm.tonight, keep_nights))
        if shown := await asyncio.to_thread(trend, runs, NIGHTS_IN_TREND):
            await publish_markdown("trend", _schedule(), "".join(sections_markdown([trend_section(shown)])))
        return Failed(message=f"{alarm.problem} {ending.message}") if alarm.problem else ending

    return await guarded(check(), settings)


def _schedule() -> str:
    return deployment.name or "nightly"


def _alert(alarm: Alarm, threshold: float) -> None:
    for note in alarm.notes:
        get_run_logger().warning("%s", note)
    if alarm.regressions:
        worst = min(alarm.regressions, key=lambda check: check.paired.change.value)
        difference = worst.paired.difference
        figures: dict[str, Any] = {
            "difference": difference and difference.value,
            "interval": difference and [difference.low, difference.high],
            "threshold": threshold,
            "within_noise": worst.within_noise,
            "against": worst.paired.baseline,
            "criteria": [shift.text for shift in worst.paired.fallen()],
            "changes": alarm.changes.count if alarm.changes else 0,
        }
        _emit(REGRESSION, "Regression", alarm, alarm.regressions, figures)
    if alarm.losses:
        pairs = [check.paired for check in alarm.losses]
        counts = {"lost": sum(len(each.lost) for each in pairs), "tasks": sum(each.tasks for each in pairs)}
        _emit(LOST_COVERAGE, "Lost coverage", alarm, alarm.losses, counts)


def _emit(event: str, title: str, alarm: Alarm, checks: Sequence[Check], figures: dict[str, Any]) -> None:
    summary = " ".join(check.message for check in checks)
    get_run_logger().warning("%s: %s", title, summary)
    emit_event(
        event,
        resource={"prefect.resource.id": f"switch-tasks.nightly.{_schedule()}", "prefect.resource.name": _schedule()},
        payload={
            "summary": summary,
            **figures,
            "candidates": [check.paired.candidate for check in checks],
            "run": alarm.tonight.location,
            "before": alarm.before and alarm.before.location,
        },
    )


async def _prune(runs: str, nights: Sequence[Run]) -> None:
    for run in nights:
        # Only the folder tells which records are its own, so it stays until they are gone.
        if await if_possible(_delete_records(run)):
            await asyncio.to_thread(remove_night, runs, run)
            get_run_logger().info("Pruned the night of %s.", run.name)


async def _delete_records(run: Run) -> bool:
    """Task runs and logs go with their flow run. Artifacts do not."""
    client = get_client()
    with suppress(InputError):  # A night that never began has none.
        tagged = FlowRunFilter.model_validate({"tags": {"all_": [run_tag(run)]}})
        while records := await client.read_flow_runs(flow_run_filter=tagged):
            await delete_artifacts(*(record.id for record in records))
            for record in records:
                await client.delete_flow_run(record.id)
    return True
