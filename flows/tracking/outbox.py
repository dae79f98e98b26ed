"""Telling the server about a batch's cases, at the server's own pace. What it did not take is sent again."""

import asyncio
import logging
import time
from collections.abc import Awaitable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from heapq import nsmallest
from typing import Any
from uuid import UUID, uuid4, uuid5

import httpx
from prefect import Flow, State, get_client
from prefect.client.schemas.actions import ArtifactCreate, FlowRunCreate
from prefect.client.schemas.objects import FlowRun
from prefect.events import Event
from prefect.events.related import object_as_related_resource, tags_as_related_resources
from prefect.settings import get_current_settings
from prefect.states import Running, to_state_create
from pydantic_core import to_jsonable_python

from switch_tasks.engine.cases import CaseRef
from switch_tasks.toolkit.awaiting import all_finished

from ..internals import SUBFLOWS_ROUTE
from ..internals.client import call_hooks, has_hooks, heartbeat
from ..opening import as_parameter
from .abandoned import PARENT
from .artifacts import artifact_key, retrying, shortened
from .watch import SECONDS, Watch

PAGE = 50
"""Cases, events or logs in one round or request."""
AT_ONCE = 4
"""More would only share the server's time."""
ROUND_SECONDS = 0.25
MOST_STEPS = 2000
"""Of one case, kept for a server that does not answer."""
REFUSALS = 3
"""After so many, a case goes unrecorded."""


@dataclass(eq=False)
class CaseRun:
    """A case's flow run, with what the server has yet to hear of it."""

    case: CaseRef
    key: str = field(default_factory=lambda: uuid4().hex)
    """So that a call whose reply was lost can be made again."""
    running: State[Any] = field(default_factory=Running)
    run: FlowRun | None = None
    ending: State[Any] | None = None
    report: str = ""
    cancelled: bool = False
    events: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The latest of each task run, which holds all that the earlier ones did."""
    logs: list[dict[str, Any]] = field(default_factory=list)
    is_recorded: bool = False
    refusals: int = 0
    lost_steps: int = 0
    next_heartbeat: float = 0.0

    def on_event(self, fields: dict[str, Any]) -> None:
        task_run = fields["resource"]["prefect.resource.id"]
        if task_run in self.events or len(self.events) < MOST_STEPS:
            self.events[task_run] = fields
        elif fields["payload"]["initial_state"] is None:
            self.lost_steps += 1

    def on_log(self, record: logging.LogRecord) -> None:
        if len(self.logs) < MOST_STEPS:
            self.log(record.getMessage(), record.levelno, getattr(record, "task_run_id", None))

    def log(self, message: str, level: int = logging.INFO, task_run_id: object = None) -> None:
        name = "prefect.task_runs" if task_run_id else "prefect.flow_runs"
        now = datetime.now(UTC)
        self.logs.append(dict(name=name, level=level, message=message, timestamp=now, task_run_id=task_run_id))  # noqa: C408

    def id_of(self, part: str) -> UUID:
        return uuid5(UUID(self.key), part)

    def artifact(self, flow_run_id: UUID) -> ArtifactCreate:
        key, report = artifact_key("case", self.case.id), shortened(self.report)
        return ArtifactCreate(type="markdown", key=key, data=report, flow_run_id=flow_run_id)

    def cancel(self) -> None:
        self.cancelled = True

    @property
    def has_new_state(self) -> bool:
        return not self.run or (self.ending is not None and self.run.state_type != self.ending.type)

    @property
    def has_news(self) -> bool:
        return bool(not self.run or self.events or self.logs or self.ending or time.time() > self.next_heartbeat)


async def tracking_task(parent: UUID, name: str, key: str) -> UUID:
    """What makes a flow run a subflow. Prefect's own is matched by call order, which mixes up cases on a retry."""
    task = {"flow_run_id": str(parent), "name": name, "task_key": "case", "dynamic_key": key}
    return UUID((await _post("/task_runs/", task)).json()["id"])


