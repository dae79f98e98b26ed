"""Mathematics on one line, as people type it, with the brackets that keep its meaning."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

_ONE_TERM = re.compile(r"[-−+]?(?:[\d.,]*|[^\W\d_]+|∞)[-−+*]?|\([^()]*\)|\[[^\[\]]*\]")
_ONE_FACTOR = re.compile(r"[\d.,]+|[^\W\d_][\u0300-\u036f\u20d7]?|\([^()]*\)")
_ONE_BASE = re.compile(r"[\w.,\u0300-\u036f\u20d7]*|.|[(\[{|].*[)\]}|]")
_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}


class Written(NamedTuple):
    """An open end, as in `x^2` or `√2`, would take in what follows it."""

    text: str
    shape: Literal["closed", "open end", "fraction"] = "closed"


def term(text: str) -> str:
    """In brackets if it is more than one number or name, to follow `^` or `_`."""
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def scripted(base: str, lower: str, upper: str) -> Written:
    base = base if _ONE_BASE.fullmatch(base) else f"({base})"
    return Written(base + (f"_{term(lower)}" if lower else "") + (f"^{term(upper)}" if upper else ""), "open end")


def fraction(above: str, below: str) -> Written:
    return Written(f"{term(above)}/{_factor(below)}", "fraction")


def root(inside: str, degree: str = "") -> Written:
    text = _ROOTS[degree] + _factor(inside) if degree in _ROOTS else f"{_factor(inside)}^(1/{_factor(degree)})"
    return Written(text, "open end")


def side_by_side(parts: Iterable[Written]) -> str:
    """3 and a half is not `31/2`, and x squared times 3 is not `x^23`."""
    shown = [part for part in parts if part.text]
    texts: list[str] = []
    for index, (text, shape) in enumerate(shown):
        before = texts[-1][-1] if texts else " "
        after = shown[index + 1].text[0] if index + 1 < len(shown) else " "
        runs_on = after.isalnum() or after in "(√∛∜"
        if shape == "fraction" and before.isdigit() and re.fullmatch(r"\d+/\d+", text) and not runs_on:
            text = f" {text}"
        elif shape == "fraction" and (runs_on or before.isalnum() or before in ")/÷"):
            text = f"({text})"
        elif shape == "open end":
            text = f"{' ' if before.isdigit() and text[0].isdigit() else ''}{text}{' ' if runs_on else ''}"
        texts.append(text)
    return "".join(texts)


def _factor(text: str) -> str:
    return text if _ONE_FACTOR.fullmatch(text) else f"({text})"
