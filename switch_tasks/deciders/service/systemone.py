"""TypeSafe's System One format, which nearly every service speaks, and the variations on it."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic_core import to_json

from ...errors import InvalidReplyError
from ...questions.answers import Answer, BoolAnswer, ChoiceAnswer, ScoreAnswer
from ...questions.kinds import BoolQuestion, ChoiceQuestion, Question, ScoreQuestion
from ..base import Limits, Request
from ..remote.providers import JEV
from .images import with_images

IMAGES_HEADER = "TypeSafe-Danger-Zone-Images"
LONG_CONTEXT_HEADER = "TypeSafe-Danger-Zone-Long-Context"


class SystemOne:
    def body(self, model: str, request: Request, image_form: str | None) -> dict[str, Any]:
        state = request.state if isinstance(request.state, str | dict | list) else to_json(request.state).decode()
        questions = {id: wire_question(question) for id, question in request.questions.items()}
        return {"model": model, **with_images(request, state, image_form), "questions": questions}

    def headers(self, request: Request, limits: Limits) -> dict[str, str]:
        return {}

    def unwrap(self, reply: dict[str, Any]) -> Any:
        """The part of a reply that has `answers`, `model` and `usage`."""
        return reply

    def answers(self, given: Any, questions: Mapping[str, Question]) -> dict[str, Answer]:
        if not isinstance(given, dict):
            raise InvalidReplyError("The model's answers are not listed by question.")
        return {id: _answer(id, given[id], question) for id, question in questions.items() if id in given}


class TypeSafe(SystemOne):
    def headers(self, request: Request, limits: Limits) -> dict[str, str]:
        long = limits.window > JEV.window or (limits.total_window or 0) > (JEV.total_window or 0)
        wanted = {IMAGES_HEADER: bool(request.images), LONG_CONTEXT_HEADER: long}
        return {name: "true" for name, on in wanted.items() if on}


class Cloudflare(SystemOne):
    def body(self, model: str, request: Request, image_form: str | None) -> dict[str, Any]:
        inner = super().body(model, request, image_form or ("list" if model.startswith("@cf/") else "assets"))
        return {"model": inner.pop("model"), "input": inner}

    def unwrap(self, reply: dict[str, Any]) -> Any:
        result = reply.get("result")
        return result.get("result") if isinstance(result, dict) and "answers" not in result else result


class _Given(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    type: str | None = None
    noul: float | None = None
    choice: str | None = None
    score: float | None = None
    probabilities: dict[str, float] | None = None
    stated: bool = False
    by: str | None = None
    """These two come from `switch-tasks serve`."""


def wire_question(question: Question) -> dict[str, Any]:
    if isinstance(question, BoolQuestion):
        meanings = {key: text for key, text in (("true", question.if_true), ("false", question.if_false)) if text}
        return {"type": "noul", "instructions": question.instructions, **({"criteria": meanings} if meanings else {})}
    criteria = question.options if isinstance(question, ChoiceQuestion) else question.levels
    return {"type": question.type, "instructions": question.instructions, "criteria": criteria}


def _answer(id: str, raw: Any, question: Question) -> Answer:
    try:
        given = _Given.model_validate(raw)
        match question, given:
            case BoolQuestion(), _Given(type="noul" | None, noul=float(p)):
                return BoolAnswer(p, stated=given.stated, by=given.by)
            case ChoiceQuestion(), _Given(type="choice" | None, choice=str(choice), probabilities=measured):
                return ChoiceAnswer(choice, measured or {choice: 1.0}, stated=given.stated or not measured, by=given.by)
            case ScoreQuestion(levels=levels), _Given(type="score" | None):
                return ScoreAnswer(_level_probabilities(given, len(levels)), stated=given.stated, by=given.by)
    except ValueError:
        pass
    raise InvalidReplyError(f"The model's answer to {id!r} is not a {question.type} that fits the question.")


def _level_probabilities(given: _Given, count: int) -> list[float]:
    levels = [str(level) for level in range(count)]
    if given.probabilities and given.probabilities.keys() <= set(levels):
        return [given.probabilities.get(level, 0.0) for level in levels]
    if given.probabilities or given.score is None or not 0 <= given.score <= count - 1:
        raise ValueError("off the scale")
    # Given only the expected level, share it between its two neighbours, which keeps it exact.
    return [max(0.0, 1 - abs(level - given.score)) for level in range(count)]
