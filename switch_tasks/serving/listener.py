"""A port, and an application listening on it."""

import socket
from collections.abc import Callable

import uvicorn

from ..errors import InputError
from .app import App


class Listener:
    """Takes the port at once, so that a clash is reported before a model loads. Port 0 takes any free one."""

    def __init__(self, app: App, host: str, port: int) -> None:
        self._app = app
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family, backlog=2048)
        except OSError as error:
            raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from None
        # asyncio sets this only on sockets that it made. Without it, each reply waits 40 ms between head and body.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"
        config = uvicorn.Config(
            app, lifespan="off", ws="none", log_config=None, access_log=False, proxy_headers=False,
            timeout_keep_alive=75, timeout_graceful_shutdown=5,
        )  # fmt: skip
        self.server = uvicorn.Server(config)

    async def run(self, ready: Callable[[], object]) -> None:
        """Load the model, call `ready`, and serve until Ctrl-C or `server.should_exit`."""
        with self._socket:
            try:
                await self._app.decider.open()
                # A run loads networks as it needs them, but here the first client would wait, and might time out.
                if preload := getattr(self._app.decider, "preload", None):
                    await preload()
                ready()
                await self.server.serve([self._socket])
            finally:
                await self._app.decider.close()
