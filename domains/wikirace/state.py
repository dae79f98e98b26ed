"""What a race is, and where it stands."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from pydantic import BaseModel, ConfigDict, Field

GIVE_UP = "[give up]"


class RaceFile(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    start: str = Field(min_length=1)
    target: str = Field(min_length=1)
    graph: str | None = None
    language: str = Field(default="en", pattern=r"^[a-zA-Z]{2,12}(-[a-zA-Z]{1,12}){0,2}$")


class Section(BaseModel):
    title: str
    """Empty for the lead."""
    links: list[str]


@dataclass(frozen=True)
class Article:
    title: str
    """After redirects."""
    sections: list[Section]
    disambiguation: bool = False


class Introduction(NamedTuple):
    title: str
    """After redirects."""
    kind: str
    """A few words, such as its categories."""
    sentences: str


class Source(Protocol):
    """Where articles come from. A replay asks it for none."""

    async def article(self, title: str) -> Article | None: ...

    async def introduction(self, title: str) -> Introduction | None: ...

    def url(self, title: str) -> str | None: ...


@dataclass(frozen=True)
class Race:
    start: str
    target: str
    source: Source


class Trail(BaseModel):
    target: str
    """After redirects, as are the titles in `path`."""
    kind: str = ""
    about: str
    path: list[str]
    sections: list[Section]
    """The links of the last article in `path` that may still be followed."""
    open: int | None = None
    opened: list[int] = []
    """The sections of this article that were opened so far."""
    avoided: list[str] = []
    """Links that turned out to lead to a visited article, a disambiguation page or nowhere."""
    last: str = "The race began."
    gave_up: bool = False

    @property
    def hops(self) -> int:
        return len(self.path) - 1

    @property
    def reached(self) -> bool:
        return self.path[-1] == self.target
