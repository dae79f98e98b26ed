"""Gemini's decisions format: System One's answers, with its own request and usage."""

from typing import Any

from ...questions.kinds import BoolQuestion, ChoiceQuestion, Question
from ..base import Request
from ..remote.client import dig
from ..remote.images import base64_of, media_type
from .images import numbered_text
from .systemone import SystemOne, wire_question


class Gemini(SystemOne):
    def body(self, model: str, request: Request, image_form: str | None) -> dict[str, Any]:
        images = [{"type": "image", "data": base64_of(i), "mime_type": media_type(i)} for i in request.images.values()]
        questions = {id: _question(question) for id, question in request.questions.items()}
        parts = [{"type": "text", "text": numbered_text(request)}, *images]
        return {"model": model, "input": parts, "questions": questions}

    def unwrap(self, reply: dict[str, Any]) -> Any:
        usage = {name: dig(reply, "usage", f"total_{name}") for name in ("input_tokens", "output_tokens")}
        return reply | {"usage": usage}


def _question(question: Question) -> dict[str, Any]:
    asked = wire_question(question)
    if isinstance(question, ChoiceQuestion):
        asked["criteria"] = {key: text or "" for key, text in question.options.items()}
    if isinstance(question, BoolQuestion) and "criteria" in asked:
        asked["criteria"] = {f"{key}_description": text for key, text in asked["criteria"].items()}
    return asked
