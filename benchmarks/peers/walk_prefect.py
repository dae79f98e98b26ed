"""Prefect with its defaults: a subflow for each case, and a cached task for each step."""

import asyncio

from prefect import flow, task
from prefect.cache_policies import INPUTS
from walker import AT_ONCE, NAMES, STEPS, way

step = task(way, cache_policy=INPUTS, persist_result=True)


@flow
async def case(name: str) -> None:
    path = []
    for _ in range(STEPS):
        path = [*path, await step(name, path)]


@flow
async def batch() -> None:
    room = asyncio.Semaphore(AT_ONCE)

    async def limited(name: str) -> None:
        async with room:
            await case(name)

    await asyncio.gather(*map(limited, NAMES), return_exceptions=True)


asyncio.run(batch())
