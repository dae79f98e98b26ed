"""The embedded model: entailment, embedding and instruction networks behind the interface of a decision model."""

import asyncio
import os
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from ...questions.answers import Answer
from ...questions.kinds import BoolQuestion, Question
from ..base import Decider, Limits, Model, Request
from .base import EmbeddedDecider, answer_of
from .choosing import Chooser
from .grading import Grader
from .hub import EMBEDDER, GRADER, INSTRUCTOR, RERANKER, SCREENER, Weights, require_extra
from .instructed import InstructionDecider
from .models import embedder, import_libraries, scorer
from .opinions import instructor
from .premises import State
from .verifying import Verifier

FAST = "fast"
QUESTIONS_AT_ONCE = 48
"""Enough to fill the networks' batches. With more, every request would end as late as the last."""


def local_decider(name: str | None = None) -> Decider:
    """For `local/NAME`. Plain `local` is the default model, or the one that $SWITCH_TASKS_LOCAL names."""
    require_extra("local", "The embedded model", "Or name a service, such as --model typesafe/jev-latest.")
    id = f"local/{name}" if name else "local"
    name = name or os.environ.get("SWITCH_TASKS_LOCAL")
    if not name or name == FAST:
        return EntailmentDecider(id, instructed=not name)
    weights = Weights(name)
    weights.identity()
    if any(kind.endswith(("ForCausalLM", "LMHeadModel")) for kind in weights.config().get("architectures") or []):
        return InstructionDecider(id, weights)
    return EntailmentDecider(id, weights)


class EntailmentDecider(EmbeddedDecider):
    """`own` takes the place of both default graders. If `instructed`, an instruction model gives a second opinion."""

    def __init__(self, id: str, own: Weights | None = None, *, instructed: bool = False) -> None:
        graders = [own] if own else [SCREENER, GRADER]
        model = Model(id=id, kind="entailment", limits=Limits(window=32_000, total_window=64_000, price=0))
        super().__init__(model, [*graders, RERANKER, EMBEDDER, *([INSTRUCTOR] if instructed else [])])
        self._own, self._instructed = own, instructed
        # Cases that take turns would push each other's text out of the instruction model's memory.
        self.cases_at_once = 1 if instructed else 2
        small = scorer(own, own.identity()) if own else scorer(SCREENER)
        self._grader = Grader(small, None if own else scorer(GRADER), scorer(RERANKER))
        self._verifier, self._chooser = Verifier(self._grader, instructed), Chooser(self._grader, instructed)
        self._turns = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore]()

    async def open(self) -> None:
        """The default networks load when a question needs them. A named one loads now, as it may be unfit."""
        await (self._grader.small.load() if self._own else import_libraries())

    async def preload(self) -> None:
        networks = [self._grader.small, self._grader.large, self._grader.matcher, embedder()]
        for network in filter(None, networks):
            await network.load()
        if self._instructed:
            await instructor().load()

    async def _answers(self, request: Request) -> Sequence[Answer]:
        state = State(request.state)
        turns = self._turns.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(QUESTIONS_AT_ONCE))

        async def answer(question: Question) -> Answer:
            async with turns:
                if isinstance(question, BoolQuestion):
                    return answer_of(question, [await self._verifier.log_odds(state, question), 0])
                return answer_of(question, await self._chooser.log_odds(state, question))

        return await asyncio.gather(*map(answer, request.questions.values()))
