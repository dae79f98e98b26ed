"""Where words and quotes stand on the image of a PDF's page."""

from collections import defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

from ..documents import Document
from ..documents.contents import plain


class Box(NamedTuple):
    """In shares of the page."""

    left: float
    top: float
    right: float
    bottom: float


class Word(NamedTuple):
    text: str
    box: Box
    line: tuple[int, int]
    """The numbers of its block and of its line in that."""


def words_on(document: Document, page: int) -> list[Word]:
    """In the order in which they are stored. None on a scan, or in another kind of file."""
    if document.format != "pdf":
        return []
    import pymupdf

    with pymupdf.open(stream=document.source().data, filetype="pdf") as pdf:
        sheet = pdf[page - 1]
        to_shares = sheet.rotation_matrix * sheet.rect.torect(pymupdf.Rect(0, 0, 1, 1))
        return [
            Word(plain(text), Box(*(round(side, 4) for side in pymupdf.Rect(sides) * to_shares)), (block, line))
            for *sides, text, block, line, _ in sheet.get_text("words")
        ]


def boxes(words: list[Word], quote: str) -> list[Box]:
    """One for each of the quote's lines."""
    by_rows = sorted(words, key=lambda word: (round(word.box.bottom * 200), word.box.left))
    lines = defaultdict(list)
    for word in _matching(words, quote) or _matching(by_rows, quote):  # A table may be stored by column.
        lines[word.line].append(word.box)
    return [_around(line) for line in lines.values()]


def _around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _matching(words: list[Word], quote: str) -> list[Word]:
    """Which of a page's words are the quote's. Hyphens and tables differ a little; more than that is no match."""
    quoted = [word for word in quote.split() if word != "|"]
    runs = SequenceMatcher(None, [word.text for word in words], quoted, autojunk=False).get_matching_blocks()
    matched = [word for run in runs if run.size >= min(2, len(quoted)) for word in words[run.a : run.a + run.size]]
    return matched if len(matched) >= 0.8 * len(quoted) else []
