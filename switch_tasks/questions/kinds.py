"""The three kinds of question that a decision model answers."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Literal

from pydantic import Field

from ..errors import DomainError


@dataclass(frozen=True)
class _Question:
    instructions: str
    _: KW_ONLY
    group: str = ""
    """Questions of one group share a view and, where the model's limits allow, a request."""


@dataclass(frozen=True)
class BoolQuestion(_Question):
    """Yes or no. `if_true` and `if_false` say what each answer means."""

    if_true: str | None = None
    if_false: str | None = None
    type: Literal["bool"] = "bool"


@dataclass(frozen=True)
class ChoiceQuestion(_Question):
    """One of `options`, which maps each key to a description or None. Their order is kept."""

    options: dict[str, str | None]
    type: Literal["choice"] = "choice"

    def __post_init__(self) -> None:
        if not self.options:
            raise DomainError(f"The choice {self.instructions!r} has no options. Offer at least one.")


@dataclass(frozen=True)
class ScoreQuestion(_Question):
    """A place on `levels`, lowest first."""

    levels: list[str]
    type: Literal["score"] = "score"

    def __post_init__(self) -> None:
        if len(self.levels) < 2:
            raise DomainError(f"The score {self.instructions!r} needs at least two levels.")


Question = Annotated[BoolQuestion | ChoiceQuestion | ScoreQuestion, Field(discriminator="type")]
