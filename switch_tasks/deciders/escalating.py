"""Two models as one: the second is asked what the first is unsure of."""

import asyncio
from dataclasses import replace

from ..questions.answers import validated
from .base import CompoundDecider, Decider, Escalation, Limits, Reply, Request, Send

BELOW = 0.6
"""The confidence under which an answer is unsure. For yes or no, that is a probability between 0.2 and 0.8."""
THEN = " then "
"""Joins the two in an id, and in the version that answered."""


class EscalatingDecider(CompoundDecider):
    def __init__(self, first: Decider, second: Decider, below: float = BELOW) -> None:
        self._first, self._second, self._below = first, second, below
        one, other = first.model, second.model
        self.cases_at_once = first.cases_at_once
        self.model = one.model_copy(
            update={
                "id": one.id + THEN + other.id,
                "identity": one.identity and other.identity and one.identity + THEN + other.identity,
                "stands_for": one.stands_for or one.id,
                "limits": _shared(one.limits, other.limits),
                "escalation": Escalation(first=one, second=other, below=below),
            }
        )

    async def open(self) -> None:
        await asyncio.gather(self._first.open(), self._second.open())

    async def close(self) -> None:
        await asyncio.gather(self._first.close(), self._second.close())

    async def decide_through(self, request: Request, send: Send) -> Reply:
        if not _can_see(self._first, request):
            return await self._escalated(request, send)
        reply = await self._first.decide_through(request, send)
        answers = validated(request.questions, reply.answers)
        unsure = [id for id, answer in answers.items() if answer.confidence < self._below]
        if not unsure or not _can_see(self._second, request):
            return reply
        second = await self._escalated(request.only(unsure), send)
        return replace(reply.plus(second), model=reply.model + THEN + second.model)

    def vouches_for(self, reply: Reply) -> bool:
        versions = zip((self._first, self._second), reply.model.split(THEN), strict=False)
        return all(decider.vouches_for(replace(reply, model=version)) for decider, version in versions)

    async def _escalated(self, request: Request, send: Send) -> Reply:
        reply = await self._second.decide_through(request, send)
        answers = validated(request.questions, reply.answers)
        return replace(reply, answers={id: replace(answer, by=self._second.model.id) for id, answer in answers.items()})


def _can_see(decider: Decider, request: Request) -> bool:
    return not request.images or decider.model.limits.images is not None


def _shared(first: Limits, second: Limits) -> Limits:
    """What both models take. The price is that of a request that goes to both."""
    sizes = ("window", "options", "levels", "questions", "body_bytes")
    least = {name: min(filter(None, [getattr(first, name), getattr(second, name)]), default=None) for name in sizes}
    seeing = filter(None, [first.images, second.images])
    return first.model_copy(
        update=least
        | {
            "total_window": min(limits.total_window or limits.window for limits in (first, second)),
            "images": min(seeing, key=lambda images: images.count, default=None),
            "price": None if first.price is None or second.price is None else first.price + second.price,
        }
    )
