"""Weights as people write them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from switch_tasks import InputError

_WORDS = {"critical": 4, "major": 3, "minor": 2, "additional": 1}  # ProfBench's
_UNIT = re.compile(r"^[_\s]*/|^[x×]|\s*(%|pts?\.?|points?|marks?|[x×])$")
_NUMBER = re.compile(r"[-+]?(\d{1,12}([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")

_DIGITS = r"\d{1,12}(?:[.,]\d{1,12})?"
_FIGURE = rf"(?:[-+−–] ?)?{_DIGITS}"
_POINTS = r" ?(?:pts?\b\.?|points?\b|marks?\b)"
_TAKEN = r"(?:penalty|deduct(?:ion)?|subtract|minus|loses?)"
_AMOUNT = (
    rf"(?:(?:worth|up to|max(?:imum|\.)?|total|out of):? |0 ?[-–] ?|_*/)?{_FIGURE}{_POINTS}"
    rf"(?: (?:max|total|possible|each|bonus|{_TAKEN}|off))?"
    rf"|(?:weight|points|marks|bonus|{_TAKEN})(?: of)?[ :=]{{0,3}}{_FIGURE}(?:{_POINTS}| ?%)?"
)
_SIGNED = rf"[-+−–]{_DIGITS}|[x×] ?{_DIGITS}|{_DIGITS}×"
_STATED = rf"[(\[](?:{_AMOUNT})[)\]](?!\()"
_BRACKETED = rf"(?:{_STATED}|[(\[](?:{_SIGNED})[)\]](?!\())"
_BARE = r"[(\[]\d{1,3}(?:\.\d+)? ?%?[)\]]"
_DASH = r"(?: [-–] | ?— ?)"
_TITLE = r"(?P<title>[^:()\[\]]{1,80}?)"
_THEN = rf"(?::|\.(?= )|{_DASH})"

Place = Literal["first", "after a title", "last"]


def _patterns(first: str, middle: str, last: str) -> dict[Place, re.Pattern[str]]:
    sources: dict[Place, str] = {
        "first": rf"^(?P<weight>{first}){_THEN}?",
        "after a title": rf"^{_TITLE}:? ?(?P<weight>{middle})(?= ?\S)",
        "last": rf"(?P<weight>{last})[.:]?$",
    }
    return {place: re.compile(source, re.IGNORECASE) for place, source in sources.items()}


_IN_A_LIST = _patterns(
    first=rf"{_BRACKETED}|\[{_FIGURE}\](?!\()|(?:{_AMOUNT}|\+{_DIGITS})(?={_THEN})|{_TAKEN} {_FIGURE}{_POINTS}"
    rf"|[-+−]{_DIGITS}(?:{_POINTS})?(?= (?-i:[A-Z][a-z]|for |if ))",
    middle=rf"{_BRACKETED}(?:{_THEN}|(?= (?-i:[A-Z])))|(?:{_DASH}|, )(?:{_AMOUNT}){_THEN}",
    last=rf"{_BRACKETED}|(?::|(?<=\.) |{_DASH}) ?(?:{_AMOUNT})|\b(?:weight|points): ?{_FIGURE}(?: ?%)?",
)
_IF_ALL_HAVE_ONE = _patterns(first=_BARE, middle=rf"{_BARE}{_THEN}", last=rf" {_BARE}|(?::|{_DASH}) ?{_DIGITS} ?%")
_IN_A_FIELD = _patterns(first=rf"{_STATED}|\[[-+−]{_DIGITS}\](?!\()", middle=rf"{_STATED}{_THEN}", last=_STATED)
_LIKE_ONE = re.compile(
    rf"{_FIGURE}{_POINTS}|\bweight\W{{1,3}}\d[\d.,]*|[(\[][-+−]{_DIGITS}[)\]]|{_BARE}(?=:|\.?$)|^{_BARE}", re.I
)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|__?)(?=[^\s*_])([^*]{1,500}?)(?<=\S)\1(?![\w*])")


@dataclass(frozen=True)
class Weighed:
    """A line of text, and apart from it the weight that it had."""

    text: str
    weight: str | None = None
    place: Place | None = None
    each: bool = False
    """Whether the weight is for each item below the line, and not for them all."""


@lru_cache(maxsize=1024)
def parse_weight(written: str) -> float:
    """`2`, `+2`, `2,5`, `10%`, `3 pts`, `x2`, `Major`, or a penalty: `-2`, `(2)`, `2-`."""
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


def is_figure(value: object) -> bool:
    return isinstance(value, str | int | float) and re.fullmatch(rf"{_FIGURE} ?%?", str(value)) is not None


def without_emphasis(text: str) -> str:
    return _EMPHASIS.sub(r"\2", text)


@lru_cache(maxsize=256)
def weighed_line(line: str, *, bare: bool = False) -> Weighed:
    """A checklist's line. With `bare`, a mere `(2)` or `(10%)` counts too."""
    weighed = _weighed(line, _IN_A_LIST)
    return _weighed(line, _IF_ALL_HAVE_ONE) if bare and not weighed.weight else weighed


def weighed_field(criterion: str) -> Weighed:
    """A criterion that has a field to itself is kept whole, unless it plainly states its weight."""
    if "(" not in criterion and "[" not in criterion:
        return Weighed(criterion)
    weighed = _weighed(criterion, _IN_A_FIELD)
    return weighed if weighed.text else Weighed(criterion)


def like_a_weight(text: str) -> str | None:
    return found[0] if (found := _LIKE_ONE.search(text)) else None


def _weighed(line: str, patterns: dict[Place, re.Pattern[str]]) -> Weighed:
    if not re.search(r"\d", line):
        return Weighed(line)
    plain = without_emphasis(line)
    for place, pattern in patterns.items():
        if found := pattern.search(plain):
            before, after = plain[: found.start("weight")].strip(), plain[found.end() :].strip()
            leads_on = place == "after a title" or (place == "last" and plain.endswith(":"))
            text = f"{before.rstrip(': ')}: {after}" if leads_on else before + after
            return Weighed(text.strip(), _figure(found["weight"]), place, "each" in found["weight"].lower())
    return Weighed(line)


def _figure(written: str) -> str:
    """As `parse_weight` takes it."""
    written = re.sub(rf"^{_DASH}|(?<![\d.,])0 ?[-–] ?(?=\d)", "", written.lower())
    figure: str = re.findall(rf"{_FIGURE}(?: ?%)?", written)[0]
    if re.search(rf"{_TAKEN}|off", written):
        return "-" + figure.lstrip("-+−– ")
    return f"x{figure}" if re.search(r"(?<![a-z])x|×", written) else figure


def shares(weights: Sequence[float], whole: float) -> list[float]:
    """A group's weight, shared among its members in proportion to theirs."""
    if total := sum(weight for weight in weights if weight > 0):
        return [whole * weight / total for weight in weights]
    return [abs(whole) * weight / (-sum(weights) or 1) for weight in weights]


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
