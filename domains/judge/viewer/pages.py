"""A document as pages, and where on them a quote stands."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..documents import Document
from ..documents.contents import plain

PART_LENGTH = 3500
"""The characters that make a page of a document that has none."""


class Span(NamedTuple):
    block: int
    start: int
    end: int


class Pages:
    """Offsets count the characters that are not white space, as those in an outcome do."""

    def __init__(self, document: Document, roles: Sequence[str] = ()) -> None:
        self.document, self.roles = document, roles
        """In a transcript, who speaks each block."""
        self.page_of = list(_page_numbers(document))
        """For each block."""
        self.count = max([document.page_count or 1, *self.page_of])
        # A quote joins blocks and sentences in its own way, so both sides are compared without white space.
        squeezed = [_squeezed(block.text) for block in document.blocks]
        self._text, self._starts = "".join(squeezed), [0, *accumulate(map(len, squeezed))]

    def offset(self, block: int) -> int:
        return self._starts[min(block, len(self.page_of))]

    def within(self, stretches: Iterable[Sequence[int]]) -> list[int]:
        """The pages that stretches of the text touch. Each has a start, an end and, in a transcript, their turn."""
        touched = set[int]()
        for start, end, *turn in stretches:
            offset = self.offset(turn[0]) if turn else 0
            touched.update(self.page_of[block] for block in self._blocks(offset + start, offset + end))
        return sorted(touched)

    def find(self, quote: str, page: int | None = None, offset: int = 0) -> list[Span]:
        """On that page, if one is given. Of repeated passages, the first from `offset` on."""
        start, end = 0, len(self._text)
        if page and self.document.page_count:
            if not (blocks := [n for n, each in enumerate(self.page_of) if each == page]):
                return []
            start, end = self._starts[blocks[0]], self._starts[blocks[-1] + 1]
        return (start < offset < end and self._between(quote, offset, end)) or self._between(quote, start, end)

    def _between(self, quote: str, start: int, end: int) -> list[Span]:
        """A passage may skip a running header, so its lines are also tried singly."""
        if (whole := _squeezed(plain(quote))) and (at := self._text.find(whole, start, end)) >= 0:
            return list(self._spans(at, at + len(whole)))
        lines = list(filter(None, map(_squeezed, quote.splitlines())))
        if not lines or (anchor := self._text.find(longest := max(lines, key=len), start, end)) < 0:
            return []
        reach = len(whole) + 200
        start, end = max(start, anchor - reach), min(end, anchor + len(longest) + reach)
        found = ((self._text.find(line, start, end), len(line)) for line in lines)
        return [span for at, length in found if at >= 0 for span in self._spans(at, at + length)]

    def _blocks(self, start: int, end: int) -> range:
        return range(bisect_right(self._starts, start) - 1, min(bisect_right(self._starts, end - 1), len(self.page_of)))

    def _spans(self, start: int, end: int) -> Iterator[Span]:
        for block in self._blocks(start, end):
            offset, text = self._starts[block], self.document.blocks[block].text
            letters = [n for n, letter in enumerate(text) if not letter.isspace()]
            if letters := letters[max(0, start - offset) : end - offset]:
                yield Span(block, letters[0], letters[-1] + 1)


def _page_numbers(document: Document) -> Iterator[int]:
    page, length = 1, 0
    for block in document.blocks:
        if document.page_count:
            page = block.page or page
        elif length > PART_LENGTH * (0.7 if block.kind == "heading" else 1):
            page, length = page + 1, 0
        length += len(block.text) + 40
        yield page


def _squeezed(text: str) -> str:
    return "".join(text.split())
