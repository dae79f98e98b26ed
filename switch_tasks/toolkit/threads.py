"""Blocking work in a thread, which can learn that nobody waits for it any more."""

import asyncio
from collections.abc import Callable
from contextvars import ContextVar
from threading import Event

from ..errors import INTERRUPTED, Stopped

_cancelled: ContextVar[Event | None] = ContextVar("cancelled", default=None)


async def in_thread[T](function: Callable[..., T], *arguments: object) -> T:
    """As `asyncio.to_thread`. Once this is cancelled, `check_cancelled` raises in the thread."""
    cancelled = Event()
    token = _cancelled.set(cancelled)
    try:
        return await asyncio.to_thread(function, *arguments)
    finally:
        cancelled.set()
        _cancelled.reset(token)


def check_cancelled() -> None:
    """Long work calls this now and then, so that Ctrl-C and Cancel need not wait for it."""
    cancelled = _cancelled.get()
    if cancelled and cancelled.is_set():
        raise Stopped(INTERRUPTED)
