"""requests.jsonl: each request with its reply or error, written as it arrives."""

import base64
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic_core import to_json

from ..deciders.base import Reply, Request, Usage
from ..questions.kinds import Question
from ..questions.views import Cut, Image
from .log import Log

REQUESTS = "requests.jsonl"


@dataclass(frozen=True)
class Fitted:
    """A request, with the budget that its view was fitted to and what that left out."""

    request: Request
    budget: int
    cuts: list[Cut]
    bases: dict[str, str]
    """The hash of what a question rests on, for those that do not rest on the whole view."""

    @cached_property
    def key(self) -> str:
        # Placeholders hold their images' hashes. Keys are not sorted, because option order changes answers.
        return hashlib.sha256(to_json([self.request.state, self.request.questions])).hexdigest()[:32]


@dataclass(frozen=True)
class StoredImage:
    format: Literal["png", "jpeg"]
    base64: str


@dataclass(frozen=True)
class Exchange:
    step: int
    key: str
    state: Any
    """The view that was sent."""
    questions: dict[str, Question]
    images: dict[str, StoredImage]
    budget: int
    cuts: list[Cut]
    reply: Reply | None = None
    error: str | None = None
    cached: bool = False
    seconds: float = 0.0
    reused: list[str] = field(default_factory=list)
    """The questions that were not sent, because their answers were known."""
    bases: dict[str, str] = field(default_factory=dict)
    billed: Usage | None = None
    """Where that is more than the reply's own usage: retries, time-outs and refused replies."""

    @property
    def request(self) -> Request:
        images = {name: Image(base64.b64decode(image.base64), image.format) for name, image in self.images.items()}
        return Request(self.state, self.questions, images)

    @property
    def usage(self) -> Usage:
        if self.cached:
            return Usage(cached_requests=1, questions=len(self.questions), reused_questions=len(self.questions))
        if self.reply is None:
            return self.billed or Usage()
        return replace(
            self.billed or self.reply.usage, questions=len(self.questions), reused_questions=len(self.reused)
        )


def read_exchanges(log: Log) -> Iterator[Exchange]:
    return map(_exchange().validate_python, log.read())


class Journal:
    """Remembers the replies of the latest step, so that a retry or a resume does not pay for them again."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self.usage = Usage()
        self.versions: dict[str, None] = {}
        """Each model version that answered, in order."""
        self._replies: dict[int, dict[str, Reply]] = {}
        for exchange in read_exchanges(log):
            self._count(exchange)

    def forget_through(self, step: int) -> None:
        self._replies = {number: replies for number, replies in self._replies.items() if number > step}

    def reply(self, step: int, key: str) -> Reply | None:
        return self._replies.get(step, {}).get(key)

    async def write(self, step: int, draft: Fitted, **result: Any) -> None:
        request = draft.request
        images = {name: StoredImage(i.format, base64.b64encode(i.data).decode()) for name, i in request.images.items()}
        exchange = Exchange(
            step,
            draft.key,
            request.state,
            request.questions,
            images,
            draft.budget,
            draft.cuts,
            bases=draft.bases,
            **result,
        )
        await self._log.append(exchange)
        self.forget_through(step - 1)
        self._count(exchange)

    def _count(self, exchange: Exchange) -> None:
        self.usage += exchange.usage
        if exchange.reply:
            self.versions[exchange.reply.model] = None
            self._replies.setdefault(exchange.step, {})[exchange.key] = exchange.reply


@cache
def _exchange() -> TypeAdapter[Exchange]:
    return TypeAdapter(Exchange)
