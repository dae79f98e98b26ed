"""Numbers as people write them. Small models do not see that $0.6 million is $600,000, so code says so."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from switch_tasks.toolkit.sentences import sentences

_SCALES = {"thousand": 3, "k": 3, "million": 6, "m": 6, "mn": 6, "mm": 6, "billion": 9, "b": 9, "bn": 9, "trillion": 12}
_NUMBER = re.compile(
    r"(?<![\w.,])(?P<sign>[-−](?=[$€£¥]?\.?\d))?(?P<currency>[$€£¥] ?)?"
    r"(?P<digits>(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,20})(?:\.\d{1,20})?|\.\d{1,20})(?!\d)"
    # A lone letter is a scale only in an amount of money: 5 m is a length.
    r"(?: ?(?P<scale>(?i:thousand|million|billion|trillion|bn|(?(currency)(?:mn|mm|[kmb])|(?-i:(?<! )[kM]))))\b)?"
)
RESTATED = 3
"""The most sentences that are restated for one question."""


class Written(NamedTuple):
    text: str
    value: Decimal
    scale: int
    """The power of ten that its word or letter stands for."""


def numbers_in(text: str) -> Iterator[Written]:
    for found in _NUMBER.finditer(text):
        scale = _SCALES.get((found["scale"] or "").lower(), 0)
        value = Decimal(found["digits"].replace(",", "")).scaleb(scale)
        yield Written(found[0], -value if found["sign"] else value, scale)


def large_numbers_in(text: str) -> list[Written]:
    """Those that have another usual form."""
    return [number for number in numbers_in(text) if number.scale or abs(number.value) >= 10_000]


def other_forms(numbers: Iterable[Written]) -> list[str]:
    """To search by."""
    names = {0: "", 3: " thousand", 6: " million", 9: " billion"}
    scaled = ((number.value.scaleb(-scale), names[scale]) for number in numbers for scale in names)
    return [f"{value.normalize():f}{name}" for value, name in scaled if abs(value) >= Decimal("0.1")]


def restated(wanted: Iterable[Written], texts: Iterable[str]) -> list[str]:
    """The sentences that hold a wanted number on another scale, with that number written as it is wanted."""
    forms = {number.value: number for number in wanted}
    if not forms:
        return []

    def in_wanted_form(found: re.Match[str]) -> str:
        [number] = numbers_in(found[0])
        form = forms.get(number.value, number)
        if form.scale == number.scale:
            return found[0]
        # The answer's own currency stays: €600,000 is not $0.6 million.
        return f"{found['sign'] or ''}{found['currency'] or ''}{form.text.lstrip('-−$€£¥ ')}"

    pairs = ((each, _NUMBER.sub(in_wanted_form, each)) for text in texts for each in sentences(text))
    return [new for old, new in pairs if new != old][:RESTATED]
