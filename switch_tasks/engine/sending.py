"""A case's way to its answers: its own journal, then the caches, then the model. Each is written down."""

import time
from dataclasses import dataclass, replace

from ..deciders.base import Reply, Request, Usage
from ..errors import ModelError
from ..runs.journal import Fitted, Journal
from .gate import Bill, Gate
from .reuse import AnswerCache, Keys


@dataclass(frozen=True)
class Sender:
    gate: Gate
    journal: Journal
    cache: AnswerCache
    keys: Keys

    async def reply(self, step: int, draft: Fitted, cached: Reply | None) -> Reply:
        """`cached` is what Prefect's cache holds for this request."""
        if written := self.journal.reply(step, draft.key):
            return written
        if cached and self.gate.decider.vouches_for(cached):
            return await self._reused(step, draft, Reply(cached.answers, cached.model))
        async with self.cache.claim(draft.request, self.keys.of(step, draft.request, draft.bases)) as claim:
            known = {id: each.answer for id, each in claim.known.items()}
            if not claim.unknown.questions:
                return await self._reused(step, draft, Reply(known, next(iter(claim.known.values())).version))
            started, bill = time.perf_counter(), Bill()
            claim.reply = await self._ask(step, draft, claim.unknown, bill)
            answers = known | claim.reply.answers
            reply = replace(claim.reply, answers={id: answers[id] for id in draft.request.questions})
            seconds, billed = time.perf_counter() - started, None if bill.usage == reply.usage else bill.usage
            await self.journal.write(step, draft, reply=reply, seconds=seconds, reused=list(known), billed=billed)
            return reply

    def partly_known(self, step: int, draft: Fitted) -> set[str]:
        """The questions whose answers are known, unless that is all of them."""
        if self.journal.reply(step, draft.key):
            return set()
        known = self.cache.known(self.keys.of(step, draft.request, draft.bases))
        return set(known) if len(known) < len(draft.request.questions) else set()

    async def _reused(self, step: int, draft: Fitted, reply: Reply) -> Reply:
        free = replace(reply, cost=0.0)
        await self.journal.write(step, draft, reply=free, cached=True)
        return free

    async def _ask(self, step: int, draft: Fitted, request: Request, bill: Bill) -> Reply:
        try:
            return await self.gate.decide(request, bill)
        except BaseException as error:
            if isinstance(error, ModelError) or bill.usage != Usage():
                await self.journal.write(step, draft, error=str(error) or "No reply came.", billed=bill.usage)
            raise
