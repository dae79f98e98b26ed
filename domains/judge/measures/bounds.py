"""The limits that a clause may set on a count."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

from ..rubric import Bounds

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
_TENS = "thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_VALUES = {"single": 1, "once": 1, "twice": 2, "hundred": 100, "thousand": 1000}
_VALUES |= {name: n for n, name in enumerate(_SMALL)} | {name: 10 * n for n, name in enumerate(_TENS, 3)}
_NAMED = rf"(?:{'|'.join(_VALUES)})(?: hundred| thousand)?\b"
NUMBER = rf"(?<![\w.,])(?:\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,9}}|{_NAMED})(?![.,]?\d)"
NEGATION = re.compile(
    r"\b(?:no|not|never|none|neither|nor|without|avoid\w*|refrains?|omits?|excludes?|free (?:of|from))\b|n['’]t\b", re.I
)

_COMPOUND = re.compile(  # As in "twenty-five" and "a hundred and fifty".
    rf"\b(?:(?P<hundreds>a|{'|'.join(_SMALL[1:10])}) hundred(?: and)? |(?=\w+ty[ -]))"
    rf"(?P<rest>(?:(?:twenty|{'|'.join(_TENS)})[ -](?=\w))?(?:{'|'.join(_SMALL[1:] + _TENS)}))\b(?! hundred| thousand)",
    re.I,
)
_NEIGHBOURS = re.compile(rf"({NUMBER}) or ({NUMBER})", re.I)
_RANGE = re.compile(rf"(?: and | to | ?[-–] ?)({NUMBER})", re.I)
COUNT = re.compile(rf"{NUMBER}(?:{_RANGE.pattern})?", re.I)
"""A number, or a range of them."""

Range = tuple[int, int | None]
"""The least and the most."""


class _Relation(NamedTuple):
    allows: Callable[[int], Range]
    before: str
    """What may stand before the number."""
    after: str = "(?!)"
    noun: str = "(?!)"
    """Counts only if nothing else stands before the number, unlike in "exceeds the limit of 5"."""


_ABOUT = _Relation(lambda n: (math.ceil(n * 0.9), int(n * 1.1)), r"\babout|around|approximately|roughly|~")
_RELATIONS = (
    _Relation(
        lambda n: (n, None), r"at least|≥|>=", r"^\+|\bor (?:more|longer)|\bminimum|at least", r"\bmin(?:imum)?\b"
    ),
    _Relation(
        lambda n: (0, n),
        r"at most|up to|within|≤|<=",
        r"\bor (?:fewer|less|shorter|under)|at most|\bmax(?:imum)?\b|\blimit",
        r"\blimit\w*|\bmax(?:imum)?\b|\bfits?\b",
    ),
    _Relation(lambda n: (0, n - 1), r"(?:fewer|less|shorter) than|short of|\bunder\b|\bbelow|<(?!=)"),
    _Relation(lambda n: (n + 1, None), r"(?:more|longer|greater) than|\bover\b|\babove|beyond|exceed\w*|>(?!=)"),
    _Relation(lambda n: (n, n), r"exactly|precisely|\bonly|\bjust", "exactly"),
    _ABOUT,
)
RELATION_WORDS = "|".join(words for each in _RELATIONS for words in (each.before, each.after, each.noun))


class Limit(NamedTuple):
    words: str
    """As in "at least 3"."""
    bounds: Bounds
    widest: Bounds
    """The most lenient reading. It differs only for such as "about 200"."""


def in_digits(text: str) -> str:
    """With each number of several words in digits, and "one or two" as a range."""

    def compound(found: re.Match[str]) -> str:
        hundreds = 100 * _VALUES.get(found["hundreds"].lower(), 1) if found["hundreds"] else 0
        return str(hundreds + sum(_VALUES[word] for word in re.split("[ -]", found["rest"].lower())))

    def neighbours(found: re.Match[str]) -> str:
        return f"{found[1]} to {found[2]}" if value_of(found[1]) + 1 == value_of(found[2]) else found[0]

    return _NEIGHBOURS.sub(neighbours, _COMPOUND.sub(compound, text))


def limits(clause: str, number: re.Match[str] | None) -> list[Limit]:
    """More than one where the wording leaves it open, as "has 3 bullet points" does. None where it is unclear."""
    if number is None:
        words, bounds = ("no", Bounds(max=0)) if NEGATION.search(clause) else ("one or more", Bounds(min=1))
        return [Limit(words, bounds, bounds)]
    n, before, after = value_of(number[0]), clause[: number.start()], clause[number.end() :]
    negated = bool(NEGATION.search(before))
    before = re.split(NUMBER, before, flags=re.I)[-1]  # In "at least 5 tips in 2 lines", "at least" is not the 2's.
    relations = _relations(before, after)
    if end := _RANGE.match(after):
        is_plain = not relations or re.search(r"\b(?:within|only|just) $", before, re.I)
        return _limits((n, value_of(end[1]))) if is_plain and not negated else []
    if not relations:
        return [] if negated else _limits((n, n), (n, None), (0, n))
    if len(relations) > 1:  # as in "under about 100"
        return []
    least, most = relations[0].allows(n)
    if negated:
        return _limits((0, least - 1)) if most is None else [] if least else _limits((most + 1, None))
    widest = Bounds(min=int(n * 0.7), max=math.ceil(n * 1.3))
    return [each._replace(widest=widest) if relations == [_ABOUT] else each for each in _limits((least, most))]


def _relations(before: str, after: str) -> list[_Relation]:
    leading = [each for each in _RELATIONS if re.search(each.before, before, re.I)]
    nouns = [each for each in _RELATIONS if re.search(each.noun, before, re.I)]
    trailing = [each for each in _RELATIONS if re.search(each.after, after, re.I)]
    return trailing if trailing and re.match(r"\+| or ", after) else leading or nouns or trailing


def value_of(number: str) -> int:
    if number[0].isdigit():
        return int(number.replace(",", ""))
    return math.prod(_VALUES.get(word, 1) for word in number.lower().split())


def _limits(*ranges: Range) -> list[Limit]:
    possible = (Bounds(min=least, max=most) for least, most in ranges if most is None or least <= most)
    return [Limit(_in_words(bounds.min or 0, bounds.max), bounds, bounds) for bounds in possible]


def _in_words(least: int, most: int | None) -> str:
    if most is None:
        return f"at least {least:,}"
    if least == most:
        return f"exactly {most:,}"
    return f"{least:,} to {most:,}" if least else f"at most {most:,}"
