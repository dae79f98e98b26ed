"""The embedded model: entailment and embedding networks behind the interface of a decision model."""

import asyncio
import hashlib
import math
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from ...errors import AccessError, InputError, ModelError
from ...questions.answers import Answer, BoolAnswer, ChoiceAnswer, ScoreAnswer
from ...questions.kinds import BoolQuestion, ChoiceQuestion, Question
from ..base import Decider, Limits, Model, Reply, Request
from .choosing import classified, option_scores
from .grading import Grader
from .hub import EMBEDDER, GRADER, RERANKER, SCREENER, Weights, require_extra
from .models import count_input_tokens, embedder, import_libraries, scorer
from .premises import State

ADAPTER_VERSION = "2"
"""Raise it whenever a change here changes answers, so that cached ones are not reused."""
QUESTIONS_AT_ONCE = 48
"""Enough to fill the networks' batches. With more, every request would end as late as the last."""


class LocalDecider(Decider):
    """`name` is an entailment model's hub name or folder. It takes the place of both default graders."""

    def __init__(self, name: str | None = None) -> None:
        require_extra("local", "The embedded model", "Or name a service, such as --model typesafe/jev-latest.")
        named = name not in (None, "fast")
        graders = [Weights(str(name))] if named else [SCREENER, GRADER]
        identities = [weights.identity() for weights in (*graders, RERANKER, EMBEDDER)]
        small, *large = map(scorer, graders, identities)
        self._grader = Grader(small, large[0] if large else None, scorer(RERANKER))
        self._named = named
        self._turns = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore]()
        identity = hashlib.sha256(repr([ADAPTER_VERSION, identities]).encode()).hexdigest()[:32]
        self._version = f"{name or 'local'}@{identity[:8]}"
        limits = Limits(window=32_000, total_window=64_000, price=0)
        self.model = Model(id=f"local/{name}" if name else "local", identity=identity, limits=limits)

    async def open(self) -> None:
        """The default networks load when a question needs them. A named one loads now, as it may be unfit."""
        await (self._grader.small.load() if self._named else import_libraries())

    async def preload(self) -> None:
        """Download and load every network now, so that no request waits for one."""
        for network in filter(None, [self._grader.small, self._grader.large, self._grader.matcher, embedder()]):
            await network.load()

    async def decide(self, request: Request) -> Reply:
        if request.images:
            raise ModelError("The embedded model takes no images.")
        state = State(request.state)
        turns = self._turns.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(QUESTIONS_AT_ONCE))

        async def answer(question: Question) -> Answer:
            async with turns:
                return await self._answer(state, question)

        try:
            answers = await asyncio.gather(*map(answer, request.questions.values()))
            tokens = await count_input_tokens(request)
        except InputError as error:
            raise AccessError(str(error)) from None  # Without its weights, no other request will fare better.
        return Reply(dict(zip(request.questions, answers, strict=True)), self._version, tokens)

    async def _answer(self, state: State, question: Question) -> Answer:
        if isinstance(question, ChoiceQuestion):
            scores = await option_scores(self._grader, state, question.instructions, question.options)
            return ChoiceAnswer.likeliest(dict(zip(question.options, _softmax(scores), strict=True)))
        paragraphs, asked = state.read_for(question.instructions)
        if isinstance(question, BoolQuestion):
            return BoolAnswer(_softmax([await self._yes(state, paragraphs, asked, question), 0])[0])
        return ScoreAnswer(_softmax(await classified(self._grader, paragraphs, asked, question.levels)))

    async def _yes(self, state: State, paragraphs: list[str], asked: str, question: BoolQuestion) -> float:
        """A description of yes or no that is a whole statement counts as much as the question does.

        After a lead-in such as "Check this claim:", the descriptions speak of the claim and not of the state.
        """
        framed = question.instructions.endswith(f": {asked}")
        readings = [(asked, 1), *([] if framed else [(question.if_true, 1), (question.if_false, -1)])]
        odds = [
            sign * await self._grader.log_odds(state, paragraphs, text)
            for text, sign in readings
            if text is not None and (text is asked or len(text.split()) > 2)
        ]
        return sum(odds) / len(odds)


def _softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    weights = [math.exp(score - top) for score in scores]
    total = sum(weights)
    return [round(weight / total, 6) for weight in weights]
