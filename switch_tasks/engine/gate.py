"""The one way to a decider for a whole batch: its pace, its retries and its spending."""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from itertools import count

from ..deciders.base import Decider, Reply, Request, Usage
from ..errors import AccessError, Stopped, TransientError, describe
from ..questions.answers import validated
from ..questions.views import count_tokens

ATTEMPTS = 8
FIRST_DELAY, LONGEST_DELAY = 0.2, 8.0
LONGEST_PAUSE = 600.0
GRACE = 2.0
"""Seconds for requests in flight to come back once a batch is stopped."""
OUTAGE = 10
"""So many requests given up with no success between them mean that the service is down."""


class Pace:
    """When the next request may start. Workers swap in one that they share."""

    def __init__(self, per_minute: float | None = None) -> None:
        self.per_minute = per_minute
        self.paused_until = 0.0
        self._next_start = 0.0

    async def pause(self, seconds: float) -> None:
        self.paused_until = max(self.paused_until, time.time() + seconds)

    async def turn(self) -> None:
        while (wait := max(self.paused_until, self._next_start) - time.time()) > 0:
            await asyncio.sleep(wait)
        if self.per_minute:
            self._next_start = time.time() + 60 / self.per_minute


class Gate:
    """Sends at most `concurrency` requests at once: fewer after an overload, and more again with each success."""

    def __init__(self, decider: Decider, concurrency: int, max_cost: float | None = None) -> None:
        self.decider = decider
        self.concurrency = concurrency
        self.max_cost = max_cost
        self.pace = Pace()
        self.usage = Usage()
        self.spent_elsewhere = 0.0
        """By earlier batches in the same folder, and by other workers."""
        self.stop_reason: str | None = None
        self.out_of_money = False
        self._stopping = asyncio.Event()
        self._deadlines: set[asyncio.Timeout] = set()
        self._opening: asyncio.Task[None] | None = None
        self._allowed = float(concurrency)
        self._slowed_at = 0.0
        self._room = asyncio.Condition()
        self._in_flight = 0
        self._promised = 0.0
        self._given_up = 0

    def open(self) -> asyncio.Task[None]:
        """Start loading the model, once, without waiting for it."""
        self._opening = self._opening or asyncio.create_task(self._open())
        return self._opening

    async def close(self) -> None:
        if self._opening:
            self._opening.cancel()
            await self.decider.close()

    def stop(self, reason: str, grace: float = GRACE) -> Stopped:
        """Start no more requests, and give up on those that are not back within `grace` seconds."""
        self.stop_reason = self.stop_reason or reason
        asyncio.get_running_loop().call_later(grace, self._cut_off)
        return Stopped(self.stop_reason)

    def stop_for_cost(self) -> Stopped:
        self.out_of_money = self.out_of_money or not self.stop_reason
        reason = f"The next request would take the run past its limit of ${self.max_cost:g}; raise --max-cost."
        return self.stop(reason, grace=60)  # What is in flight is being paid for.

    async def stopped(self) -> None:
        """Returns once a stop's grace is over."""
        await self._stopping.wait()

    def check(self) -> None:
        if self.stop_reason:
            raise Stopped(self.stop_reason)

    async def decide(self, request: Request) -> Reply:
        """A validated, priced reply. Raises Stopped if the batch must end, ModelError if only this request failed."""
        self.check()
        try:
            async with asyncio.timeout(None) as deadline:
                self._deadlines.add(deadline)
                return await self._retried(request)
        except TimeoutError:
            self.check()
            raise
        finally:
            self._deadlines.discard(deadline)

    def _cut_off(self) -> None:
        self._stopping.set()
        while self._deadlines:
            self._deadlines.pop().reschedule(0)

    async def _retried(self, request: Request) -> Reply:
        await asyncio.shield(self.open())
        for attempt in count(1):
            try:
                return await self._attempt(request)
            except AccessError as error:
                raise self.stop(str(error)) from None
            except TransientError as error:
                if attempt >= ATTEMPTS * (2 if error.overloaded else 1):
                    self._given_up += 1
                    if self._given_up >= OUTAGE:
                        raise self.stop(f"The model's service seems to be down. {error}") from None
                    raise
                if error.retry_after is None:
                    await asyncio.sleep(min(FIRST_DELAY * 2 ** (attempt - 1), LONGEST_DELAY) * random.uniform(0.5, 1))
        raise AssertionError("unreachable")

    async def _open(self) -> None:
        try:
            await self.decider.open()
        except Exception as error:
            self.stop(f"{self.decider.model.id} could not be loaded. {describe(error)}")

    async def _attempt(self, request: Request) -> Reply:
        async with self._slot(request):
            sent_at = time.monotonic()
            try:
                reply = await self.decider.decide(request)
            except TransientError as error:
                await self._back_off(error, sent_at)
                raise
            self._allowed = min(self._allowed + 0.25, self.concurrency)
            self._given_up = 0
            cost = self._price(reply.input_tokens) if reply.cost is None else reply.cost
            self.usage += replace(reply.usage, cost=cost)
        return replace(reply, answers=validated(request.questions, reply.answers), cost=cost)

    async def _back_off(self, error: TransientError, sent_at: float) -> None:
        # Requests that were already in flight at the last slow-down say nothing new.
        if error.overloaded and sent_at > self._slowed_at:
            self._allowed, self._slowed_at = max(1, self._allowed * 0.7), time.monotonic()
        if error.retry_after and error.retry_after > LONGEST_PAUSE:
            raise self.stop(f"The service asks for a wait of {error.retry_after / 60:.0f} minutes. {error}")
        if error.retry_after:
            await self.pace.pause(error.retry_after)

    @asynccontextmanager
    async def _slot(self, request: Request) -> AsyncIterator[None]:
        async with self._room:
            await self._room.wait_for(lambda: self._in_flight < int(self._allowed))
            self._in_flight += 1
        promised = 0.0
        try:
            self.check()
            await self.pace.turn()
            self.check()
            promised = self._promise(request)
            yield
        finally:
            self._in_flight -= 1
            self._promised -= promised
            async with self._room:
                self._room.notify(max(0, int(self._allowed) - self._in_flight))

    def _promise(self, request: Request) -> float:
        """Set a request's likely cost aside, so that those in flight cannot carry the run past its limit."""
        if self.max_cost is None:
            return 0.0
        likely = self._price(count_tokens([request.state, request.questions]) + 300) or 0.0
        if self.spent_elsewhere + (self.usage.cost or 0) + self._promised + likely > self.max_cost:
            raise self.stop_for_cost()
        self._promised += likely
        return likely

    def _price(self, tokens: int) -> float | None:
        price = self.decider.model.limits.price
        return None if price is None else tokens * price / 1e6
