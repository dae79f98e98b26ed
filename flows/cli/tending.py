"""What `up` does beside serving: it leaves its address, keeps a worker, and closes the runs of killed processes."""

import asyncio
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import psutil
from prefect.context import AsyncClientContext

from ..server.connection import address_file
from ..tracking.abandoned import close_abandoned

SECONDS_BETWEEN_CHECKS = 10
SECONDS_TO_END = 20


@asynccontextmanager
async def tended(ui: str, pool: str | None) -> AsyncIterator[None]:
    address_file().write_text(f"{ui}/api")
    checking = asyncio.create_task(_keep_checking())
    worker = _start_worker(pool) if pool else None
    print(f"The Prefect UI is at {ui}\nFor Prefect's own commands: export PREFECT_API_URL={ui}/api", flush=True)
    try:
        yield
    finally:
        address_file().unlink(missing_ok=True)
        checking.cancel()
        if worker:
            await asyncio.to_thread(_end, worker)
            await _check()


def _start_worker(pool: str) -> psutil.Popen:
    # In a session of its own: at Ctrl-C its runs must end before the server does, or they could not say so.
    command = [sys.executable, "-P", "-m", "prefect", "worker", "start", "--type", "process", "--pool", pool]
    return psutil.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)


def _end(worker: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        processes = [worker, *worker.children()]
        for end in psutil.Process.terminate, psutil.Process.kill:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    end(process)
            processes = psutil.wait_procs(processes, timeout=SECONDS_TO_END)[1]


async def _keep_checking() -> None:
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_CHECKS)
        await _check()


async def _check() -> None:
    with suppress(Exception):
        async with AsyncClientContext():
            await close_abandoned()