class Outbox:
    """In place of Prefect's flow engine, which calls the server ten times a case, five of them before it starts."""

    def __init__(self, flow: Flow[..., Any], parameters: dict[str, Any]) -> None:
        self.waiting: dict[CaseRun, None] = {}
        """Those that are open, or have ended without the server knowing, in the order of their turns."""
        self.lost_cases = self.lost_steps = 0
        self._flow, self._parameters = flow, parameters
        self._flow_id: UUID | None = None
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._takes_pages = True

    async def send(self, watch: Watch, last: asyncio.Future[Any]) -> None:
        """Returns when `last` is done and everything is sent."""
        with retrying(0):
            while self.waiting or not last.done():
                # Those that wrongly show as running come first, in case time runs out.
                news = (each for each in self.waiting if each.has_news)
                page = nsmallest(PAGE, news, key=lambda each: not (each.run and each.ending))
                try:
                    await self._send_page(page, watch)
                except Exception:
                    await asyncio.sleep(SECONDS)
                for each in page:
                    self._requeue(each, watch)
                if len(page) < PAGE:
                    await asyncio.wait([last], timeout=ROUND_SECONDS)

    async def _send_page(self, page: list[CaseRun], watch: Watch) -> None:
        self._flow_id = self._flow_id or await get_client().create_flow(self._flow)
        ended = [each for each in page if each.ending]
        if self._takes_pages:
            await self._record_together([each for each in page if each.has_new_state], watch)
        await all_finished([_counting_refusals([each], self._open(each, watch)) for each in page if not each.run])
        await _counting_refusals(page, self._send_steps(page))
        await all_finished([_counting_refusals([each], self._close(each)) for each in ended])

    async def _record_together(self, cases: list[CaseRun], watch: Watch) -> None:
        """In one call, if the server is ours. That leaves nothing for `_open` and `_close` to send."""
        if not cases:
            return
        sent = [(each, each.run or self._new_run(each, watch), each.ending) for each in cases]
        try:
            await _post(SUBFLOWS_ROUTE, [_as_subflow(each, run, watch.flow_run_id) for each, run, _ in sent])
        except httpx.HTTPStatusError as error:
            if _will_pass(error):
                raise
            self._takes_pages = False
            return
        for each, run, ending in sent:
            if not each.run:
                await self._opened(each, run, each.running, watch)
            if ending:
                each.report = ""
                await self._entered(run, ending)

    def _new_run(self, each: CaseRun, watch: Watch) -> FlowRun:
        ids = {"id": each.id_of("flow run"), "parent_task_run_id": each.id_of("task run")}
        begun = {"run_count": 1, "start_time": each.running.timestamp}
        return FlowRun.model_validate(self._fields(each, watch) | ids | begun)

    def _fields(self, each: CaseRun, watch: Watch) -> dict[str, Any]:
        return {
            "flow_id": self._flow_id,
            "flow_version": self._flow.version,
            "name": each.case.id,
            "parameters": to_jsonable_python({"case": as_parameter(each.case), **self._parameters}),
            "tags": watch.tags,
            "labels": {PARENT: str(watch.flow_run_id)},
            "idempotency_key": each.key,
        }

    async def _open(self, each: CaseRun, watch: Watch) -> None:
        # Far behind, a case that has ended is recorded in one call. That costs it its start time.
        is_behind = len(self.waiting) > 2 * PAGE and not has_hooks(self._flow)
        state = each.ending if each.ending and is_behind else Running()
        async with self._turns:
            task = await tracking_task(watch.flow_run_id, each.case.id, each.key)
            creation = FlowRunCreate(**self._fields(each, watch), parent_task_run_id=task, state=to_state_create(state))
            created = await _post("/flow_runs/", creation.model_dump(mode="json", exclude_unset=True))
        await self._opened(each, FlowRun.model_validate(created.json()), state, watch)

    async def _opened(self, each: CaseRun, run: FlowRun, state: State[Any], watch: Watch) -> None:
        each.run, watch.on_cancel[run.id] = run, each.cancel
        await self._entered(run, state)

    async def _send_steps(self, page: list[CaseRun]) -> None:
        events: list[Event] = []
        logs: list[dict[str, Any]] = []
        taken = {each: (dict(each.events), len(each.logs)) for each in page}
        for each in page:
            assert each.run
            related = [object_as_related_resource("flow-run", "flow-run", each.run)]
            related += tags_as_related_resources(each.run.tags)
            events += (Event.model_validate(fields | {"related": related}) for fields in each.events.values())
            logs += (log | {"flow_run_id": each.run.id} for log in each.logs)
            events += self._heartbeats(each)
        for path, items in ("/events", events), ("/logs/", logs):
            for start in range(0, len(items), 4 * PAGE):
                await _post(path, to_jsonable_python(items[start : start + 4 * PAGE]))
        for each, (sent, lines) in taken.items():
            each.events = {id: fields for id, fields in each.events.items() if sent.get(id) is not fields}
            del each.logs[:lines]

    def _heartbeats(self, each: CaseRun) -> list[Event]:
        if each.ending or time.time() < each.next_heartbeat:
            return []
        assert each.run
        seconds = get_current_settings().flows.heartbeat_frequency
        each.next_heartbeat = time.time() + (seconds or float("inf"))
        return [Event(**heartbeat(self._flow, each.run))] if seconds else []

    async def _close(self, each: CaseRun) -> None:
        assert each.run and each.ending
        client = get_client()
        async with self._turns:
            if each.report:
                await client.create_artifact(each.artifact(each.run.id))
                each.report = ""
            if each.has_new_state:
                await client.set_flow_run_state(each.run.id, each.ending, force=True)
                await self._entered(each.run, each.ending)
        each.is_recorded = True

    async def _entered(self, run: FlowRun, state: State[Any]) -> None:
        run.state, run.state_type, run.state_name = state, state.type, state.name
        if has_hooks(self._flow):
            await call_hooks(self._flow, run, state)

    def _requeue(self, each: CaseRun, watch: Watch) -> None:
        del self.waiting[each]
        if not each.is_recorded and each.refusals < REFUSALS:
            self.waiting[each] = None
            return
        self.lost_cases += not each.is_recorded
        self.lost_steps += each.lost_steps
        if each.run:
            watch.on_cancel.pop(each.run.id, None)


def _as_subflow(each: CaseRun, run: FlowRun, parent: UUID) -> Any:
    own = {"state", "state_type", "state_name"}
    states = filter(None, [each.running, each.ending])
    subflow = {
        "run": run.model_dump(exclude_unset=True, exclude=own),
        "parent": parent,
        "states": [state.model_dump(include={"id", "type", "name", "message", "timestamp"}) for state in states],
    }
    if each.report:
        subflow["report"] = each.artifact(run.id).model_dump() | {"id": each.id_of("report")}
    return to_jsonable_python(subflow)


async def _counting_refusals(concerned: list[CaseRun], call: Awaitable[None]) -> None:
    try:
        await call
    except Exception as error:
        for each in concerned:
            each.refusals += not _will_pass(error)
        raise


def _will_pass(error: Exception) -> bool:
    """Whether the server is away or busy, and has not refused."""
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in (408, 429, 502, 503, 504)
    return isinstance(error, httpx.TransportError | OSError)


async def _post(path: Any, body: Any) -> httpx.Response:
    return await get_client().request("POST", path, json=body)
