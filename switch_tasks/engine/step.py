"""One step's requests: sent together, each written down as it arrives, and never sent twice."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import cast

from pydantic_core import to_json

from ..deciders.base import Reply
from ..errors import TooLongError
from ..questions.answers import Answer, Answers, ChoiceAnswer, Shown
from ..questions.kinds import ChoiceQuestion, Question
from ..questions.picks import Pick
from ..questions.views import Cut
from ..runs.trace import StepRecord
from ..toolkit.awaiting import all_finished
from .fitting import combined, narrowed, rounds, shown
from .planning import Asked, Draft, Planner
from .sending import Sender

Replies = dict[str, Reply]
"""By request key."""

SHRINKS = 4


class Step:
    """What the loop hands to the function that performs it, which calls `ask` or finds `key` in a cache."""

    def __init__(self, number: int, asked: Mapping[str, Question | Pick], planner: Planner, sender: Sender) -> None:
        self.number = number
        self.name = planner.domain.step_name(planner.case, planner.state, list(asked))
        self._asked, self._planner, self._sender = asked, planner, sender
        self._model = planner.domain.model
        self.questions = {id: shown(q, self._model.limits) if isinstance(q, Pick) else q for id, q in asked.items()}
        self._first: list[Draft] = []
        self._cached: Replies = {}
        self._sent: dict[str, Draft] = {}
        self._replies: Replies = {}
        self._answers: dict[str, Answer] | None = None

    async def plan(self) -> None:
        self._first = await self._drafts(self._split(self.questions))

    def key(self, scope: str) -> str:
        """The cache key: the exact requests, the endpoint, the model and a scope such as the repeat number."""
        model = self._model
        made_of = [[draft.key for draft in self._first], model.endpoint, model.signature, scope]
        return hashlib.sha256(to_json(made_of)).hexdigest()

    async def ask(self) -> Replies:
        """Send what is still unanswered. Safe to call again after a failure."""
        self._answers = await self._settle(self.questions, self._first)
        return self._replies

    async def finish(self, replies: Replies) -> tuple[Answers, StepRecord]:
        """The answers that follow from `replies`, which came from `ask` or from a cache."""
        if self._answers is None:
            self._cached = replies
            self._answers = await self._settle(self.questions, self._first)
        seen = {
            part.origin: Shown(draft.request.state, draft.cuts) for draft in self._sent.values() for part in draft.parts
        }
        cuts = [*self._cut_choices(), *(cut for draft in self._sent.values() for cut in draft.cuts)]
        record = StepRecord(self.number, self.name, self.questions, self._answers, cuts, list(self._replies))
        return Answers(self._asked, self._answers, seen), record

    def _cut_choices(self) -> Iterable[Cut]:
        for id, pick in self._asked.items():
            question = cast(ChoiceQuestion, self.questions[id])
            if isinstance(pick, Pick) and (dropped := len(pick.choices) - len(question.options)):
                yield Cut(id, dropped, "choices")

    def _split(self, questions: Mapping[str, Question]) -> dict[str, list[Asked]]:
        split = {}
        for id, question in questions.items():
            limit = getattr(self._asked[id], "limit", None)
            heats = rounds(question, limit, self._model.limits) if isinstance(question, ChoiceQuestion) else []
            split[id] = [Asked(f"{id}.round{n}", id, heat) for n, heat in enumerate(heats, 1)]
            if len(heats) <= 1:
                split[id] = [Asked(id, id, question)]
        return split

    async def _drafts(self, split: dict[str, list[Asked]]) -> list[Draft]:
        return await self._planner.drafts([part for parts in split.values() for part in parts if not _forced(part)])

    async def _settle(self, questions: Mapping[str, Question], drafts: list[Draft] | None = None) -> dict[str, Answer]:
        split = self._split(questions)
        got = await self._send_all(await self._drafts(split) if drafts is None else drafts, SHRINKS)
        answers = {id: [_forced(part) or got[part.id] for part in parts] for id, parts in split.items()}
        heats = {id: cast(list[ChoiceAnswer], each) for id, each in answers.items() if len(each) > 1}
        finals = {id: narrowed(cast(ChoiceQuestion, questions[id]), (a.choice for a in heats[id])) for id in heats}
        winners = cast(dict[str, ChoiceAnswer], await self._settle(finals)) if finals else {}
        return {id: combined(heats[id], winners[id]) if id in heats else answers[id][0] for id in questions}

    async def _send_all(self, drafts: list[Draft], shrinks: int) -> dict[str, Answer]:
        replies = await all_finished([self._send(draft, shrinks) for draft in drafts])
        return {id: answer for answers in replies for id, answer in answers.items()}

    async def _send(self, draft: Draft, shrinks: int) -> dict[str, Answer]:
        if draft.bases and draft.key not in self._cached and (known := self._sender.partly_known(self.number, draft)):
            return await self._send_all(await self._planner.divided(draft, known), shrinks)
        try:
            reply = await self._sender.reply(self.number, draft, self._cached.get(draft.key))
        except TooLongError as error:
            if shrinks and (smaller := await self._planner.smaller(draft)):
                return await self._send_all(smaller, shrinks - 1)
            raise TooLongError(f"{error} It could not be made small enough; try a lower --limit window=N.") from None
        self._sent[draft.key], self._replies[draft.key] = draft, reply
        return reply.answers


def _forced(part: Asked) -> ChoiceAnswer | None:
    if isinstance(part.question, ChoiceQuestion) and len(part.question.options) == 1:
        return ChoiceAnswer.likeliest(dict.fromkeys(part.question.options, 1.0))
    return None
