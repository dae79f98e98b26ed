"""Prefect's server, mended so that a busy batch on SQLite neither stalls nor loses task runs.

This module and `sqlite` lean on the server's internals. tests/flows/test_batch.py notices if they move.
"""

import asyncio
import os
import socket
from collections.abc import Callable

import uvicorn
from filelock import FileLock
from prefect.server.api.server import create_app
from prefect.server.utilities.messaging.memory import Topic
from prefect.settings import get_current_settings

from switch_tasks.toolkit.loopback import OwnRequestsOnly

from .sqlite import use_sqlite
from .tuning import settle_memory


class Server(uvicorn.Server):
    def __init__(
        self, *, private: bool, on_ready: Callable[[], None], on_stop: Callable[[], None] = lambda: None
    ) -> None:
        settings = get_current_settings()
        url = settings.server.database.connection_url
        if url and url.get_secret_value().startswith("sqlite"):
            use_sqlite(url.get_secret_value())
        app = OwnRequestsOnly(create_app(ephemeral=private, final=True))
        super().__init__(
            uvicorn.Config(
                app, log_level="error", access_log=False, ws_per_message_deflate=False, timeout_keep_alive=60
            )
        )
        self.config.timeout_graceful_shutdown = 2
        self._on_ready, self._on_stop = on_ready, on_stop
        self._migrating = FileLock(os.path.join(settings.home, "switch-tasks-start.lock"))

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        with self._migrating:  # Two runs may start on one new database.
            await super().startup(sockets)
        if self.started:
            settle_memory()
            self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._on_stop()
        # Task runs arrive as events. The recorder writes out what it holds as it stops, but not what is queued for it.
        quiet = 0
        while quiet < 3 and not self.force_exit:
            queued = any(not each._queue.empty() for each in Topic.by_name("events")._subscriptions)
            quiet = 0 if queued else quiet + 1
            await asyncio.sleep(0.03)
        await super().shutdown(sockets)
