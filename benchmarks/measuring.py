"""What the benchmarks share: scratch folders, servers, and timing whole processes."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import httpx
import psutil

from .walk import WALK

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("SWITCH_TASKS_TEST_DATA", ROOT.parent / "shared" / "data"))
PEERS = ROOT / "benchmarks" / "peers"
PEERS_PYTHON = ROOT / ".venv-peers" / "bin" / "python"
PROGRAM = [Path(sys.executable).with_name("switch-tasks")]
Row = dict[str, object]

_scratch = tempfile.TemporaryDirectory(prefix="switch-tasks-bench-")


def fresh() -> Path:
    """An empty folder, removed at exit."""
    return Path(tempfile.mkdtemp(dir=_scratch.name))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def new_home() -> dict[str, str]:
    return {"PREFECT_HOME": str(fresh()), "PREFECT_SERVER_ANALYTICS_ENABLED": "false", "DO_NOT_TRACK": "1"}


def run_command(cases: Path, out: Path, *more: object, domain: str = WALK) -> list[object]:
    return [*PROGRAM, "run", cases, "--out", out, "--domain", domain, "--model", "typesafe/jev-latest", *more]


@dataclass(frozen=True)
class Timed:
    started: float
    seconds: float
    megabytes: float
    """The process's own peak, without its children."""
    output: str


def timed(command: Sequence[object], env: dict[str, str] | None = None, *, watch_memory: bool = False) -> Timed:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, peak = time.time(), 0
        process = subprocess.Popen(
            list(map(str, command)), env=os.environ | (env or {}), cwd=fresh(), stdout=output, stderr=errors
        )
        while watch_memory and process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
            time.sleep(0.05)
        status, seconds = process.wait(), time.time() - started
        output.seek(0), errors.seek(0)
        if status:
            raise RuntimeError(f"{command} failed: {output.read()[-2000:]}{errors.read()[-2000:]}")
        return Timed(started, seconds, peak / 2**20, output.read())


@contextmanager
def background(command: Sequence[object], env: dict[str, str] | None = None) -> Iterator[subprocess.Popen]:
    words, pipes = list(map(str, command)), {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(words, env=os.environ | (env or {}), text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


@dataclass(frozen=True)
class Jev:
    url: str

    @property
    def env(self) -> dict[str, str]:
        return {"TYPESAFE_BASE_URL": self.url, "TYPESAFE_API_KEY": uuid4().hex}

    def received(self) -> list[dict]:
        """The requests since the last call."""
        return httpx.delete(f"{self.url}/record").json()["received"]


@contextmanager
def loopback_jev(latency: float = 0) -> Iterator[Jev]:
    with background([sys.executable, "-m", "switch_tasks.testing.server", "--latency", latency]) as server:
        yield Jev(server.stdout.readline().strip())


@contextmanager
def prefect_server(*command: object) -> Iterator[dict[str, str]]:
    """Starts one on a new database, and yields the environment of its clients."""
    port, env = free_port(), new_home()
    with background([*command, "--port", port], env) as server:
        url = f"http://127.0.0.1:{port}/api"
        while not _answers(f"{url}/health"):
            assert server.poll() is None, f"{command} did not start"
            time.sleep(0.2)
        time.sleep(3)  # Its services start after it answers.
        yield env | {"PREFECT_API_URL": url}


def _answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(url).is_success
    return False


def cpu_seconds() -> float:
    """Of this process, and of those that it started and that have ended."""
    return sum(os.times()[:4])


def times(ratio: float) -> str:
    return f"{ratio:.2f}x"
