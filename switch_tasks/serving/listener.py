"""A port, and an application listening on it."""

from collections.abc import Callable

import uvicorn

from ..toolkit.loopback import listen
from .app import App


class Listener:
    """Takes the port at once, so that a clash is reported before a model loads. Port 0 takes any free one."""

    def __init__(self, app: App, host: str, port: int) -> None:
        self._app = app
        self._socket = listen(port, host)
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
