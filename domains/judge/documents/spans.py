"""Formatting that changes what words mean, written as plain text. Every format shares these rules."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from .maths import term

Level = Literal["baseline", "superscript", "subscript"]

SMALLEST_POINTS = 2.1  # no one reads smaller type

_START = "[struck out: "
_STRUCK_OUT = re.compile(r"\[struck out: (?:[^\[\]]|\[[^\[\]]*\])*\]")
_ORDINAL_ENDING = re.compile(r"st|nd|rd|th|[eè](?:re?|me)?|[oa]", re.IGNORECASE)
_WHITE = re.compile(r"(\w\w)?(f[a-f]){3}", re.IGNORECASE)


class Span(NamedTuple):
    text: str
    level: Level = "baseline"
    struck: bool = False


def joined(spans: Iterable[Span]) -> str:
    """10 and a raised 6 give `10^6`, and a line through 900 gives `[struck out: 900]`."""
    pieces: list[str] = []
    for struck, same in groupby((span for span in spans if span.text), lambda span: span.struck):
        text = _with_levels(same)
        if struck and text.strip():
            text = f"{'' if not pieces or pieces[-1][-1] == ' ' else ' '}{struck_out(text)} "
        pieces.append(text)
    return "".join(pieces)


def struck_out(text: str) -> str:
    """Text with a line through it still shows, but no longer asserts anything."""
    text = text.strip()
    if _STRUCK_OUT.fullmatch(f"{_START}{text}]") is None:  # a stray bracket would end the mark early
        text = text.replace("[", "(").replace("]", ")")
    return f"{_START}{text}]" if text else ""


def struck_on(line: str, following: str) -> str | None:
    """If the strike that ends one line goes on in the next, that line without the start of its mark."""
    ends_struck = line.endswith("]") and line.rfind(_START) >= line.rfind("[") >= 0
    return following.removeprefix(_START) if following.startswith(_START) and (ends_struck or "[" not in line) else None


def without_struck_out(text: str) -> str:
    return _STRUCK_OUT.sub("", text)


def is_white(colour: str | None) -> bool:
    """Whether a hexadecimal colour, with or without a leading alpha, cannot be told from a white page."""
    return colour is not None and _WHITE.fullmatch(colour) is not None


def _with_levels(spans: Iterable[Span]) -> str:
    pieces: list[str] = []
    was_marked = False
    for level, same in groupby(spans, lambda span: span.level):
        text = "".join(span.text for span in same)
        mark = _mark(level, pieces[-1][-1] if pieces else " ", text.rstrip())
        if mark:
            text = mark + term(text.rstrip()) + text[len(text.rstrip()) :]
        pieces.append(" " + text if was_marked and text[0].isdigit() and pieces[-1][-1] != " " else text)
        was_marked = bool(mark)
    return "".join(pieces)


def _mark(level: Level, before: str, text: str) -> str:
    """None is needed in 1st, Acme® or H2O, nor where a space keeps the two apart."""
    if level == "baseline" or before.isspace() or text[:1].isspace() or not any(map(str.isalnum, text)):
        return ""
    if level == "subscript":
        return "_" if before.isdigit() and text[0].isdigit() else ""
    return "" if before.isdigit() and _ORDINAL_ENDING.fullmatch(text) else "^"
