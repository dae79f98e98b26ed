"""The tests that code runs on an answer. What they say quotes the rubric, but never the answer."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from ..documents.contents import tidy
from ..rubric import Bounds, Check, Number
from .numbers import numbers_in
from .text import Text

_FENCED = re.compile(r"```\w*\s(.*)```", re.S)
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_DECORATION = " \"'*_#>`"


class Finding(NamedTuple):
    holds: bool | None
    """None where this answer has no such thing to measure."""
    said: str


def together(findings: Iterable[Finding]) -> Finding:
    """One that fails settles them all."""
    listed = list(findings)
    holds = {each.holds for each in listed}
    return Finding(False if False in holds else None if None in holds else True, " ".join(each.said for each in listed))


def checked(check: Check, text: Text) -> Finding:
    """A rubric item's own `check`."""
    findings = [counted(text.count(unit), unit, bounds) for unit, bounds in check.counts.items()]
    whole = comparable(text.whole, check.case_sensitive) if check.contains or check.not_contains else ""
    for wanted, phrases in (True, check.contains), (False, check.not_contains):
        for phrase in phrases:
            found = comparable(phrase, check.case_sensitive) in whole
            findings.append(Finding(found == wanted, f'{"Found" if found else "Did not find"} "{phrase}".'))
    if check.regex:
        found = bool(re.search(check.regex, text.whole))
        findings.append(Finding(found, f"The pattern {'matches' if found else 'does not match'}."))
    if check.is_json:
        findings.append(is_json(text))
    if check.number:
        findings.append(_has_number(text, check.number))
    return together(findings)


def counted(count: int | None, unit: str, bounds: Bounds) -> Finding:
    if count is None:
        return Finding(None, f"The answer has no {unit} to count.")
    return Finding(bounds.holds(count), f"Counted {count:,} {singular(unit) if count == 1 else unit}.")


def singular(unit: str) -> str:
    return re.sub(r"(?:(?<=sh)e)?s\b", "", unit, count=1)


def is_json(text: Text) -> Finding:
    """All of the answer, which may stand in one Markdown code block."""
    fenced = _FENCED.fullmatch(text.whole)
    try:
        json.loads(fenced[1] if fenced else text.whole, parse_constant=int)  # NaN is not JSON, nor an int.
    except ValueError, RecursionError:
        return Finding(False, "It is not valid JSON.")
    return Finding(True, "It is valid JSON.")


def occurrences(text: Text, phrase: str, case_sensitive: bool) -> int:
    """As a whole word, unless it is a single character or in a script without spaces."""
    wanted = re.escape(comparable(phrase, case_sensitive))
    if len(phrase) > 1:
        start, end = (r"\b" if re.match(r"[^\W\u3040-\u9fff]", edge) else "" for edge in (phrase[0], phrase[-1]))
        wanted = f"{start}{wanted}{end}"
    return len(re.findall(wanted, comparable(text.whole, case_sensitive)))


def has_at_edge(text: str, phrase: str, *, at_start: bool) -> bool:
    """Quotation marks and Markdown around the text are overlooked, as is a full stop that the phrase lacks."""
    wanted = comparable(phrase, False)
    decoration = "".join(
        mark for mark in _DECORATION + ("" if at_start else ".!") if mark != wanted[0 if at_start else -1]
    )
    bare = comparable(text, False).strip(decoration) if at_start else comparable(text, False).rstrip(decoration)
    if at_start:
        return bare.startswith(wanted) and not (wanted[-1].isalnum() and bare[len(wanted) :][:1].isalnum())
    return bare.endswith(wanted) and not (wanted[0].isalnum() and bare[: -len(wanted)][-1:].isalnum())


def comparable(text: str, case_sensitive: bool) -> str:
    """Line breaks and the style of quotation marks make no difference."""
    plain = tidy(text).translate(_STRAIGHT) or text
    return plain if case_sensitive else plain.casefold()


def _has_number(text: Text, wanted: Number) -> Finding:
    slack = wanted.tolerance + abs(wanted.value) * 1e-12
    found = any(abs(float(number.value) - wanted.value) <= slack for number in numbers_in(text.whole))
    near = f" within {wanted.tolerance:g}" if wanted.tolerance else ""
    return Finding(found, f"{'Found' if found else 'Did not find'} the number {wanted.value:,.15g}{near}.")
