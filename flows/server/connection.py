"""Which server to use: the one in Prefect's settings, the one that `up` started, or a private one."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from switch_tasks import InputError

from .private import PrivateServer

unsent = threading.Event()
"""Set once Prefect holds updates for a server that has gone."""


def address_file() -> Path:
    """Where `up` leaves its address."""
    from prefect.settings import get_current_settings

    return get_current_settings().home / "switch-tasks-up.url"


async def is_up() -> bool:
    """Whether the current server answers."""
    from prefect.client.orchestration import get_client

    with suppress(Exception):
        async with asyncio.timeout(10), get_client() as client:
            return await client.api_healthcheck() is None
    return False


async def while_up(work: asyncio.Future[Any]) -> bool:
    """Wait for work that needs the server, unless that has gone: Prefect would keep trying for minutes."""
    while not unsent.is_set() and (await asyncio.wait([work], timeout=2))[1]:
        if not await is_up():
            unsent.set()
    return work.done()


@asynccontextmanager
async def connected() -> AsyncIterator[str | None]:
    """Point Prefect at a server. Yields the address of its UI, or None for a private server."""
    os.environ.setdefault("DO_NOT_TRACK", "1")
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    from prefect.settings import get_current_settings

    if url := get_current_settings().api.url:
        async with _using(url):
            if not await is_up():
                host = urlsplit(url).netloc.rpartition("@")[2]
                raise InputError(
                    f"No Prefect server answers at {host}. Start it, unset PREFECT_API_URL, or use --inline."
                )
            yield get_current_settings().ui_url
        return
    if address_file().is_file():
        async with _using(url := address_file().read_text()):
            if await is_up():
                yield url.removesuffix("/api")
                return
    server = PrivateServer()
    try:
        await asyncio.to_thread(__import__, "prefect.flow_engine")  # While the server starts.
        async with _using(await server.url()):
            yield None
    finally:
        await asyncio.to_thread(server.stop)


@asynccontextmanager
async def _using(url: str) -> AsyncIterator[None]:
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker
    from prefect.settings import PREFECT_API_URL, PREFECT_SERVER_EPHEMERAL_ENABLED, temporary_settings

    with temporary_settings({PREFECT_API_URL: url, PREFECT_SERVER_EPHEMERAL_ENABLED: False}):
        try:
            yield
        finally:
            # Task runs and logs travel in the background.
            await while_up(asyncio.gather(EventsWorker.drain_all(), APILogWorker.drain_all()))  # type: ignore[arg-type]
