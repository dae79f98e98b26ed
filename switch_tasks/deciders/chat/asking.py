"""The prompt for a request: one question for a one-word reply, or any number for a reply in JSON."""

import re
from typing import Any

from ...questions.kinds import Question
from ...questions.views import Image, count_tokens
from ..base import Request
from ..prompts import SYSTEM, labels, posed, question_text, state_text
from .style import Style
from .wire import Prompt

WORD_TOKENS = 3
"""Enough to see past `**`, and to tell the label in "A." from the word in "A good"."""
TOKENS_PER_ANSWER = 40
THINKING_TOKENS = 8192

_IN_JSON = 'Answer each question by itself. Reply in JSON alone: {"1": ANSWER, ...}.'
_MEASURED = 'ANSWER is "Yes", "No" or the label of an option.'
_STATED = (
    'ANSWER is {"answer": "Yes", "No" or the label of an option,'
    ' "confidence": the probability, from 0 to 1, that this answer is right}.'
)


def for_one_word(request: Request, style: Style) -> Prompt:
    (question,) = request.questions.values()
    # With no state, the options are what questions share.
    return _prompt(request, style, question_text(question, options_first=not request.state), WORD_TOKENS, None)


def for_json(request: Request, style: Style, window: int) -> Prompt:
    questions = {str(number): question for number, question in enumerate(request.questions.values(), 1)}
    asked = [f"Question {number}: {posed(question)}" for number, question in questions.items()]
    text = "\n\n".join([*asked, f"{_IN_JSON} {_MEASURED if style.measures else _STATED}"])
    max_tokens = TOKENS_PER_ANSWER * len(questions)
    if style.thinks or style.is_wordy:
        # Some servers refuse a request whose prompt and longest reply pass the window together.
        room = window - count_tokens([request.state, text]) - max_tokens
        max_tokens += min(THINKING_TOKENS, max(room, window // 4))
    schema = _object({number: _answer_schema(question, style) for number, question in questions.items()})
    return _prompt(request, style, text, max_tokens, schema)


def _prompt(request: Request, style: Style, asked: str, max_tokens: int, schema: dict[str, Any] | None) -> Prompt:
    state = state_text(request.state)
    text = "\n\n".join(filter(None, ["" if style.has_system_role else SYSTEM, state, asked]))
    return Prompt(SYSTEM if style.has_system_role else "", _with_images(text, request.images), max_tokens, schema)


def _with_images(text: str, images: dict[str, Image]) -> list[str | Image]:
    """Each image stands where its placeholder did."""
    if not images:
        return [text]
    pieces = re.split(f"({'|'.join(map(re.escape, sorted(images, key=len, reverse=True)))})", text)
    unplaced = [image for placeholder, image in images.items() if placeholder not in pieces]
    return [*unplaced, *(images.get(piece, piece) for piece in pieces if piece.strip())]


def _answer_schema(question: Question, style: Style) -> dict[str, Any]:
    label = {"type": "string", "enum": labels(question)}
    return label if style.measures else _object({"answer": label, "confidence": {"type": "number"}})


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
