"""OpenAI's decisions format."""

from collections.abc import Mapping
from typing import Any

from ...errors import InvalidReplyError, ModelError
from ...questions.answers import Answer
from ...questions.kinds import BoolQuestion, ChoiceQuestion, Question
from ..base import Request
from ..remote.images import data_url
from .images import numbered_text
from .systemone import SystemOne


class Decisions(SystemOne):
    def body(self, model: str, request: Request, image_form: str | None) -> dict[str, Any]:
        questions = [{"name": id, **_question(question)} for id, question in request.questions.items()]
        return {"model": model, "input": _input(request), "questions": questions}

    def answers(self, given: Any, questions: Mapping[str, Question]) -> dict[str, Answer]:
        try:
            by_name = {answer["name"]: _as_system_one(answer) for answer in given}
        except KeyError, TypeError:
            raise InvalidReplyError("The model's answers are not in OpenAI's decisions format.") from None
        return super().answers(by_name, questions)


def _input(request: Request) -> Any:
    text = numbered_text(request)
    images = [{"type": "input_image", "image_url": data_url(image)} for image in request.images.values()]
    return [{"role": "user", "content": [{"type": "input_text", "text": text}, *images]}] if images else text


def _question(question: Question) -> dict[str, Any]:
    if isinstance(question, BoolQuestion):
        # A predicate has no field for what its answers mean.
        meanings = {"True": question.if_true, "False": question.if_false}
        lines = "\n".join(f"{answer} means: {text}" for answer, text in meanings.items() if text)
        return {"type": "predicate", "instructions": f"{question.instructions}\n\n{lines}".rstrip()}
    asked = {"type": question.type, "instructions": question.instructions}
    if isinstance(question, ChoiceQuestion):
        options = question.options.items()
        return {
            **asked,
            "choices": [{"value": key, **({"description": text} if text else {})} for key, text in options],
        }
    return {**asked, "levels": [{"label": level} for level in question.levels]}


def _as_system_one(answer: dict[str, Any]) -> dict[str, Any]:
    if answer["type"] == "refusal":
        raise ModelError("The model refused to answer a question.")
    if answer["type"] == "predicate":
        return {"type": "noul", "noul": answer["probability"]}
    listed = answer.get("probabilities") or []
    return {**answer, "probabilities": {str(entry["value"]): entry["probability"] for entry in listed}}
