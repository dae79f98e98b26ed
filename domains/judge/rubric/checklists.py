"""Rubrics typed as text: a Markdown list or table, or paragraphs like `[+2] text`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_HEADING = re.compile(r"#{1,6}\s+(.*?)[\s#]*|\*\*([^*]+)\*\*:?")
_BULLET = re.compile(r"(?:[-*+•●▪◦–]|\(?\d{1,4}[.)])\s+(?:\[[ xX✓]?\]\s*)?|[☐☑☒]\s*|\[[ xX]\]\s+")
_FIGURE = r"[-+−–]?\s?\d+(?:[.,]\d+)?"
_UNIT = r"\s*(?:pts?\.?|points?|marks?)"
_LEADING_WEIGHT = re.compile(rf"\[({_FIGURE})(?:{_UNIT})?\](?!\()\s*|\(({_FIGURE}){_UNIT}\)\s*")
_TRAILING_WEIGHT = re.compile(
    rf"[(\[](?:({_FIGURE}){_UNIT}|(?:weight|points):?\s*({_FIGURE})|([-+−]\d+(?:\.\d+)?))[)\]]\.?$",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-*_=\s]{3,}")
_TABLE_RULE = re.compile(r"[\s|:-]+")
_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|\A---\n.*?\n---\n", re.DOTALL)


@dataclass
class _Entry:
    indent: int
    lines: list[str]
    category: str | None


def checklist_items(text: str) -> Iterator[dict[str, str | None]]:
    """Headings are categories. A line that ends in a colon leads in to those nested below it."""
    entries = _entries(_UNSHOWN.sub("", text))
    leads: list[tuple[int, str]] = []
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
        criterion, weight = _split_weight(" ".join(entry.lines))
        leads = [(indent, lead) for indent, lead in leads if indent < entry.indent]
        has_children = following is not None and following.indent > entry.indent
        if has_children and not weight and criterion.endswith((":", "**")):
            leads.append((entry.indent, criterion.strip("*: ") + ":"))
        elif criterion:
            criterion = " ".join([*(lead for _, lead in leads), criterion])
            yield {"criterion": criterion, "weight": weight, "category": entry.category}


def table_lines(text: str) -> list[tuple[int, list[str]]]:
    """The numbered rows of the text's Markdown tables."""
    return [
        (number, [cell.strip(" *").replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)])
        for number, line in enumerate(text.splitlines(), 1)
        if "|" in line and not _TABLE_RULE.fullmatch(line)
        for row in [line.strip().removeprefix("|")]
    ]


def _entries(text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    category = None
    is_open = after_blank = False
    for raw in text.expandtabs(4).splitlines():
        line = raw.strip()
        indent = len(raw) - len(raw.lstrip())
        bullet = _BULLET.match(line + " ")
        if not line or _RULE.fullmatch(line):
            after_blank = True
            continue
        if heading := _HEADING.fullmatch(line):
            is_title = line.startswith("# ") and text.count("\n# ") + text.startswith("# ") == 1
            category, is_open = None if is_title else (heading[1] or heading[2]).strip(": "), False
        elif bullet or _LEADING_WEIGHT.match(line):
            entries.append(_Entry(indent, [line[bullet.end() if bullet else 0 :]], category))
            is_open = True
        elif is_open and (indent > entries[-1].indent or not (after_blank or line.endswith(":"))):
            entries[-1].lines.append(line)
        else:
            is_open = False
        after_blank = False
    return entries


def _split_weight(text: str) -> tuple[str, str | None]:
    found = _LEADING_WEIGHT.match(text) or _TRAILING_WEIGHT.search(text)
    if not found:
        return text.strip(), None
    return (text[: found.start()] + text[found.end() :]).strip(), next(filter(None, found.groups()))
