"""Sums that an answer writes out, such as "15 x 12 = 170", worked again by code."""

import re
from collections.abc import Iterable
from decimal import Decimal

SHOWN = 3
"""The most errors that are shown for one question."""

_AMOUNT = r"[$€£]?(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?:\.\d{1,12})?"
_OPERATOR = r" ?[+−×*/÷] ?| [-x] "
# Only plain numbers from end to end: in "2x + 3 + 4 = 9" or "1/2 = 5/10", a piece alone would seem wrong.
_SUM = re.compile(
    rf"(?:^|(?<=[^\W\d]{{2}} )|(?<=[:;,.=] ))"
    rf"(?P<left>{_AMOUNT}(?:(?:{_OPERATOR}){_AMOUNT}){{1,20}}) ?= ?(?P<right>{_AMOUNT})"
    r"(?=[.,;]?$|[.,;] | (?!(?:r|remainder|rem|hundred|thousand|\w+illion|percent|per)\b)[^\W\d]{2})",
    re.M,
)


def wrong_sums(texts: Iterable[str]) -> list[str]:
    """As they are written. A result may be rounded, or be in another metric unit or a percentage."""
    sums = (found for text in texts if "=" in text for found in _SUM.finditer(text))
    return [found[0] for found in sums if not _is_right(found["left"], _value(found["right"]))][:SHOWN]


def _is_right(expression: str, written: Decimal) -> bool:
    first, *rest = re.split(f"({_OPERATOR})", expression)
    terms = [_value(first)]
    for operator, amount in zip(map(str.strip, rest[::2]), map(_value, rest[1::2]), strict=True):
        if operator in "+-−":
            terms.append(amount if operator == "+" else -amount)
        elif operator in "×*x":
            terms[-1] *= amount
        elif amount:
            terms[-1] /= amount
        else:
            return False
    last_digit = Decimal(1).scaleb(int(written.as_tuple().exponent))
    results = (sum(terms, Decimal(0)).scaleb(shift) for shift in (0, 2, 3, -3))
    return any(abs(result - written) < last_digit for result in results)


def _value(amount: str) -> Decimal:
    return Decimal(re.sub(r"[^\d.]", "", amount))
