"""Typed text as a tree of headings, paragraphs, list entries and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from switch_tasks import InputError

from .levels.drafts import level_line
from .names import CRITERION, MAX_DEPTH, field_name
from .tables.grid import Lines
from .weights import weighed_line, without_emphasis

_HEADING = re.compile(r"(#{1,6})\s+(.*)|\*\*([^*]+)\*\*:?")
_MARKER = re.compile(
    r"(?:([-*+•●▪◦–]|\(?(?:\d{1,4}|[a-zA-Z]|[ivx]{2,4})[.)])\s+"
    r"|([-•]|\d{1,3}[.)]|\d{1,2}(?:\.\d{1,2})+\.?\s)\s*(?=[A-Z]))"  # only before a capital, unlike "2.5 million"
    r"(?:\[[ xX✓]?\]\s*)?|[☐☑☒]\s*|\[[ xX]\]\s+"
)
_ONLY_WEIGHT = re.compile(
    r"\W{0,4}(?:weight|points)[ :=*]{1,6}([-+−]?\d[\d.,]*?%?)(?: points?| pts)?\W{0,4}", re.IGNORECASE
)
_SETTING = re.compile(r"\**(applies[ _]if|scope|needs|check|tags|guidance|note|example)s?\**:\**\s+(.+)", re.IGNORECASE)
_RULE = re.compile(r"[-*_=\s]{3,}|```\w*")
_TABLE_RULE = re.compile(r"(?=.*-)[\s:-]*\|[\s|:-]*")
_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|\A---\n.*?\n---\n", re.DOTALL)
_BOLD_LEVEL = 7
_MOST_SKIPPED = 20  # between two numbers of one list


@dataclass(eq=False)
class Node:
    kind: Literal["title", "heading", "paragraph", "entry", "table"]
    text: str = ""
    depth: int = 0
    """A heading's level, or an entry's indent."""
    marker: str = ""
    """For an entry that has none, where its weight stands."""
    settings: dict[str, str] = field(default_factory=dict)
    """From lines below it such as `Weight: 2`."""
    children: list[Node] = field(default_factory=list)
    rows: Lines = field(default_factory=list)

    @property
    def style(self) -> str:
        """Of its marker: every number is "1", every letter "a" or "A"."""
        return re.sub(r"\d+", "1", re.sub(r"[a-z]+(?=[.)])", "a", re.sub(r"[A-Z](?=[.)])", "A", self.marker)))

    def walk(self) -> Iterator[Node]:
        for child in self.children:
            yield child
            yield from child.walk()


def outline(text: str) -> Node:
    lines = _UNSHOWN.sub(lambda unshown: "\n" * unshown[0].count("\n"), text).expandtabs(4).splitlines()
    builder = _Builder(has_title=sum(line.startswith("# ") for line in lines) == 1)
    for number, (before, line, after) in enumerate(zip(["", *lines], lines, [*lines[1:], ""], strict=False), 1):
        is_underlined = not before and line[:1].isalpha() and after.startswith("---") and "|" not in after
        builder.add(number, f"## {line}" if is_underlined else line, after)
    return builder.open[0]


class _Builder:
    def __init__(self, *, has_title: bool) -> None:
        self.has_title = has_title
        self.open = [Node("title")]
        """The last node, and before it those that it is in."""
        self.after_blank = False

    def add(self, number: int, raw: str, following: str) -> None:
        line, indent = raw.strip(), len(raw) - len(raw.lstrip())
        is_blank = not line or bool(_RULE.fullmatch(line) or _TABLE_RULE.fullmatch(line))
        if not is_blank:
            self._add_line(number, line, indent, following)
        self.after_blank = is_blank

    def _add_line(self, number: int, line: str, indent: int, following: str) -> None:
        marker = _MARKER.match(line + " ")
        words = line[marker.end() :] if marker else line
        if self._takes_setting(words, indent, is_marked=bool(marker)):
            return
        entry = marker and Node("entry", words, indent, (marker[1] or marker[2] or "-").strip())
        heading = _HEADING.fullmatch(line)
        if heading and (heading[1] or not _is_level(line)):
            self._add_heading(len(heading[1] or "") or _BOLD_LEVEL, (heading[2] or heading[3]).rstrip("# "))
        elif not marker and self._is_row(line, following):
            self._add_row(number, line, starts_table=bool(_TABLE_RULE.fullmatch(following)))
        elif entry and not self._is_wrapped(entry):
            self._add_entry(entry)
        else:
            self._add_unmarked(line, indent)

    def _push(self, node: Node) -> None:
        if len(self.open) > MAX_DEPTH:
            raise InputError(f"it is nested more than the limit of {MAX_DEPTH} deep.")
        self.open[-1].children.append(node)
        self.open.append(node)

    def _close(self, *kinds: str) -> None:
        while self.open[-1].kind in kinds:
            self.open.pop()

    def _takes_setting(self, words: str, indent: int, *, is_marked: bool) -> bool:
        """Whether the line is a field of the item above it, such as `Weight: 2`. If so, that item gets it."""
        last = self.open[-1]
        owner = self.open[-2] if last.kind == "entry" and _is_level(last.text) and indent <= last.depth else last
        if owner.kind not in ("entry", "heading"):
            return False
        if weight := _ONLY_WEIGHT.fullmatch(words):
            owner.settings["weight"] = weight[1]
            return True
        setting = _SETTING.fullmatch(words)
        owners = [node for node in self.open if node.kind == "entry" and (node.depth < indent or not is_marked)]
        if not (setting and owners) or (setting[1].lower() == "check" and not re.match(r"\{|\w+:|json$", setting[2])):
            return False
        settings, name = (owner if owner in owners else owners[-1]).settings, field_name(setting[1])
        if name in ("note", "example", "guidance"):
            said = setting[2] if name == "guidance" else words
            settings["guidance"] = f"{settings.get('guidance', '')}\n{said}".strip()
        else:
            settings[name] = setting[2]
        return True

    def _add_heading(self, level: int, text: str) -> None:
        self._close("entry", "paragraph", "table")
        while self.open[-1].depth >= level:
            self.open.pop()
        self._push(Node("title" if self.has_title and level == 1 else "heading", text.strip(": "), level))

    def _is_row(self, line: str, following: str) -> bool:
        if "|" not in line:
            return False
        goes_on = self.open[-1].kind == "table" and not self.after_blank
        is_header = _TABLE_RULE.fullmatch(following) or any(field_name(cell) in CRITERION for cell in line.split("|"))
        return line.startswith("|") or goes_on or bool(is_header)

    def _add_row(self, number: int, line: str, *, starts_table: bool) -> None:
        if starts_table or self.open[-1].kind != "table":
            self._close("table")
            if not self.open[-1].text.endswith((":", ")")) or self.open[-1].children:
                self._close("entry")
            self._push(Node("table"))
        cells = re.split(r"(?<!\\)\|", re.sub(r"<br ?/?>", "\n", line.removeprefix("|")))
        self.open[-1].rows.append((number, [without_emphasis(cell).strip(" *").replace("\\|", "|") for cell in cells]))

    def _is_wrapped(self, entry: Node) -> bool:
        """Whether what looks like a marker only starts a wrapped line, as "1998." and "J. Smith" may."""
        last, ordinal = self.open[-1], entry.marker.strip("(.)")
        if last.kind != "entry" or self.after_blank or not ordinal.isalnum() or ordinal in ("1", "a", "A", "i", "I"):
            return False
        peers = [node for node in self.open if node.kind == "entry" and node.style == entry.style]
        before = next((node for node in peers if abs(node.depth - entry.depth) < 2), None)
        if not ordinal.isdigit():
            return before is None
        if before is None:
            is_indented = entry.depth > last.depth and not (last.text.endswith(":") or _is_level(entry.text))
            return is_indented or int(ordinal) > _MOST_SKIPPED or not entry.text
        step = int(ordinal) - int(before.marker.strip("(.)"))
        return abs(step) > _MOST_SKIPPED or (not entry.text and step != 1)

    def _add_entry(self, entry: Node) -> None:
        """Word's lists, and many typed ones, show nesting only by a change of marker."""
        self._close("table")
        while (last := self.open[-1]).kind == "entry" and last.depth >= entry.depth:
            styles = {node.style for node in self.open if node.kind == "entry" and node.depth == entry.depth}
            if last.depth == entry.depth and entry.style not in styles:
                break
            self.open.pop()
        self._push(entry)

    def _add_unmarked(self, line: str, indent: int) -> None:
        last = self.open[-1]
        goes_on = last.kind == "entry" and (indent > last.depth or not (self.after_blank or line.endswith(":")))
        place = "level" if _is_level(line) else weighed_line(line).place
        # A weight at the end of a wrapped line belongs to the entry above, unless that has one.
        ends_entry = goes_on and place == "last" and not weighed_line(last.text).weight
        if place and not ends_entry:
            self._add_entry(Node("entry", line, indent, place if place in ("first", "level") else "title"))
        elif goes_on or (last.kind == "paragraph" and not self.after_blank and not line.endswith(":")):
            last.text += f" {line}"
        else:
            self._close("entry", "paragraph", "table")
            self._push(Node("paragraph", line))


def _is_level(line: str) -> bool:
    """Whether it starts as only a level would: `Good (3): ...`, `Good: ...`, `3 = ...` or `Score 3: ...`."""
    draft = level_line(line)
    if draft is None or not (draft.description or (draft.label and draft.score is not None)):
        return False
    return draft.rank is not None or not (draft.label or draft.has_unit or weighed_line(line).place == "first")
