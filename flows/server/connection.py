"""Which server to use: the one in Prefect's settings, the one that `up` started, or a private one."""

import asyncio
import os
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from switch_tasks import InputError

from .private import PrivateServer

PATIENCE = 15
"""Seconds in which a server that has gone may come back."""

unsent = threading.Event()
"""Set once Prefect holds updates for a server that has gone."""


def address_file() -> Path:
    """Where `up` leaves its address."""
    from prefect.settings import get_current_settings

    return get_current_settings().home / "switch-tasks-up.url"


@dataclass(frozen=True)
class Connection:
    ui: str | None = None
    private: PrivateServer | None = None

    async def ready(self) -> None:
        if self.private:
            await self.private.ready()


async def _trouble() -> Exception | None:
    """Why the current server cannot be used. Its health check alone would pass without a key."""
    from prefect.client.orchestration import get_client

    try:
        async with asyncio.timeout(10), get_client() as client:
            await client.read_flows(limit=1)
    except Exception as error:
        return error
    return None


async def while_up(work: asyncio.Future[Any]) -> bool:
    """Wait for work that needs the server, unless that has gone: Prefect would keep trying for minutes."""
    answered = time.monotonic()
    while not unsent.is_set() and (await asyncio.wait([work], timeout=2))[1]:
        if not await _trouble():
            answered = time.monotonic()
        elif time.monotonic() - answered > PATIENCE:
            unsent.set()
    return work.done()


@asynccontextmanager
async def connected() -> AsyncIterator[Connection]:
    """Point Prefect at a server, which may not be `ready` yet."""
    os.environ.setdefault("DO_NOT_TRACK", "1")
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    from prefect.settings import get_current_settings

    if url := get_current_settings().api.url:
        if trouble := await _trouble():
            raise InputError(_remedy(urlsplit(url).netloc.rpartition("@")[2], trouble))
        async with _using(url):
            yield Connection(get_current_settings().ui_url)
        return
    if address_file().is_file():
        async with _using(url := address_file().read_text()):
            if not await _trouble():
                yield Connection(url.removesuffix("/api"))
                return
    server = PrivateServer()
    try:
        async with _using(server.url):
            yield Connection(private=server)
    finally:
        await asyncio.to_thread(server.stop)


def _remedy(host: str, trouble: Exception) -> str:
    if getattr(getattr(trouble, "response", None), "status_code", None) in (401, 403):
        return (
            f"The Prefect server at {host} refuses the key. "
            "Set PREFECT_API_AUTH_STRING, or for Prefect Cloud PREFECT_API_KEY."
        )
    return f"No Prefect server answers at {host}. Start it, unset PREFECT_API_URL, or use --inline."


@asynccontextmanager
async def _using(url: str) -> AsyncIterator[None]:
    from prefect import settings
    from prefect.context import AsyncClientContext

    from ..internals.client import drain

    changes: dict[Any, Any] = {
        settings.PREFECT_API_URL: url,
        settings.PREFECT_SERVER_EPHEMERAL_ENABLED: False,
        settings.PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED: url == settings.PREFECT_API_URL.value(),
    }
    with settings.temporary_settings(changes):
        async with AsyncClientContext():
            try:
                yield
            finally:
                await while_up(drain())
