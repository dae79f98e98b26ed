"""What a decider is, and what passes to and from one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..questions.answers import Answer
from ..questions.kinds import Question
from ..questions.views import Image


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


class Model(BaseModel):
    """A decider's description of itself. It is written to disk, so it never holds a key."""

    model_config = ConfigDict(frozen=True)

    id: str
    endpoint: str = ""
    identity: str | None = None
    """A pinned version or a hash of weights. Only a model that has one shares cached answers between runs."""
    stands_for: str | None = None
    """The id of the model to word questions for, if another: a student's teacher, or the model behind a server."""
    limits: Limits = Limits()


@dataclass(frozen=True)
class Usage:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """In dollars; None where the price is unknown."""
    cached_requests: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
            self.cached_requests + other.cached_requests,
        )


@dataclass(frozen=True)
class Request:
    state: Any
    """JSON. Where the view held an image, this holds its placeholder."""
    questions: dict[str, Question]
    images: dict[str, Image] = field(default_factory=dict)
    """By placeholder."""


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

    @property
    def usage(self) -> Usage:
        return Usage(1, self.input_tokens, self.output_tokens, self.cost)


class Decider(ABC):
    """Whatever answers questions. Construct it cheaply, and raise InputError there for a missing key or extra."""

    model: Model

    @abstractmethod
    async def decide(self, request: Request) -> Reply:
        """Try once, or raise a ModelError. Retries, validation and the limit on requests in flight are the caller's."""

    def vouches_for(self, reply: Reply) -> bool:
        """Whether a reply came from the model that `model.identity` names. If not, it is never taken from a cache."""
        return True

    async def open(self) -> None:  # noqa: B027
        """Load what is slow to load. It runs while cases load, and ends before the first `decide`."""

    async def close(self) -> None:  # noqa: B027
        """Release connections and threads. A closed decider can be opened again, on another event loop too."""
