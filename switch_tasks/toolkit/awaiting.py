"""Waiting for several jobs."""

import asyncio
from collections.abc import Awaitable, Sequence
from typing import cast


async def all_finished[T](jobs: Sequence[Awaitable[T]]) -> list[T]:
    """Like gather, but a failure waits for the others, whose work is under way and may be paid for."""
    if len(jobs) == 1:
        return [await jobs[0]]
    results = await asyncio.gather(*jobs, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return cast(list[T], results)
