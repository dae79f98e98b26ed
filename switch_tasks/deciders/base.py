"""What a decider is, and what passes to and from one."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..questions.answers import Answer
from ..questions.kinds import Question
from ..questions.views import Image, count_tokens

TOKENS_PER_REQUEST, TOKENS_PER_IMAGE = 300, 2500
"""About the most that a service bills on top of a request's text."""


class ImageLimits(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    min_side: int = 256
    max_side: int = 1568
    min_area: int = 78_400
    count: int = 16
    """The most in one request."""
    form: Literal["assets", "state", "list", "base64"] | None = None
    """How a service is sent them; None for its provider's own way."""


class Limits(BaseModel):
    """What a model takes and what it costs. The defaults are Jev's, less its images and its price."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    window: int = Field(default=32_000, ge=256)
    """Tokens for the state and any one question."""
    total_window: int | None = Field(default=None, ge=256)
    """Tokens for the state and all questions; None where that is `window` too."""
    options: int = Field(default=255, ge=2)
    levels: int = Field(default=10, ge=2)
    questions: int | None = Field(default=None, ge=1)
    body_bytes: int = Field(default=32 * 2**20, ge=1024)
    images: ImageLimits | None = None
    price: float | None = Field(default=None, ge=0)
    """Dollars for a million input tokens; None where it is unknown."""
    output_price: float | None = Field(default=None, ge=0)
    cached_price: float | None = Field(default=None, ge=0)
    cache_write_price: float | None = Field(default=None, ge=0)
    """A chat model's prices for output, and for input read from or written to its cache. None means `price`."""
    prompt_cache: bool = False
    """The server keeps a prompt's start for free, so a chat model gets each question alone, after the same state."""
    logprobs: bool = True
    """Whether to ask a chat model for log-probabilities. Without them, it states how sure it is."""
    parallel: int | None = Field(default=None, ge=1)
    """The most prompts that a chat server works on at once. More would only push each other out of its cache."""
    parameters: dict[str, Any] = {}
    """More fields for each chat request, such as `reasoning_effort`."""


class Model(BaseModel):
    """A decider's description of itself. It is written to disk, so it never holds a key."""

    model_config = ConfigDict(frozen=True)

    id: str
    endpoint: str = ""
    identity: str | None = None
    """A pinned version or a hash of weights. Only a model that has one shares cached answers between runs."""
    stands_for: str | None = None
    """The id of the model to word questions for, if another: a student's teacher, or the model behind a server."""
    kind: Literal["decision", "chat", "entailment"] = "decision"
    """What it was made for. A domain may word its questions by this."""
    limits: Limits = Limits()
    escalation: Escalation | None = None
    key_variable: str | None = None
    overrides: dict[str, Any] | None = None
    """The limits that the user set. With `key_variable`, they let a command name this model again."""

    @property
    def signature(self) -> list[Any]:
        """What decides the answers, as JSON. The address is left out, since a server may move."""
        second = self.escalation and [self.escalation.second.signature, self.escalation.below]
        return [self.id, self.identity, self.limits.parameters, second]

    def answers_like(self, other: Model) -> bool:
        return self.signature == other.signature


class Escalation(BaseModel):
    """`second` is asked whatever `first` answers with a confidence under `below`."""

    model_config = ConfigDict(frozen=True)

    first: Model
    second: Model
    below: float


@dataclass(frozen=True)
class Usage:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """In dollars; None where the price is unknown."""
    cached_requests: int = 0
    cached_tokens: int = 0
    """The part of `input_tokens` that the service read from its prompt cache."""
    unconfirmed_cost: float = 0.0
    """The part of `cost` that is an estimate, for requests that got no reply but may have been billed."""
    questions: int = 0
    reused_questions: int = 0

    def __add__(self, other: Usage) -> Usage:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        sums: list[Any] = [None if mine is None or theirs is None else mine + theirs for mine, theirs in pairs]
        return Usage(*sums)


@dataclass(frozen=True)
class Request:
    state: Any
    """JSON. Where the view held an image, this holds its placeholder."""
    questions: dict[str, Question]
    images: dict[str, Image] = field(default_factory=dict)
    """By placeholder."""

    @property
    def most_tokens(self) -> int:
        """An estimate, on the high side, of the input tokens that a service bills."""
        return count_tokens([self.state, self.questions]) + TOKENS_PER_REQUEST + TOKENS_PER_IMAGE * len(self.images)

    def only(self, ids: Sequence[str]) -> Request:
        return replace(self, questions={id: self.questions[id] for id in ids})


@dataclass(frozen=True)
class Reply:
    answers: dict[str, Answer]
    model: str
    """The version that answered, which an alias such as `jev-latest` does not tell."""
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    """Given only by a service that reports it; otherwise it follows from `Limits.price`."""
    request_id: str | None = None
    cached_tokens: int = 0
    requests: int = 1
    """How many requests to a service it took."""

    @property
    def usage(self) -> Usage:
        return Usage(self.requests, self.input_tokens, self.output_tokens, self.cost, cached_tokens=self.cached_tokens)

    def plus(self, later: Reply) -> Reply:
        """Both as one, where the later answers win."""
        used = self.usage + later.usage
        counts = ("requests", "input_tokens", "output_tokens", "cached_tokens", "cost")
        return replace(self, answers=self.answers | later.answers, **{name: getattr(used, name) for name in counts})


@dataclass(frozen=True)
class Call:
    """One request to a service, ready to be made, and made again if it fails."""

    make: Callable[[], Awaitable[Reply]]
    most_cost: float | None
    """An estimate on the high side, in dollars."""


Send = Callable[[Call], Awaitable[Reply]]


class Decider(ABC):
    """Whatever answers questions. Construct it cheaply, and raise InputError there for a missing key or extra."""

    model: Model
    cases_at_once: int | None = None
    """The most cases that a batch should open at once, for a model that gains nothing from more."""

    @abstractmethod
    async def decide(self, request: Request) -> Reply:
        """Try once, or raise a ModelError. Retries, validation and the limit on requests in flight are the caller's."""

    async def decide_through(self, request: Request, send: Send) -> Reply:
        """What a batch calls. `send` paces, retries and counts each call, so a decider that makes several uses it."""
        price = self.model.limits.price

        def cost(tokens: int) -> float | None:
            return None if price is None else tokens * price / 1e6

        async def priced() -> Reply:
            reply = await self.decide(request)
            return reply if reply.cost is not None else replace(reply, cost=cost(reply.input_tokens))

        return await send(Call(priced, cost(request.most_tokens) if price else price))

    def vouches_for(self, reply: Reply) -> bool:
        """Whether a reply came from the model that `model.identity` names. If not, it is never taken from a cache."""
        return True

    async def open(self) -> None:  # noqa: B027
        """Load what is slow to load. It runs while cases load, and ends before the first `decide`."""

    async def close(self) -> None:  # noqa: B027
        """Release connections and threads. A closed decider can be opened again, on another event loop too."""


class CompoundDecider(Decider):
    """A decider that makes several calls for one request."""

    async def decide(self, request: Request) -> Reply:
        return await self.decide_through(request, lambda call: call.make())

    @abstractmethod
    async def decide_through(self, request: Request, send: Send) -> Reply: ...
