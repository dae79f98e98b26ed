"""The internals of Prefect's client: its engines, its signal handler and its background senders."""

import asyncio
import logging
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import Any, Protocol
from uuid import uuid4

import prefect.utilities.engine as prefect_engine
from prefect import Flow, State, get_client
from prefect._internal import control_listener
from prefect._internal.compatibility.async_dispatch import is_in_async_context
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext
from prefect.events.worker import EventsWorker
from prefect.flow_engine import AsyncFlowRunEngine
from prefect.logging.handlers import APILogWorker
from prefect.logging.loggers import flow_run_logger
from prefect.results import ResultStore
from prefect.states import Cancelling
from prefect.transactions import get_transaction

_engine: Any = prefect_engine


class Listener(Protocol):
    def on_event(self, fields: dict[str, Any]) -> None: ...

    def on_log(self, record: logging.LogRecord) -> None: ...


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_emit_event = _engine.emit_event


def _divert_event(**fields: Any) -> Any:
    listener = _listener.get()
    return listener.on_event(fields) if listener else _emit_event(**fields)


def _divert_log(record: logging.LogRecord) -> bool:
    listener = _listener.get()
    if listener and not str(record.msg).startswith("Finished in state Completed"):
        listener.on_log(record)
    return listener is None


# Both pass everything on, except inside `detached_flow_run`.
_engine.emit_event = _divert_event
logging.getLogger("prefect.task_runs").addFilter(_divert_log)


@contextmanager
def detached_flow_run(flow: Flow[..., Any], store: ResultStore, listener: Listener) -> Iterator[None]:
    """Tasks in here go through Prefect's engine, but tell `listener` what they would tell the server."""
    context = FlowRunContext(
        flow=flow,
        flow_run=FlowRun(flow_id=uuid4(), name=flow.name, run_count=1),
        client=get_client(),
        task_runner=flow.task_runner,
        result_store=store,
        persist_result=False,
    )
    token = _listener.set(listener)
    try:
        with context:
            yield
    finally:
        _listener.reset(token)


def keep_out_of_cache() -> None:
    """The task engine would cache whatever state a task returns, unless that is Failed."""
    if transaction := get_transaction():
        transaction.write_on_commit = False


def has_hooks(flow: Flow[..., Any]) -> bool:
    kinds = "running", "completion", "failure", "cancellation", "crashed"
    return any(getattr(flow, f"on_{kind}_hooks") for kind in kinds)


async def call_hooks(flow: Flow[..., Any], run: FlowRun, state: State[Any]) -> None:
    engine: Any = AsyncFlowRunEngine(flow=flow, flow_run=run)
    engine.logger = flow_run_logger(run, flow)
    engine._started_with_in_process_parent_flow_run_context = True
    await engine.call_hooks(Cancelling(message=state.message) if state.is_cancelled() else state)


def heartbeat(flow: Flow[..., Any], run: FlowRun) -> dict[str, Any]:
    """The fields of the event that Prefect's engine would send."""
    resource, related = AsyncFlowRunEngine(flow=flow, flow_run=run)._build_heartbeat_event_template()
    return {"event": "prefect.flow-run.heartbeat", "resource": resource, "related": related}


def suspend(state: State[Any]) -> None:
    """When the current flow returns, it leaves its run in this state and ends its process."""
    if context := FlowRunContext.get():
        context.flow_run_suspension_request.mark_requested(state)


def is_suspended() -> bool:
    context = FlowRunContext.get()
    return context is not None and context.flow_run_suspension_request.is_requested()


@contextmanager
def sigterm_deferred(wind_down: Callable[[bool], object], *, pass_on: bool = True) -> Iterator[None]:
    """Prefect answers SIGTERM with an exception at any line. In here it calls `wind_down(cancelled)` and waits."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    loop, received = asyncio.get_running_loop(), threading.Event()

    def handler(*_: object) -> None:
        received.set()
        loop.call_soon_threadsafe(wind_down, control_listener.get_intent() == "cancel")

    # A worker says why it sends the signal only to a process whose handler goes by this name.
    named, _engine._prefect_sigterm_handler = _engine._prefect_sigterm_handler, handler
    installed = signal.signal(signal.SIGTERM, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, installed)
        _engine._prefect_sigterm_handler = named
    if received.is_set() and pass_on:
        signal.raise_signal(signal.SIGTERM)


def drain() -> asyncio.Future[Any]:
    """Done when the events and logs that travel in the background have been sent."""
    return asyncio.gather(EventsWorker.drain_all(), APILogWorker.drain_all())  # type: ignore[arg-type]


class _AlsoSync(Flow[..., Any]):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        call = super().__call__(*args, **kwargs)
        if FlowRunContext.get() is None or is_in_async_context():
            return call
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            return asyncio.run(call)
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(copy_context().run, asyncio.run, call).result()

    def with_options(self, **options: Any) -> Flow[..., Any]:
        return also_sync(super().with_options(**options))


def also_sync(flow: Flow[..., Any]) -> Flow[..., Any]:
    """Lets a sync flow or task call this async flow with no `await`."""
    flow.__class__ = _AlsoSync
    return flow
