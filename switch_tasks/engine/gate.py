"""The one way to a decider for a whole batch: its pace, its retries and its spending."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

from ..deciders.base import Call, Decider, Reply, Request, Usage
from ..errors import AccessError, ModelError, Stopped, TooLongError, TransientError, describe
from ..questions.answers import validated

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


@dataclass
class Bill:
    """All that one request may have been billed, however it ended: each try, and replies that were of no use."""

    usage: Usage = field(default_factory=Usage)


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
        self.ledger: Callable[[float], Awaitable[None]] | None = None
        """Told each paid call's estimate before it is sent and the correction after, so that a crash forgets none."""
        self.on_wait: Callable[[float], None] = lambda seconds: None
        """Told when the service makes the whole batch wait."""
        self.stop_reason: str | None = None
        self.out_of_money = False
        self._stopping = asyncio.Event()
        self._deadlines: set[asyncio.Timeout] = set()
        self._opening: asyncio.Task[None] | None = None
        self._allowed = float(concurrency)
        self._slowed_at = 0.0
        self._room = asyncio.Condition()
        self._in_flight = 0
        self._released = asyncio.Event()
        self._released.set()
        self._promises: list[float] = []
        self._settled = asyncio.Event()
        self._underestimate = 1.0
        """The most by which a call's cost has passed its estimate."""
        self._given_up = 0

    def open(self) -> asyncio.Task[None]:
        """Start loading the model, once, without waiting for it."""
        self._opening = self._opening or asyncio.create_task(self._open())
        return self._opening

    async def close(self) -> None:
        if self._opening:
            self._opening.cancel()
            await self.decider.close()

    def hold(self) -> None:
        """Start no request until `release`. Those in flight finish."""
        if not self.stop_reason:
            self._released.clear()

    def release(self) -> None:
        self._released.set()

    def stop(self, reason: str, grace: float = GRACE) -> Stopped:
        """Start no more requests, and give up on those that are not back within `grace` seconds."""
        self.stop_reason = self.stop_reason or reason
        self.release()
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

    async def decide(self, request: Request, bill: Bill | None = None) -> Reply:
        """A validated, priced reply. Raises Stopped if the batch must end, ModelError if only this request failed."""
        self.check()
        try:
            async with asyncio.timeout(None) as deadline:
                self._deadlines.add(deadline)
                await asyncio.shield(self.open())
                reply = await self.decider.decide_through(request, partial(self._retried, bill or Bill()))
                return replace(reply, answers=validated(request.questions, reply.answers))
        except TimeoutError:
            self.check()
            raise
        finally:
            self._deadlines.discard(deadline)

    def _cut_off(self) -> None:
        self._stopping.set()
        while self._deadlines:
            self._deadlines.pop().reschedule(0)

    async def _retried(self, bill: Bill, call: Call) -> Reply:
        for attempt in count(1):
            try:
                return await self._attempt(bill, call)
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

    async def _attempt(self, bill: Bill, call: Call) -> Reply:
        async with self._slot():
            sent_at = time.monotonic()
            try:
                reply = await self._paid(bill, call)
            except TransientError as error:
                await self._back_off(error, sent_at)
                raise
            self._allowed = min(self._allowed + 0.25, self.concurrency)
            self._given_up = 0
            return reply

    async def _back_off(self, error: TransientError, sent_at: float) -> None:
        # Requests that were already in flight at the last slow-down say nothing new.
        if error.overloaded and sent_at > self._slowed_at:
            self._allowed, self._slowed_at = max(1, self._allowed * 0.7), time.monotonic()
        if error.retry_after and error.retry_after > LONGEST_PAUSE:
            raise self.stop(f"The service asks for a wait of {error.retry_after / 60:.0f} minutes. {error}")
        if error.retry_after:
            if time.time() + error.retry_after > self.pace.paused_until + 1:  # The others in flight say the same.
                self.on_wait(error.retry_after)
            await self.pace.pause(error.retry_after)

    @asynccontextmanager
    async def _slot(self) -> AsyncIterator[None]:
        async with self._room:
            await self._room.wait_for(lambda: self._in_flight < int(self._allowed))
            self._in_flight += 1
        try:
            await self._released.wait()
            self.check()
            await self.pace.turn()
            yield
        finally:
            self._in_flight -= 1
            async with self._room:
                self._room.notify(max(0, int(self._allowed) - self._in_flight))

    async def _paid(self, bill: Bill, call: Call) -> Reply:
        """Make the call. Its estimate counts as spent, unless the reply or the error tells better."""
        estimate = await self._promise(call.most_cost or 0)
        used = Usage(cost=estimate, unconfirmed_cost=estimate)
        try:
            await self._enter(estimate)
            reply = await call.make()
            used = reply.usage
            if call.most_cost and reply.cost:
                self._underestimate = max(self._underestimate, reply.cost / call.most_cost)
            return reply
        except ModelError as error:
            if (cost := _known_cost(error)) is not None:
                used = Usage(cost=cost)
            raise
        finally:
            self.usage += used
            bill.usage += used
            self._promises.remove(estimate)
            self._settled.set()
            await self._enter((used.cost or 0) - estimate)

    async def _promise(self, most_cost: float) -> float:
        """Set a call's estimate aside, so that those in flight cannot carry the run past its limit."""
        while True:
            await self._released.wait()
            self.check()
            estimate = most_cost * self._underestimate
            spent = self.spent_elsewhere + (self.usage.cost or 0)
            if self.max_cost is None or spent + sum(self._promises) + estimate <= self.max_cost:
                self._promises.append(estimate)
                return estimate
            if spent + estimate > self.max_cost:
                raise self.stop_for_cost()
            self._settled.clear()  # Those in flight may cost less than was set aside.
            await self._settled.wait()

    async def _enter(self, dollars: float) -> None:
        if self.ledger and dollars:
            await self.ledger(dollars)


def _known_cost(error: ModelError) -> float | None:
    refused = isinstance(error, AccessError | TooLongError) or (isinstance(error, TransientError) and error.overloaded)
    return 0.0 if error.cost is None and refused else error.cost
