"""The pieces in which an answer is shown to a model."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from switch_tasks import count_tokens
from switch_tasks.toolkit.sentences import sentences
from switch_tasks.toolkit.terms import terms

from ..documents import Picture

Kind = Literal["text", "source", "reference", "page", "picture", "count", "files", "changes", "compare"]
NEGATION = re.compile(
    r"\b(?:not?|never|neither|cannot|without|false|untrue|myth|rul\w+ out|reject\w*|den(?:y|ie\w))\b|n['’]t", re.I
)
PREVIEW = 12
LETTERS_PER_WORD = 9
"""Bounds a passage in scripts and files that have few spaces."""


def letters_in(text: str) -> int:
    return len("".join(text.split()))


@dataclass(frozen=True)
class Excerpt:
    """A passage, an image, or a fact that code worked out."""

    kind: Kind
    file: str
    page: int | None
    text: str
    heading: str = ""
    """The heading above it, which helps to find it."""
    header: str = ""
    """The header row of the table that it continues, or the words that lead into its list."""
    picture: Picture | None = None
    start: int = 0
    """How many characters of its file or turn come before it, white space aside."""
    turn: int | None = None
    """Its index in a transcript."""
    suspect: bool = False
    """Whether it may be a prompt injection."""
    continues: bool = False
    """Whether it starts within a paragraph."""

    @property
    def is_image(self) -> bool:
        return self.kind in ("page", "picture")

    @property
    def place(self) -> str:
        if self.turn is not None:
            return f"turn {self.turn + 1}"
        return f"{self.file}, page {self.page}" if self.page else self.file

    @cached_property
    def folded(self) -> str:
        return self.text.casefold()

    @cached_property
    def end(self) -> int:
        return self.start + letters_in(self.text)

    @cached_property
    def tokens(self) -> int:
        return count_tokens([self.place, self.header, self.text]) + 4

    @cached_property
    def negative_sentences(self) -> list[tuple[str, set[str]]]:
        """Each with its terms."""
        return [(text, set(terms(text))) for text in sentences(self.text) if NEGATION.search(text)]

    def preview(self, about: str) -> str:
        """The few words in a row that have most in common with `about`."""
        wanted, words = set(terms(about)), self.text.split()
        hits = [wanted.intersection(terms(word)) for word in words]
        start = max(range(max(1, len(words) - PREVIEW + 1)), key=lambda at: len(set().union(*hits[at : at + PREVIEW])))
        return " ".join(words[start : start + PREVIEW])[: PREVIEW * LETTERS_PER_WORD]
