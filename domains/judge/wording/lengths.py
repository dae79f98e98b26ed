"""Reading a limit on length out of an English clause."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

_SMALL = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty""".split()  # noqa: SIM905
_TENS = "thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_VALUES = {"a": 1, "single": 1, "hundred": 100, "thousand": 1000}
_VALUES |= {name: n for n, name in enumerate(_SMALL, 1)} | {name: 10 * n for n, name in enumerate(_TENS, 3)}
_NAMED = rf"(?:(?:{'|'.join(_SMALL + _TENS)})(?: hundred| thousand)?|a (?:single|hundred|thousand))"
_NUMBER = rf"(?<![\w.,-])(\d{{1,3}}(?:[, ]\d{{3}}){{1,3}}|\d{{1,9}}|{_NAMED})(?![.,]?\d)"
_END = _NUMBER.replace(",-", ",")
_UNITS = "word|character|sentence|paragraph|page|slide"
_UNIT = rf"[ -](?P<unit>{_UNITS})s?\b(?! (?:doc|file))"
_NOT = r"(?:no|not|never|n['’]t)(?: be| have| contain| use| run| go)?"
_AT_LEAST = rf"at least|{_NOT} (?:(?:fewer|less|shorter) than|under|below)|(?:a )?minimum(?: length)?(?: of)?|≥|>="
_AT_MOST = (
    rf"at most|{_NOT} (?:more than|longer than|exceeds?|exceeding|over|above)|up to|within|limited to|fits? (?:on|in)"
    r"|(?:a )?max(?:imum)?(?: length)?(?: of)?|limit of|≤|<="
)

# Each wording, with the least and the most that it allows given its numbers. The first that matches counts.
_BOUNDS: dict[str, Callable[..., tuple[float, float]]] = {
    rf"(?:between )?{_NUMBER}(?: and | to | ?[-–] ?){_END}{_UNIT}": lambda least, most: (least, most),
    rf"(?:{_AT_LEAST}) ?{_NUMBER}{_UNIT}": lambda n: (n, math.inf),
    rf"(?:{_AT_MOST}) ?(?:the |a )?{_NUMBER}{_UNIT}": lambda n: (0, n),
    rf"{_NUMBER}{_UNIT},? (?:or (?:fewer|less|shorter|under)|at most|max(?:imum)?)": lambda n: (0, n),
    rf"{_NUMBER}{_UNIT},? (?:or (?:more|longer)|minimum)": lambda n: (n, math.inf),
    rf"(?:under|below|(?:fewer|less|shorter) than|<) ?(?:the )?{_NUMBER}{_UNIT}": lambda n: (0, n - 1),
    rf"(?:over|above|exceeds?|(?:more|longer) than|>) ?(?:the )?{_NUMBER}{_UNIT}": lambda n: (n + 1, math.inf),
    rf"(?:keeps? to|respects?|meets?|observes?) (?:an? |the ){_NUMBER}{_UNIT} limit": lambda n: (0, n),
    rf"(?:about|around|approximately|roughly) {_NUMBER}{_UNIT}": lambda n: (n * 0.9, n * 1.1),
    rf"(?:exactly|\bis|\bhas|consists of) {_NUMBER}{_UNIT}": lambda n: (n, n),
}
_COUNT_FIRST = re.compile(rf"\b({_UNITS}) count\b(.*\d)(?!.*\b(?:{_UNITS}))", re.I)
_ABOUT_SOMETHING_ELSE = re.compile(r"\bthat\b|: \w+ \w+")
_FILLER = re.compile(
    r"\b(?:the|this|its?|is|are|be|do|does(?:n)?|should|must|ha(?:s|ve)|(?:contain|use|stay|keep|run|remain)s?|kept|to|of"
    r"|in|long|length|total|overall|whole|entire|final|limit|word count|written|section)\b|[^\w\s]",
    re.I,
)


@dataclass(frozen=True)
class Length:
    least: float
    most: float
    unit: str
    of: str
    """The words that are left of the clause: "report", "executive summary", or none."""


def length_in(clause: str) -> Length | None:
    clause = _COUNT_FIRST.sub(r"\2 \1s", clause)  # "Word count is under 500" becomes "is under 500 words".
    for pattern, bounds in _BOUNDS.items():
        if found := re.search(pattern, clause, re.I):
            if _ABOUT_SOMETHING_ELSE.search(clause[: found.start()]):
                return None  # "Says that the manual has over 300 pages."
            least, most = bounds(*map(_number, found.groups()[:-1]))
            rest = _FILLER.sub(" ", clause.replace(found[0], " "))
            return Length(least, most, found["unit"].lower(), " ".join(rest.casefold().split()))
    return None


def _number(text: str) -> int:
    return (
        int(re.sub(r"\D", "", text)) if text[0].isdigit() else math.prod(map(_VALUES.__getitem__, text.lower().split()))
    )
