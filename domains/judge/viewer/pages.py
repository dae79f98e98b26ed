"""A document as pages, and where on them a quote stands."""

from bisect import bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from ..documents import Document
from ..documents.contents import plain

PART_LENGTH = 3500
"""The characters that make a page of a document that has none."""
Word = tuple[float, float, float, float, str, int, int, int]
"""As PyMuPDF gives it: its box, its text, and the numbers of its block, its line and itself."""


class Span(NamedTuple):
    block: int
    start: int
    end: int


class Pages:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.page_of = list(_page_numbers(document))
        """For each block."""
        self.count = max([document.page_count or 1, *self.page_of])
        # A quote joins blocks and sentences in its own way, so both sides are compared without white space.
        squeezed = [_squeezed(block.text) for block in document.blocks]
        self._text, self._starts = "".join(squeezed), [0, *accumulate(map(len, squeezed))]

    def find(self, quote: str, page: int | None = None) -> list[Span]:
        """On that page, if one is given. A passage may skip a running header, so its lines are also tried singly."""
        start, end = 0, len(self._text)
        if page and self.document.page_count:
            if not (blocks := [n for n, each in enumerate(self.page_of) if each == page]):
                return []
            start, end = self._starts[blocks[0]], self._starts[blocks[-1] + 1]
        if (whole := _squeezed(plain(quote))) and (at := self._text.find(whole, start, end)) >= 0:
            return list(self._spans(at, at + len(whole)))
        lines = list(filter(None, map(_squeezed, quote.splitlines())))
        if not lines or (anchor := self._text.find(longest := max(lines, key=len), start, end)) < 0:
            return []
        reach = len(whole) + 200
        start, end = max(start, anchor - reach), min(end, anchor + len(longest) + reach)
        found = ((self._text.find(line, start, end), len(line)) for line in lines)
        return [span for at, length in found if at >= 0 for span in self._spans(at, at + length)]

    def _spans(self, start: int, end: int) -> Iterator[Span]:
        for block in range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)):
            offset, text = self._starts[block], self.document.blocks[block].text
            letters = [n for n, letter in enumerate(text) if not letter.isspace()]
            if letters := letters[max(0, start - offset) : end - offset]:
                yield Span(block, letters[0], letters[-1] + 1)


def boxes(document: Document, page: int, quotes: list[str]) -> list[list[list[float]]]:
    """For each quote, its lines on a PDF's page as shares of it: left, top, right, bottom. None on a scan."""
    if document.format != "pdf" or not quotes:
        return [[] for _ in quotes]
    import pymupdf

    with pymupdf.open(stream=document.source().data, filetype="pdf") as pdf:
        sheet = pdf[page - 1]
        stored, to_shares = sheet.get_text("words"), sheet.rotation_matrix * sheet.rect.torect(pymupdf.Rect(0, 0, 1, 1))
    by_rows = sorted(stored, key=lambda word: (round(word[3] / 4), word[0]))  # A table may be stored by column.
    found = []
    for quote in quotes:
        lines: dict[tuple[int, int], pymupdf.Rect] = {}
        for word in _matching(stored, quote) or _matching(by_rows, quote):
            lines[word[5:7]] = lines.get(word[5:7], pymupdf.Rect(word[:4])) | word[:4]
        found.append([[round(side, 4) for side in line * to_shares] for line in lines.values()])
    return found


def _matching(words: list[Word], quote: str) -> list[Word]:
    """Which of a page's words are the quote's. Hyphens and tables differ a little; more than that is no match."""
    quoted = [word for word in quote.split() if word != "|"]
    runs = SequenceMatcher(None, [plain(word[4]) for word in words], quoted, autojunk=False).get_matching_blocks()
    matched = [word for run in runs if run.size >= min(2, len(quoted)) for word in words[run.a : run.a + run.size]]
    return matched if len(matched) >= 0.8 * len(quoted) else []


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
