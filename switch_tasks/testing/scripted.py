"""Deciders that need no model."""

import random
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pydantic_core import to_json

from ..deciders.base import Decider, Limits, Model, Reply, Request
from ..errors import ModelError
from ..questions.answers import Answer, BoolAnswer, ChoiceAnswer, ScoreAnswer
from ..questions.kinds import BoolQuestion, ChoiceQuestion, Question, ScoreQuestion
from ..questions.views import count_tokens

Script = Callable[[Request], Mapping[str, Any]]


class ScriptedDecider(Decider):
    """Answers from a function of the request, or from a list with one entry a request.

    Either gives, by question id, a probability or a bool, an option's key, a level's number, or a whole answer.
    An exception in the list is raised. `requests` keeps what was asked.
    """

    def __init__(
        self,
        script: Script | Iterable[Mapping[str, Any] | Exception],
        *,
        limits: Limits | None = None,
        id: str = "scripted",
        identity: str | None = None,
    ) -> None:
        self.model = Model(id=id, identity=identity, limits=limits or Limits(price=0))
        self.requests: list[Request] = []
        self._script = script if callable(script) else _in_turn(script)

    async def decide(self, request: Request) -> Reply:
        self.requests.append(request)
        given = self._script(request)
        answers = {id: as_answer(question, given[id]) for id, question in request.questions.items() if id in given}
        return Reply(answers, self.model.id, count_tokens([request.state, request.questions]))


def at_random(seed: int = 0) -> Script:
    """A script whose answers follow from the seed and the request alone, whatever the order of requests."""

    def script(request: Request) -> dict[str, Answer]:
        chance = random.Random(to_json([seed, request.state, request.questions]))
        return {id: _random_answer(question, chance) for id, question in request.questions.items()}

    return script


def as_answer(question: Question, given: Any) -> Answer:
    if isinstance(given, BoolAnswer | ChoiceAnswer | ScoreAnswer):
        return given
    if isinstance(question, ChoiceQuestion):
        return ChoiceAnswer(given, {key: float(key == given) for key in question.options})
    if isinstance(question, ScoreQuestion):
        return ScoreAnswer([float(level == given) for level in range(len(question.levels))])
    return BoolAnswer(float(given))


def _random_answer(question: Question, chance: random.Random) -> Answer:
    if isinstance(question, BoolQuestion):
        return BoolAnswer(chance.random())
    outcomes = list(question.options if isinstance(question, ChoiceQuestion) else question.levels)
    weights = [chance.random() ** 4 + 1e-9 for _ in outcomes]
    total = sum(weights)
    shares = [weight / total for weight in weights]
    if isinstance(question, ScoreQuestion):
        return ScoreAnswer(shares)
    return ChoiceAnswer.likeliest(dict(zip(outcomes, shares, strict=True)))


def _in_turn(entries: Iterable[Mapping[str, Any] | Exception]) -> Script:
    remaining = iter(entries)

    def script(request: Request) -> Mapping[str, Any]:
        entry = next(remaining, ModelError(f"The script has no answer left for {list(request.questions)}."))
        if isinstance(entry, Exception):
            raise entry
        return entry

    return script
