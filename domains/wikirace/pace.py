"""Wikimedia's limits, kept by all of a machine's processes together through lock files."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

AT_ONCE = 3
MARGIN = 1.03
"""Requests that leave evenly do not arrive evenly."""
LONGEST_PAUSE = 300


class Pace:
    def __init__(self, folder: Path, per_minute: float) -> None:
        self._gap = 60 / per_minute * MARGIN
        self._queue = asyncio.Lock()
        self._slots = [folder / f"slot-{n}.lock" for n in range(AT_ONCE)]
        self._next, self._next_lock = folder / "next", [folder / "next.lock"]

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Held while one request flies."""
        async with _one_of(self._slots, self._queue):
            while (wait := await self._claim()) > 0:
                await asyncio.sleep(wait)
            yield

    async def pause(self, seconds: float) -> None:
        async with _one_of(self._next_lock):
            self._next.write_text(str(time.time() + max(self._wait(), min(seconds, LONGEST_PAUSE))))

    async def _claim(self) -> float:
        """Take the present moment, or say how long to wait before trying again."""
        async with _one_of(self._next_lock):
            if (wait := self._wait()) <= 0:
                self._next.write_text(str(time.time() + self._gap))
            return wait

    def _wait(self) -> float:
        with suppress(OSError, ValueError):
            wait = float(self._next.read_text()) - time.time()
            return wait if wait <= max(LONGEST_PAUSE, self._gap) else 0  # Or else the clock was set back.
        return 0


@asynccontextmanager
async def _one_of(paths: Sequence[Path], queue: asyncio.Lock | None = None) -> AsyncIterator[None]:
    """Hold any one of some lock files. Those who share a `queue` get theirs in order."""
    async with queue or asyncio.Lock():
        while not (lock := next(filter(None, map(_acquired, paths)), None)):
            await asyncio.sleep(0.02)
    try:
        yield
    finally:
        lock.release()


def _acquired(path: Path) -> FileLock | None:
    lock = FileLock(path, blocking=False)
    with suppress(Timeout):
        lock.acquire()
        return lock
    return None
