"""An instruction model in this process. It writes nothing: the logits of the options' labels are its answer."""

from collections.abc import Sequence

from ...questions.answers import Answer
from ...questions.kinds import Question
from ..base import Limits, Model, Request
from ..prompts import SYSTEM, labels, question_text, state_text
from .base import EmbeddedDecider, answer_of
from .hub import Weights
from .models import replier

OPTIONS = 26


class InstructionDecider(EmbeddedDecider):
    """Asks each question as it is written, as a chat server would be asked."""

    cases_at_once = 1

    def __init__(self, id: str, weights: Weights) -> None:
        window = weights.window() * 3 // 4  # The engine only estimates tokens.
        limits = Limits(window=window, options=OPTIONS, price=0, prompt_cache=True)
        super().__init__(Model(id=id, kind="chat", limits=limits), [weights])
        self._replier = replier(weights, SYSTEM, weights.identity())

    async def open(self) -> None:
        await self._replier.load()

    async def _answers(self, request: Request) -> Sequence[Answer]:
        shown, questions = state_text(request.state), request.questions.values()
        logits = await self._replier(_prompt(shown, question) for question in questions)
        return list(map(answer_of, questions, logits, strict=True))


def _prompt(shown: str, question: Question) -> tuple[str, tuple[str, ...]]:
    return f"{shown}\n\n{question_text(question)}", tuple(labels(question))
