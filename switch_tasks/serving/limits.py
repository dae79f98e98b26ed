"""Holding a request to a model's limits, with tokens counted as Jev is reported to count them."""

from io import BytesIO
from math import ceil
from typing import Any

from pydantic_core import to_json

from ..deciders.base import ImageLimits, Limits, Request
from ..questions.kinds import BoolQuestion, ChoiceQuestion, Question, ScoreQuestion
from ..questions.views import Image
from .refusals import invalid, refusal, too_long

CHARACTERS_PER_TOKEN = 3.6
PER_REQUEST, PER_PART = 261, 8


def billed_tokens(request: Request) -> int:
    return PER_REQUEST + _tokens(request.state) + sum(map(_question_tokens, request.questions.values()))


def enforce(request: Request, limits: Limits) -> None:
    if limits.questions and len(request.questions) > limits.questions:
        raise invalid(f"A request takes at most {limits.questions} questions.")
    for id, question in request.questions.items():
        if isinstance(question, ChoiceQuestion) and len(question.options) > limits.options:
            raise invalid(f"The choice {id!r} has too many options: the most is {limits.options}.")
        if isinstance(question, ScoreQuestion) and len(question.levels) > limits.levels:
            raise invalid(f"The score {id!r} has too many levels: the most is {limits.levels}.")
    _enforce_windows(request, limits)
    if request.images:
        _enforce_images(request, limits.images)


def _enforce_windows(request: Request, limits: Limits) -> None:
    state = PER_REQUEST + _tokens(request.state)
    sizes = [_question_tokens(question) for question in request.questions.values()]
    if state + max(sizes) > limits.window:
        raise too_long(f"The state and a question take {state + max(sizes)} tokens: the most is {limits.window}.")
    if state + sum(sizes) > (total := limits.total_window or limits.window):
        raise too_long(f"The state and all questions take {state + sum(sizes)} tokens: the most is {total}.")


def _enforce_images(request: Request, limits: ImageLimits | None) -> None:
    if limits is None:
        raise invalid("This model takes no images.")
    if len(request.images) > limits.count:
        raise invalid(f"A request takes at most {limits.count} images.")
    text = to_json([request.state, request.questions]).decode()
    for name, image in request.images.items():
        if name not in text:
            raise invalid(f"The asset {name!r} is not used anywhere in the request.")
        width, height = _size(name, image)
        if max(width, height) > limits.max_side:
            raise refusal(413, "image_too_large", f"The image {name!r} has a side over {limits.max_side} pixels.")
        if min(width, height) < limits.min_side or width * height < limits.min_area:
            raise invalid(f"The image {name!r} is too small, at {width} by {height} pixels.")


def _size(name: str, image: Image) -> tuple[int, int]:
    import PIL.Image

    try:
        return PIL.Image.open(BytesIO(image.data), formats=["PNG", "JPEG"]).size
    except OSError, PIL.Image.DecompressionBombError:
        raise invalid(f"The asset {name!r} is not a usable PNG or JPEG image.") from None


def _question_tokens(question: Question) -> int:
    if isinstance(question, BoolQuestion):
        return PER_PART + _tokens(question.instructions + (question.if_true or "") + (question.if_false or ""))
    parts = question.options if isinstance(question, ChoiceQuestion) else dict.fromkeys(question.levels)
    text = question.instructions + "".join(key + (meaning or "") for key, meaning in parts.items())
    return PER_PART * (1 + len(parts)) + _tokens(text)


def _tokens(value: Any) -> int:
    return ceil(len(value if isinstance(value, str) else to_json(value).decode()) / CHARACTERS_PER_TOKEN)
