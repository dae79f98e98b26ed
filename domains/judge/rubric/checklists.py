"""Rubrics typed as text: a Markdown list or table, or paragraphs like `[+2] text`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from switch_tasks import InputError

from .weights import split_weights, starts_with_weight

Lines = list[tuple[int, list[str]]]
"""A table's rows, each with the number of its line."""

_HEADING = re.compile(r"#{1,6}\s+(.*?)[\s#]*|\*\*([^*]+)\*\*:?")
_MARKER = re.compile(
    r"(?:([-*+•●▪◦–]|\(?(?:\d{1,4}|[a-zA-Z]|[ivx]{2,4})[.)])\s+"
    r"|([-•]|\d{1,3}[.)]|\d{1,2}(?:\.\d{1,2})+\.?\s)\s*(?=[A-Z]))"  # only before a capital, unlike "2.5 million"
    r"(?:\[[ xX✓]?\]\s*)?|[☐☑☒]\s*|\[[ xX]\]\s+"
)
_ONLY_WEIGHT = re.compile(r"\W*(weight|points)\W+\d[\d.,]*\W*", re.IGNORECASE)
_RULE = re.compile(r"[-*_=\s]{3,}|```\w*")
_TABLE_RULE = re.compile(r"[\s|:-]+")
_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|\A---\n.*?\n---\n", re.DOTALL)


@dataclass
class _Entry:
    indent: int
    style: str  # of its marker: every number is "1", every letter "a"
    lines: list[str]
    category: str | None

    def holds(self, other: "_Entry", first: "_Entry") -> bool:
        """Word's lists, and many typed ones, show nesting only by the marker of the `first` entry below."""
        by_marker = other.indent == first.indent == self.indent and other.style == first.style != self.style
        return other.category == self.category and (other.indent > self.indent or by_marker)


def checklist_items(text: str) -> Iterator[dict[str, str | None]]:
    """Headings are categories. A line that ends in a colon leads in to those nested below it."""
    entries = _entries(text)
    weighed = split_weights([" ".join(entry.lines) for entry in entries])
    leads: list[tuple[_Entry, _Entry, str]] = []
    for entry, following, (criterion, weight) in zip(entries, [*entries[1:], None], weighed, strict=False):
        leads = [(above, first, lead) for above, first, lead in leads if above.holds(entry, first)]
        if not weight and criterion.endswith((":", "**")) and following and entry.holds(following, following):
            leads.append((entry, following, criterion.strip("*: ") + ":"))
        elif not weight and criterion.endswith(":"):
            raise InputError(f"{criterion[:60]!r} leads in to nothing. Indent or number the items that belong to it.")
        elif criterion:
            criterion = " ".join([*(lead for *_, lead in leads), criterion])
            yield {"criterion": criterion, "weight": weight, "category": entry.category}


def tables(text: str) -> list[tuple[str | None, Lines]]:
    """The Markdown table under each heading."""
    found: dict[str | None, Lines] = {}
    for number, (category, raw) in enumerate(_under_headings(text), 1):
        line = (raw or "").strip()
        if "|" in line and not (_TABLE_RULE.fullmatch(line) or _MARKER.match(line)):
            cells = re.split(r"(?<!\\)\|", line.removeprefix("|"))
            found.setdefault(category, []).append((number, [cell.strip(" *").replace("\\|", "|") for cell in cells]))
    return list(found.items())


def _under_headings(text: str) -> Iterator[tuple[str | None, str | None]]:
    """Each line's category and text. A heading has no text, and the document's title is no category."""
    text = _UNSHOWN.sub(lambda unshown: "\n" * unshown[0].count("\n"), text)
    lines = text.expandtabs(4).splitlines()
    has_title = sum(line.startswith("# ") for line in lines) == 1
    category = None
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        is_underlined = not before and line[:1].isalpha() and after.startswith("---") and "|" not in after
        if heading := _HEADING.fullmatch(f"## {line}" if is_underlined else line.strip()):
            category = None if has_title and line.startswith("# ") else (heading[1] or heading[2] or "").strip(": ")
        yield category, None if heading else line


def _entries(text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    is_open = after_blank = False
    for category, raw in _under_headings(text):
        if raw is None:
            is_open = False
            continue
        line = raw.strip()
        indent = len(raw) - len(raw.lstrip())
        marker = _MARKER.match(line + " ")
        words = line[marker.end() if marker else 0 :]
        if not line or _RULE.fullmatch(line):
            after_blank = True
            continue
        if is_open and _ONLY_WEIGHT.fullmatch(words):
            entries[-1].lines.append(words)
        elif marker or starts_with_weight(line):
            style = re.sub(r"[a-z]+", "a", re.sub(r"\d+", "1", marker[1] or marker[2] or "")) if marker else ""
            entries.append(_Entry(indent, style, [words], category))
            is_open = True
        elif is_open and (indent > entries[-1].indent or not (after_blank or line.endswith(":"))):
            entries[-1].lines.append(line)
        else:
            is_open = False
        after_blank = False
    return entries
