"""A rubric's item, and what it may say about how it is graded."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, field_validator, model_validator

Unit = Literal["words", "characters", "sentences", "paragraphs", "lines", "bullets", "headings", "pages", "slides"]
Need = Literal["images", "sources", "reference"]
Finite = Annotated[float, Field(allow_inf_nan=False)]


def whole(number: float) -> float:
    """3.0 as 3, which is how people wrote it and how it should be shown."""
    return int(number) if number % 1 == 0 else number


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | int | float) else value


Points = Annotated[int | Finite, AfterValidator(whole)]
Texts = Annotated[tuple[Annotated[str, Field(min_length=1)], ...], BeforeValidator(_as_list)]


class Bounds(BaseModel, frozen=True, extra="forbid"):
    """Both ends are included. A bare number is both."""

    min: int | None = Field(default=None, ge=0)
    max: int | None = Field(default=None, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _exactly(cls, value: object) -> object:
        return {"min": value, "max": value} if isinstance(value, str | int) else value

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give min, max or both")
        if not self.holds(self.min or 0):
            raise ValueError("min is more than max")
        return self

    def holds(self, count: int) -> bool:
        return count >= (self.min or 0) and (self.max is None or count <= self.max)


class Number(BaseModel, frozen=True, extra="forbid"):
    value: Finite
    tolerance: Finite = Field(default=0, ge=0)
    """How far off a number may be, in the value's own units."""

    @model_validator(mode="before")
    @classmethod
    def _exactly(cls, value: object) -> object:
        return {"value": value} if isinstance(value, str | int | float) else value


class Check(BaseModel, frozen=True, extra="forbid", serialize_by_alias=True, coerce_numbers_to_str=True):
    """What code settles with no request. The item is met if all that is given holds."""

    contains: Texts = ()
    not_contains: Texts = ()
    case_sensitive: bool = False
    """For those two. A pattern says so itself, with `(?i)`."""
    regex: str | None = Field(default=None, min_length=1)
    is_json: bool = Field(default=False, alias="json")
    number: Number | None = None
    counts: dict[Unit, Bounds] = {}
    """Written beside the others, as in `{"words": {"max": 100}}`."""

    @model_validator(mode="before")
    @classmethod
    def _gather_counts(cls, value: Any) -> Any:
        if value == "json":
            return {"json": True}
        if not isinstance(value, dict):
            return value
        counts = {unit: bounds for unit, bounds in value.items() if unit in get_args(Unit)}
        return {"counts": counts} | {name: each for name, each in value.items() if name not in counts}

    @field_validator("regex")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except (re.error, OverflowError) as error:
            raise ValueError(f"it is not a regular expression ({error})") from None
        return pattern

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if not (self.contains or self.not_contains or self.regex or self.is_json or self.number or self.counts):
            raise ValueError("it checks nothing")
        return self


class Level(BaseModel, frozen=True):
    score: Points
    description: str
    label: str | None = None
    """Its name, such as "Good"."""

    @property
    def text(self) -> str:
        """As a grader should read it."""
        return f"{self.label}: {self.description}" if self.label not in (None, self.description) else self.description


class Item(BaseModel, frozen=True):
    """With a negative weight, "met" means that the bad thing is present."""

    id: str
    criterion: str
    weight: float = 1
    category: str | None = None
    tags: tuple[str, ...] = ()
    scope: Literal["anywhere", "everywhere"] | None = None
    needs: tuple[Need, ...] | None = None
    """None where the rubric does not say, and empty where it says that the answer's text is enough."""
    check: Check | None = None
    applies_if: str | None = None
    guidance: str | None = None
    levels: tuple[Level, ...] = ()
    """Lowest first. Several may share a score, as "too short" and "too long" do."""

    @field_validator("levels")
    @classmethod
    def _is_a_scale(cls, levels: tuple[Level, ...]) -> tuple[Level, ...]:
        scores = {level.score for level in levels}
        if levels and (len(scores) < 2 or max(scores) <= 0):
            raise ValueError("give at least two different scores, of which the top one is above 0")
        return tuple(sorted(levels, key=lambda level: level.score))

    @model_validator(mode="after")
    def _is_graded_one_way(self) -> Self:
        if self.check and self.levels:
            raise ValueError("a check is met or unmet, so it cannot have levels. Keep one of the two")
        return self

    def by_score(self, probabilities: Sequence[float]) -> dict[float, float]:
        """From a probability for each level, one for each score."""
        summed = dict.fromkeys((level.score for level in self.levels), 0.0)
        for level, p in zip(self.levels, probabilities, strict=True):
            summed[level.score] += p
        return summed

    def verdict_at(self, level: float) -> Literal["met", "partial", "unmet"]:
        if level >= self.levels[-1].score:
            return "met"
        return "unmet" if level <= self.levels[0].score else "partial"
