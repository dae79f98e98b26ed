"""What the deciders that run networks in this process share."""

import hashlib
import math
from abc import abstractmethod
from collections.abc import Sequence

from ...errors import AccessError, InputError, ModelError
from ...questions.answers import Answer
from ...questions.kinds import Question
from ..base import Decider, Model, Reply, Request
from ..prompts import labels, weighed
from .hub import Weights
from .models import count_input_tokens

ADAPTER_VERSION = "5"
"""Raise it whenever a change in this folder changes answers, so that cached ones are not reused."""


class EmbeddedDecider(Decider):
    def __init__(self, model: Model, networks: Sequence[Weights]) -> None:
        identities = [weights.identity() for weights in networks]
        identity = hashlib.sha256(repr([ADAPTER_VERSION, identities]).encode()).hexdigest()[:32]
        self.model = model.model_copy(update={"identity": identity})
        self._version = f"{model.id.removeprefix('local/')}@{identity[:8]}"

    async def preload(self) -> None:
        """Download and load every network now, so that no request waits for one."""
        await self.open()

    async def decide(self, request: Request) -> Reply:
        if request.images:
            raise ModelError("The embedded model takes no images.")
        try:
            answers = await self._answers(request)
            tokens = await count_input_tokens(request)
        except InputError as error:
            raise AccessError(str(error)) from None  # Without its weights, no other request will fare better.
        return Reply(dict(zip(request.questions, answers, strict=True)), self._version, tokens)

    @abstractmethod
    async def _answers(self, request: Request) -> Sequence[Answer]:
        """In the order of the questions."""


def answer_of(question: Question, logits: Sequence[float]) -> Answer:
    """`logits` are those of its options, of its levels, or of yes and no."""
    top = max(logits)
    return weighed(question, {label: math.exp(x - top) for label, x in zip(labels(question), logits, strict=True)})
