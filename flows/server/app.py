"""Prefect's server in this process, for `up` and for a private one."""

import asyncio
import os
import socket
from contextlib import AbstractAsyncContextManager

import uvicorn
from filelock import FileLock
from prefect.settings import get_current_settings

from switch_tasks.toolkit.loopback import OwnRequestsOnly

from ..internals.server import events_are_queued, prefect_app
from .tuning import settle_memory


class Server(uvicorn.Server):
    """`while_serving` is entered once it answers, and left while it still does."""

    def __init__(self, while_serving: AbstractAsyncContextManager[object], *, private: bool) -> None:
        app = OwnRequestsOnly(prefect_app(private=private))
        super().__init__(
            uvicorn.Config(
                app, log_level="error", access_log=False, ws_per_message_deflate=False, timeout_keep_alive=60
            )
        )
        self.config.timeout_graceful_shutdown = 2
        self._while_serving = while_serving
        self._migrating = FileLock(os.path.join(get_current_settings().home, "switch-tasks-start.lock"))

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        with self._migrating:  # Two runs may start on one new database.
            await super().startup(sockets)
        if self.started:
            settle_memory()
            await self._while_serving.__aenter__()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._while_serving.__aexit__(None, None, None)
        # Task runs arrive as events. The recorder writes out what it holds as it stops, but not what is queued for it.
        quiet = 0
        while quiet < 3 and not self.force_exit:
            quiet = 0 if events_are_queued() else quiet + 1
            await asyncio.sleep(0.03)
        await super().shutdown(sockets)
