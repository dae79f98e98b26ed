"""One writer at a time, by a lease that passes on when its holder dies or falls silent."""

import asyncio
import os
import socket
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..errors import LeaseError, Stopped
from .storage import Folder

SECONDS = 30.0


class Holder(BaseModel):
    token: str
    host: str
    pid: int
    started: float
    expires: float

    @property
    def alive(self) -> bool:
        """On this machine a dead holder is known at once; elsewhere, when its lease runs out."""
        if self.host == _this_host() and _start_time(self.pid) != self.started:
            return False
        return time.time() < self.expires


class Lease:
    """Holders are numbered files in a folder. The highest holds the lease, and only one process can create the next."""

    def __init__(self, parent: Folder, name: str, what: str) -> None:
        self._parent, self._name, self._what = parent, name, what
        self._folder = parent / name
        self._file, self._token, self._renewed = "", uuid.uuid4().hex, 0.0

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        await self._folder.call(self._acquire)
        heartbeat = asyncio.create_task(self._beat())
        try:
            yield
        finally:
            heartbeat.cancel()
            with suppress(Stopped):
                await self._folder.call(self._release)

    def check(self) -> None:
        """Call before writing: a process that was suspended may have lost its lease."""
        if time.time() - self._renewed > SECONDS / 2:
            self._renew()

    def holder(self) -> Holder | None:
        """Whoever holds the lease now."""
        holder = self._latest()[1]
        return holder if holder and holder.alive else None

    def _acquire(self) -> None:
        number, holder = self._latest()
        if holder and holder.alive:
            raise LeaseError(f"{self._what} is in use by process {holder.pid} on {holder.host.partition('/')[0]}.")
        self._file = f"{number + 1:06d}"
        if not self._folder.create(self._file, self._claim()):
            raise LeaseError(f"{self._what} was just taken by another process.")
        self._renewed = time.time()

    def _renew(self) -> None:
        if not self._mine():
            raise LeaseError(f"{self._what} was taken over by another process.")
        self._folder.write(self._file, self._claim())
        self._renewed = time.time()

    def _release(self) -> None:
        if self._mine():
            self._parent.remove(self._name)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(SECONDS / 4)
            with suppress(Stopped):  # The next `check` reports it.
                await self._folder.call(self._renew)

    def _mine(self) -> bool:
        holder = self._latest()[1]
        return holder is not None and holder.token == self._token

    def _latest(self) -> tuple[int, Holder | None]:
        if not (names := [name for name in self._folder.names() if name.isdigit()]):
            return 0, None
        for _ in range(5):  # A claim is empty for a moment while it is being made.
            if (claim := self._folder.read(names[-1])) is None:
                return self._latest()
            with suppress(ValidationError):
                return int(names[-1]), Holder.model_validate_json(claim)
            time.sleep(0.05)
        return int(names[-1]), None

    def _claim(self) -> bytes:
        pid, expires = os.getpid(), time.time() + SECONDS
        holder = Holder(token=self._token, host=_this_host(), pid=pid, started=_own_start_time(pid), expires=expires)
        return holder.model_dump_json().encode()


@cache
def _this_host() -> str:
    # Containers can share a host name while each numbers its own processes.
    namespace = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()}/{namespace.stat().st_ino if namespace.exists() else 0}"


@cache
def _own_start_time(pid: int) -> float:
    """By its number, which a fork changes."""
    return _start_time(pid) or 0


def _start_time(pid: int) -> float | None:
    """Seconds after boot, which tells a process from a later one with its number and survives a change of the clock."""
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE:
            return round(process.create_time() - psutil.boot_time(), 1)
    return None
