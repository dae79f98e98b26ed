"""A test that code can run on an answer, as one reading of a clause."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from ..documents import Block
from ..rubric import Bounds
from .bounds import Limit, limits
from .findings import Finding, counted, singular
from .text import Text

LITERAL = "\ufffc"
"""Stands in a clause for each quoted text."""

PIECE = r"(?P<piece>sentence|paragraph|line|bullet)(?: point)?s?"
EACH = re.compile(  # As in "no sentence", "per line" and "Paragraphs have".
    rf"(?:\b(?:each|every|all|no|any|per)(?: of)?(?: the| its)? |^(?:the |its )?(?=[\w ]+s (?:are|have)\b)){PIECE}\b",
    re.I,
)

Count = Callable[[Text], int | None]


@dataclass(frozen=True)
class Measure:
    statement: str
    """What is tested, with the answer as its subject: "has at least 3 bullets"."""
    test: Callable[[Text], Finding]
    reads: str
    """A pattern for the words of the clause that it accounts for."""
    needs_markup: bool = False
    """Only text as it was typed shows it reliably."""
    is_far_fetched: bool = False
    """Its words are common, so it is offered only if it accounts for the whole clause."""
    is_unclear: Callable[[Text], bool] = lambda _: False
    """Whether, for this answer, the result may not be what the clause means. The model then judges."""


def find(words: str, clause: str) -> re.Match[str] | None:
    return re.search(rf"(?<!\w)(?:{words})(?!\w)", clause, re.I)


def counting(
    clause: str,
    number: re.Match[str] | None,
    unit: str,
    count: Count,
    reads: str,
    *,
    needs_markup: bool = True,
    other_count: Count | None = None,
) -> Iterator[Measure]:
    """In all of the answer, or in each of its sentences, paragraphs, lines or bullets.

    `other_count` is how someone else might count. It makes the result unclear if it changes it.
    """
    each = EACH.search(clause) if number else None
    pieces = f"{each['piece'].lower()}s" if each else unit

    def test(count: Count, bounds: Bounds, text: Text) -> Finding:
        if pieces == unit:
            return counted(count(text), unit, bounds)
        counts = [count(Text([Block(piece)])) or 0 for piece in text.pieces(pieces)]
        said = (
            f"Counted {min(counts):,} to {max(counts):,} {unit} in its {pieces}." if counts else f"It has no {pieces}."
        )
        return Finding(bool(counts) and all(map(bounds.holds, counts)), said)

    def is_unclear(limit: Limit, text: Text) -> bool:
        usual, other = (count, limit.bounds), (other_count or count, limit.widest)
        return usual != other and test(*usual, text).holds != test(*other, text).holds

    for limit in limits(clause, number):
        where = "" if pieces == unit else f" in each {singular(pieces)}"
        yield Measure(
            f"has {limit.words} {singular(unit) if limit.words.endswith(' 1') else unit}{where}",
            partial(test, count, limit.bounds),
            f"{reads}|{EACH.pattern}",
            needs_markup,
            is_unclear=partial(is_unclear, limit),
        )
