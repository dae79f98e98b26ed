"""The internals of Prefect's server, mended so that a busy batch on SQLite neither stalls nor loses task runs."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import asynccontextmanager, nullcontext
from typing import Any, cast

import aiosqlite
from prefect.server.api.server import create_app
from prefect.server.database.configurations import AioSqliteConfiguration
from prefect.server.database.dependencies import set_database_config
from prefect.server.utilities.messaging.memory import Topic
from prefect.settings import get_current_settings
from starlette.types import ASGIApp

from . import SUBFLOWS_ROUTE
from .subflows import record_subflows

_in_thread: Callable[..., Any] = aiosqlite.Connection._execute


def prefect_app(*, private: bool) -> ASGIApp:
    url = get_current_settings().server.database.connection_url
    if url and url.get_secret_value().startswith("sqlite"):
        aiosqlite.Connection._execute = _execute  # type: ignore[method-assign,assignment]
        set_database_config(_OneWriter(url.get_secret_value()))
    app: Any = create_app(ephemeral=private, final=True)
    app.api_app.add_api_route(SUBFLOWS_ROUTE, record_subflows, methods=["POST"], include_in_schema=False)
    return cast(ASGIApp, app)


def events_are_queued() -> bool:
    return any(not each._queue.empty() for each in Topic.by_name("events")._subscriptions)


class _OneWriter(AioSqliteConfiguration):
    """A transaction that reads and then writes fails at once if another wrote meanwhile; so each begins as a writer.

    They queue here, because SQLite's own way to wait is to sleep and try again.
    """

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._turn = asyncio.Lock()
        self._writer: asyncio.Task[Any] | None = None

    @asynccontextmanager
    async def begin_transaction(self, session: Any, with_for_update: bool = False) -> AsyncGenerator[Any]:
        outer = self._writer if self._writer is asyncio.current_task() else None
        async with nullcontext() if outer else self._turn:
            self._writer = asyncio.current_task()
            try:
                async with super().begin_transaction(session, with_for_update=True) as transaction:
                    yield transaction
            finally:
                self._writer = outer


async def _execute(connection: aiosqlite.Connection, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A writer waits for nobody, and its statements take less time than the hop to a thread and back."""
    if connection.in_transaction:
        return function(*args, **kwargs)
    return await _in_thread(connection, function, *args, **kwargs)
