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

# What may stand before the number or after it, and the least and the most that this allows.
_RELATIONS: list[tuple[str, str, Callable[[int], tuple[int, int | None]]]] = [
    (r"at least|\bmin(?:imum)?\b|≥|>=", r"^\+|\bor (?:more|longer)|\bminimum|at least", lambda n: (n, None)),
    (
        r"at most|up to|within|\blimit\w*|\bmax(?:imum)?\b|\bfits?\b|≤|<=",
        r"\bor (?:fewer|less|shorter|under)|at most|\bmax(?:imum)?\b",
        lambda n: (0, n),
    ),
    (r"(?:fewer|less|shorter) than|\bunder\b|\bbelow|<", "(?!)", lambda n: (0, n - 1)),
    (r"(?:more|longer|greater) than|\bover\b|\babove|exceed\w*|>", "(?!)", lambda n: (n + 1, None)),
    (r"exactly|precisely|\bonly|\bjust", "exactly", lambda n: (n, n)),
    (r"\babout|around|approximately|roughly|~", "(?!)", lambda n: (math.ceil(n * 0.9), int(n * 1.1))),
    ("(?!)", r"\blimit", lambda n: (0, n)),
]
RELATION_WORDS = "|".join(pattern for before, after, _ in _RELATIONS for pattern in (before, after))
_RANGE = re.compile(rf"(?: and | to | or | ?[-–] ?)({NUMBER})", re.I)


class Limit(NamedTuple):
    words: str
    """As in "at least 3"."""
    bounds: Bounds


def limits(clause: str, number: re.Match[str] | None) -> list[Limit]:
    """More than one where the wording leaves it open, as "has 3 bullet points" does."""
    if number is None:
        return [Limit("no", Bounds(max=0)) if NEGATION.search(clause) else Limit("one or more", Bounds(min=1))]
    n, before, after = value_of(number[0]), clause[: number.start()], clause[number.end() :]
    negated = bool(NEGATION.search(before))
    before = re.split(NUMBER, before, flags=re.I)[-1]  # In "at least 5 tips in 2 lines", "at least" is not the 2's.
    if end := _RANGE.match(after):
        return [] if negated else _limits((n, value_of(end[1])))
    # The word nearest to the number counts: "the limit is under 5".
    leading = [(found.end(), allowed) for words, _, allowed in _RELATIONS for found in re.finditer(words, before, re.I)]
    trailing = [allowed for _, words, allowed in _RELATIONS if re.search(words, after, re.I)]
    if leading and not (trailing and re.match(r"\+| or ", after)):
        least, most = max(leading, key=lambda each: each[0])[1](n)
    elif trailing:
        least, most = trailing[0](n)
    else:
        return [] if negated else _limits((n, n), (n, None), (0, n))
    if not negated:
        return _limits((least, most))
    return _limits((0, least - 1)) if most is None else [] if least else _limits((most + 1, None))


def value_of(number: str) -> int:
    if number[0].isdigit():
        return int(number.replace(",", ""))
    return math.prod(_VALUES.get(word, 1) for word in number.lower().split())


def _limits(*ranges: tuple[int, int | None]) -> list[Limit]:
    possible = ((least, most) for least, most in ranges if most is None or least <= most)
    return [Limit(_in_words(least, most), Bounds(min=least, max=most)) for least, most in possible]


def _in_words(least: int, most: int | None) -> str:
    if most is None:
        return f"at least {least:,}"
    if least == most:
        return f"exactly {most:,}"
    return f"{least:,} to {most:,}" if least else f"at most {most:,}"
