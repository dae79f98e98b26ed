"""A server for one run. It stops when its standard input closes, which happens however the run ends."""

import asyncio
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from switch_tasks.toolkit.loopback import listen

from .tuning import collect_seldom, tune

LAST_SECONDS = 5.0
"""How long it may go on recording after a run that was killed."""


class PrivateServer:
    """It has an address at once. Requests wait until it is ready."""

    def __init__(self) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        with listen(0) as listener:
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/api"
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(listener.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                pass_fds=[listener.fileno()],
                start_new_session=True,  # Ctrl-C reaches the run first, and the server can record how that ended.
            )

    async def ready(self) -> None:
        """Raises OSError if it could not start."""
        assert self._process.stdout
        if await asyncio.to_thread(self._process.stdout.readline):
            return
        self._errors.seek(0)
        lines = [line for line in self._errors.read().decode(errors="replace").splitlines() if "Error" in line]
        raise OSError(f"The Prefect server did not start. {lines[-1] if lines else ''}")

    def stop(self) -> None:
        """Returns once it has recorded all that it was sent."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(b"finish\n")
            self._process.stdin.flush()
        self._process.wait()
        self._errors.close()


def _serve() -> None:
    finish = threading.Event()
    threading.Thread(target=_watch_the_run, args=[finish], daemon=True).start()
    tune(private=True)
    collect_seldom()
    from .app import Server

    @asynccontextmanager
    async def ready() -> AsyncIterator[None]:
        os.write(1, b"ready\n")
        os.dup2(2, 1)  # Nobody reads that pipe from here on.
        yield

    def stop_when_told() -> None:
        finish.wait()
        server.should_exit = True

    sys.stdout = sys.stderr
    server = Server(ready(), private=True)
    threading.Thread(target=stop_when_told, daemon=True).start()
    server.run([socket.socket(fileno=int(sys.argv[1]))])
    os._exit(0)  # Tearing down the interpreter would keep the run waiting for nothing.


def _watch_the_run(finish: threading.Event) -> None:
    while os.read(0, 64):
        finish.set()
    finish.set()
    threading.Timer(LAST_SECONDS, os._exit, [1]).start()


if __name__ == "__main__":
    _serve()
