"""A route on our own servers that records many subflows at once, as rows and events like those of Prefect's routes.

Those take four calls for a subflow and some forty statements, which is most of the work in a batch of short cases.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, cast
from uuid import UUID

from prefect.server.database import provide_database_interface
from prefect.server.events.clients import PrefectServerEventsClient
from prefect.server.events.schemas import lifecycle
from prefect.server.events.schemas.events import Event
from prefect.server.models.events import flow_run_state_change_event
from prefect.server.models.flows import read_flow_labels
from prefect.server.schemas.core import Artifact, FlowRun
from prefect.server.schemas.states import State, StateDetails
from pydantic import BaseModel

Row = dict[str, Any]
_OF_A_FLOW_RUN = {
    "id",
    "flow_id",
    "flow_version",
    "name",
    "parameters",
    "tags",
    "idempotency_key",
    "parent_task_run_id",
}


class Subflow(BaseModel):
    """All that has happened to it so far, so sending it twice does no harm."""

    run: FlowRun
    parent: UUID
    states: list[State]
    """Running, and then its ending if it has one."""
    report: Artifact | None = None

    def tracking_task(self) -> Row:
        run, labels = self.run, {"prefect.flow-run.id": str(self.parent)}
        keys = {"flow_run_id": self.parent, "task_key": "case", "dynamic_key": run.idempotency_key}
        return {"id": run.parent_task_run_id, "name": run.name, "labels": labels, **keys, **self._progress()}

    def flow_run(self, flow_labels: Row) -> Row:
        labels = {**flow_labels, "prefect.flow.id": str(self.run.flow_id), **(self.run.labels or {})}
        row = self.run.model_dump(include=_OF_A_FLOW_RUN) | {"labels": labels, "job_variables": None}
        return row | self._progress() | {"state_id": None}  # It cannot point to a state that is not stored yet.

    def flow_run_states(self) -> list[Row]:
        details = StateDetails(flow_run_id=self.run.id, task_run_id=self.run.parent_task_run_id)
        return self._states(flow_run_id=self.run.id, state_details=details)

    def task_run_states(self) -> list[Row]:
        task = self.run.parent_task_run_id
        details = StateDetails(flow_run_id=self.parent, task_run_id=task, child_flow_run_id=self.run.id)
        return self._states(task_run_id=task, state_details=details)

    def _states(self, **more: Any) -> list[Row]:
        return [
            state.model_dump(include={"id", "type", "name", "message", "timestamp"}) | more for state in self.states
        ]

    def _progress(self) -> Row:
        started, last = self.states[0].timestamp, self.states[-1]
        return {
            **{f"state_{field}": getattr(last, field) for field in ("id", "type", "name", "timestamp")},
            "run_count": 1,
            "expected_start_time": started,
            "start_time": started,
            "end_time": last.timestamp if last.is_final() else None,
            "total_run_time": last.timestamp - started,
        }


async def record_subflows(subflows: list[Subflow]) -> None:
    """They are runs of one flow."""
    db = provide_database_interface()
    async with db.session_context(begin_transaction=True) as session:
        flow_labels = await cast(Any, read_flow_labels)(session, subflows[0].run.flow_id) or {}
        await _upsert(session, db.TaskRun, [each.tracking_task() for each in subflows])
        await _add_new(session, db.TaskRunState, [row for each in subflows for row in each.task_run_states()])
        runs = [each.flow_run(flow_labels) for each in subflows]
        await _upsert(session, db.FlowRun, runs)
        new = await _add_new(session, db.FlowRunState, [row for each in subflows for row in each.flow_run_states()])
        pointing = [run | {"state_id": each.states[-1].id} for run, each in zip(runs, subflows, strict=True)]
        await _upsert(session, db.FlowRun, pointing)
        events = [event for each in subflows for event in await _state_events(session, each, new)]
        events += await _add_reports(session, [each.report for each in subflows if each.report])
    async with PrefectServerEventsClient() as client:
        for event in events:
            await client.emit(event)


async def _state_events(session: Any, subflow: Subflow, new: set[UUID]) -> list[Event]:
    run: Any = subflow.run
    events = []
    for before, state in zip([None, *subflow.states], subflow.states, strict=False):
        if state.id in new:
            change = before.id if before else None, before, state.id, state
            events.append(await flow_run_state_change_event(session, state.timestamp, run, *change))
    return events


async def _add_reports(session: Any, reports: list[Artifact]) -> list[Event]:
    """Each becomes the latest of its key's collection."""
    db = provide_database_interface()
    time: Any = datetime.now(UTC)
    rows = [each.model_dump(include={"id", "key", "type", "data", "flow_run_id"}) for each in reports]
    new = await _add_new(session, db.Artifact, rows)
    latest = [{"latest_id": row.pop("id"), "created": time, **row} for row in rows if row["id"] in new]
    return [
        lifecycle.artifact_collection_created_event(collection, time)
        if collection.created == time
        else lifecycle.artifact_collection_updated_event(collection, time)
        for collection in await _upsert(session, db.ArtifactCollection, latest, "key", read_back=True)
    ]


async def _add_new(session: Any, model: Any, rows: list[Row]) -> set[UUID]:
    """Returns the ids of those that were not there yet."""
    table = model.__table__
    insert = provide_database_interface().queries.insert(table).on_conflict_do_nothing(index_elements=["id"])
    return set(await session.scalars(insert.returning(table.c.id), rows)) if rows else set()


async def _upsert(session: Any, model: Any, rows: list[Row], key: str = "id", read_back: bool = False) -> Sequence[Any]:
    if not rows:
        return []
    table = model.__table__
    insert = provide_database_interface().queries.insert(table)
    changes = {name: insert.excluded[name] for name in [*rows[0], "updated"] if name not in (key, "created")}
    insert = insert.on_conflict_do_update(index_elements=[key], set_=changes)
    stored = await session.execute(insert.returning(table) if read_back else insert, rows)
    return list(stored) if read_back else []
