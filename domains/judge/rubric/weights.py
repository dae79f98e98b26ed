"""Weights as people write them."""

import re
import unicodedata
from collections.abc import Sequence

from switch_tasks import InputError

_WORDS = {"critical": 4, "major": 3, "minor": 2, "additional": 1}  # ProfBench's
_UNIT = re.compile(r"\s*(%|pts?\.?|points?|marks?)$")
_NUMBER = re.compile(r"[-+]?(\d{1,12}([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")

_FIGURE = r"[-+−–]?\s?\d+(?:[.,]\d+)?"
_POINTS = r"\s*(?:pts?\.?|points?|marks?)"
_IN_BRACKETS = rf"\[({_FIGURE})(?:{_POINTS})?\](?!\()|\(({_FIGURE}){_POINTS}\)|\(([-+−]\d+)\)"
_LEADING = re.compile(rf"(\*\*)?(?:{_IN_BRACKETS}|({_FIGURE}){_POINTS}(?=\**:)):?(?(1)\*\*):?", re.IGNORECASE)
_TRAILING = re.compile(
    rf"(\*{{1,2}})?(?:[(\[](?:({_FIGURE}){_POINTS}|(?:weight|points):?\s*({_FIGURE})|([-+−]\d+(?:\.\d+)?))[)\]]"
    rf"|(?::|\s[-–]\s|\s?—)\s?\**({_FIGURE}){_POINTS}\**|\b(?:weight|points):\**\s?({_FIGURE}))(?(1)\**)\.?$",
    re.IGNORECASE,
)
_BARE = re.compile(r"(\s)[(\[](\d{1,3}(?:\.\d+)?%?)[)\]]\.?$")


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


def starts_with_weight(line: str) -> bool:
    return _LEADING.match(line) is not None


def split_weights(lines: Sequence[str]) -> list[tuple[str, str | None]]:
    """Each line of a checklist, and apart from it its weight as written.

    A bare `(2)` or `(10%)` at the end may be part of the sentence, so it counts only if every line has a weight.
    """
    found = [_LEADING.match(line) or _TRAILING.search(line) for line in lines]
    with_bare = [match or _BARE.search(line) for line, match in zip(lines, found, strict=True)]
    if len(lines) > 1 and all(with_bare):
        found = with_bare
    return [
        ((line[: m.start()] + line[m.end() :]).strip(), next(filter(None, m.groups()[1:]))) if m else (line, None)
        for line, m in zip(lines, found, strict=True)
    ]


def check_one_notation(written: Sequence[str]) -> None:
    """Beside 2,5 the point in 1.200 probably marks thousands, and beside 50% a 0.5 is probably a half."""
    if any("%" in weight for weight in written):
        for weight in written:
            if weight and "%" not in weight and 0 < abs(parse_weight(weight)) < 1:
                raise InputError(f"the weight {weight!r} stands among percentages. Write it as one too.")
    if any("," in weight for weight in written):
        for weight in written:
            if "." in weight and _THOUSANDS_OR_DECIMAL.fullmatch(weight.replace(".", ",")):
                raise InputError(f"the weight {weight!r} can be read in two ways. Use one decimal mark, and no other.")
