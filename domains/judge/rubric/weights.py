"""Weights as people write them."""

import re
import unicodedata
from collections.abc import Sequence

from switch_tasks import InputError

_WORDS = {"critical": 4, "major": 3, "minor": 2, "additional": 1}  # ProfBench's
_UNIT = re.compile(r"\s*(%|pts?\.?|points?|marks?)$")
_NUMBER = re.compile(r"[-+]?(\d{1,12}([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def parse_weight(written: str) -> float:
    """`2`, `+2`, `2,5`, `10%`, `3 pts`, `Major`, or a penalty: `-2`, `(2)`, `2-`."""
    text = re.sub("[−–—]", "-", unicodedata.normalize("NFKC", written).strip().lower())
    if text in _WORDS:
        return _WORDS[text]
    text = _UNIT.sub("", text).replace(" ", "")
    text = re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", text)
    if _THOUSANDS_OR_DECIMAL.fullmatch(text):
        either = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise InputError(f"the weight {written!r} can be read in two ways. Write {either}.")
    if not _NUMBER.fullmatch(text):
        words = ", ".join(word.capitalize() for word in _WORDS)
        raise InputError(f"the weight {written[:40]!r} is not a number, nor one of {words}.")
    return float(text.replace(",", "."))


def check_decimal_marks(written: Sequence[str]) -> None:
    """Beside 2,5 the point in 1.200 probably marks thousands."""
    if any("," in weight for weight in written):
        for weight in written:
            if "." in weight and _THOUSANDS_OR_DECIMAL.fullmatch(weight.replace(".", ",")):
                raise InputError(f"the weight {weight!r} can be read in two ways. Use one decimal mark, and no other.")
