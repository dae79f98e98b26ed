"""The server's side of the System One format: reading a request and writing its reply."""

from base64 import b64decode
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import to_json

from ..deciders.base import Reply, Request
from ..questions.answers import Answer, BoolAnswer, ChoiceAnswer
from ..questions.kinds import BoolQuestion, ChoiceQuestion, Question, ScoreQuestion
from ..questions.views import Image
from .refusals import Refusal, invalid

Content = str | dict[str, Any] | list[Any]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Noul(_Strict):
    type: Literal["noul"]
    instructions: Content | None = None
    criteria: dict[Literal["true", "false"], Content | None] | None = None


class _Choice(_Strict):
    type: Literal["choice"]
    instructions: Content | None = None
    criteria: dict[str, Content | None] = Field(min_length=1)


class _Score(_Strict):
    type: Literal["score"]
    instructions: Content | None = None
    criteria: list[Content] = Field(min_length=2)


class _Asset(_Strict):
    type: Literal["image"] | None = None
    format: Literal["png", "jpeg"] | None = None
    data_base64: str | None = None
    part: str | None = None


class _Body(_Strict):
    model: str = ""
    state: Content
    questions: dict[str, Annotated[_Noul | _Choice | _Score, Field(discriminator="type")]] = Field(min_length=1)
    assets: dict[str, _Asset] | None = Field(default=None, min_length=1)


def read_request(content: bytes, parts: Mapping[str, bytes]) -> tuple[str, Request]:
    """The model's name and the request. `parts` are the files that came with it as multipart form data."""
    try:
        body = _Body.model_validate_json(content)
    except ValidationError as error:
        raise _malformed(error) from None
    questions = {id: _question(id, asked) for id, asked in body.questions.items()}
    images = {name: _image(name, asset, parts) for name, asset in (body.assets or {}).items()}
    return body.model, Request(body.state, questions, images)


def write_reply(request: Request, reply: Reply) -> dict[str, Any]:
    asked = request.questions
    answers = {id: _answer(asked[id], answer) | _origin(answer) for id, answer in reply.answers.items() if id in asked}
    usage: dict[str, Any] = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
    if reply.cached_tokens:
        usage["cached_input_tokens"] = reply.cached_tokens
    if reply.cost is not None:
        usage["cost"] = reply.cost
    return {"model": reply.model, "answers": answers, "usage": usage}


def _malformed(error: ValidationError) -> Refusal:
    faults = error.errors(include_input=False, include_url=False, include_context=False)[:20]
    if faults[0]["type"] == "extra_forbidden":
        return invalid(f"Unknown field {'.'.join(map(str, faults[0]['loc']))}.")
    return Refusal(422, [{**fault, "loc": ["body", *fault["loc"]]} for fault in faults])


def _text(content: Content | None) -> str | None:
    return content if content is None or isinstance(content, str) else to_json(content).decode()


def _question(id: str, asked: _Noul | _Choice | _Score) -> Question:
    instructions = _text(asked.instructions) or ""
    if isinstance(asked, _Choice):
        return ChoiceQuestion(instructions, {key: _text(text) for key, text in asked.criteria.items()})
    if isinstance(asked, _Score):
        return ScoreQuestion(instructions, [_text(level) or "" for level in asked.criteria])
    meanings = asked.criteria or {}
    if not instructions and not any(meanings.values()):
        raise invalid(f"The question {id!r} has neither instructions nor criteria.")
    return BoolQuestion(instructions, _text(meanings.get("true")), _text(meanings.get("false")))


def _image(name: str, asset: _Asset, parts: Mapping[str, bytes]) -> Image:
    try:
        data = parts[asset.part] if asset.part else b64decode(asset.data_base64 or "", validate=True)
    except KeyError, ValueError:
        raise invalid(f"The asset {name!r} needs valid data_base64, or the name of a part that was sent.") from None
    return Image(data, "png" if data.startswith(b"\x89PNG") else "jpeg")


def _origin(answer: Answer) -> dict[str, Any]:
    """Our own additions, which other clients ignore."""
    return {name: value for name, value in (("stated", answer.stated), ("by", answer.by)) if value}


def _answer(question: Question, answer: Answer) -> dict[str, Any]:
    if isinstance(answer, BoolAnswer):
        return {"type": "noul", "noul": answer.p}
    common = {"type": answer.type, "confidence": answer.confidence}
    if isinstance(answer, ChoiceAnswer):
        return {**common, "choice": answer.choice, "probabilities": answer.probabilities}
    legend = dict(enumerate(question.levels)) if isinstance(question, ScoreQuestion) else {}
    return {**common, "score": answer.score, "legend": legend, "probabilities": dict(enumerate(answer.probabilities))}
