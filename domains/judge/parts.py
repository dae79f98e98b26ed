"""The pieces in which an answer is shown to a model, and how its text is cut into them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from switch_tasks import count_tokens, sentences

from .documents import Block, Document, Picture
from .index import terms
from .planted import is_planted

Kind = Literal["text", "planted", "source", "page", "picture", "count", "files", "changes", "compare"]
NEGATION = re.compile(
    r"\b(?:not?|never|neither|cannot|without|false|untrue|myth|rul\w+ out|reject\w*|den(?:y|ie\w))\b|n['’]t", re.I
)
PREVIEW = 12
LETTERS_PER_WORD = 9
"""Bounds a passage in scripts and files that have few spaces."""


@dataclass(frozen=True)
class Part:
    """A passage, an image, or a fact that code worked out."""

    kind: Kind
    file: str
    page: int | None
    text: str
    heading: str = ""
    """The heading above it, which helps to find it."""
    header: str = ""
    """The header row of the table that it continues."""
    picture: Picture | None = None

    @property
    def is_image(self) -> bool:
        return self.kind in ("page", "picture")

    @property
    def place(self) -> str:
        return f"{self.file}, page {self.page}" if self.page else self.file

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


def passages(document: Document, blocks: Sequence[Block], words: int, kind: Kind = "text") -> Iterator[Part]:
    """Runs of whole sentences that cross no page, and start anew at a heading."""
    text, count, heading, header, page = "", 0, "", "", None
    for block in _without_repeated_margins(blocks):
        suspect = is_planted(block.text)
        for index, piece in enumerate(_pieces(block.text, words, by_sentence=suspect)):
            planted, size = suspect and is_planted(piece), _size(piece)
            full = count + size > words and count >= words * 0.3
            if text and (planted or full or block.page != page or (block.kind == "heading" and count >= words * 0.3)):
                yield Part(kind, document.name, page, text, heading, header)
                text, count = "", 0
            if planted:
                yield Part("planted" if kind == "text" else kind, document.name, block.page, piece)
                continue
            if not text:
                page, header = block.page, (block.header or "")[: words * LETTERS_PER_WORD]
            text, count = f"{text}{' ' if index else chr(10)}{piece}".lstrip(), count + size
        if block.kind == "heading":
            heading = block.text[:200]
    if text:
        yield Part(kind, document.name, page, text, heading, header)


def _without_repeated_margins(blocks: Sequence[Block]) -> Iterator[Block]:
    seen = set()
    for block in blocks:
        if block.kind == "margin":
            if (pattern := re.sub(r"\d+", "", block.text)) in seen:
                continue
            seen.add(pattern)
        yield block


def _size(text: str) -> int:
    return max(text.count(" ") + 1, len(text) // LETTERS_PER_WORD)


def _pieces(text: str, words: int, *, by_sentence: bool) -> Iterator[str]:
    """A short block whole; a long one by sentences and clauses, and a very long clause in even lengths."""
    if _size(text) <= words * 0.7 and not by_sentence:
        yield text
        return
    for clause in (clause for sentence in sentences(text) for clause in re.split(r"(?<=;)\s+|(?<=。)", sentence)):
        cuts = -(-_size(clause) // int(words * 1.2))
        length = len(clause) // cuts + 20
        yield from (
            re.findall(rf"\S.{{0,{length}}}(?!\S)|\S{{1,{length}}}", clause) if cuts > 1 else filter(None, [clause])
        )
