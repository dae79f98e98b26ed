"""The list and clause numbers that Word works out but does not store."""

import re
from collections import defaultdict

from ...numerals import numeral
from .package import Element, PackagePart, attribute, by_id, find, value
from .styles import Styles


class Numbering:
    def __init__(self, document: PackagePart, styles: Styles) -> None:
        part = document.first("numbering")
        self._styles = styles
        self._lists = by_id(part, "num", "numId")
        self._definitions = by_id(part, "abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._levels: dict[str | None, tuple[str | None, dict[int, Element]]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def next_label(self, paragraph: Element) -> str:
        """Such as `2.1` or `(a)`; empty outside a list. Call it once for each, in order."""
        list_id = self._styles.inherited(paragraph, "pPr/numPr/numId")
        if (numbered := self._lists.get(list_id)) is None:
            return ""
        if list_id not in self._levels:
            self._levels[list_id] = self._definition(numbered)
        definition, levels = self._levels[list_id]
        depth = self._depth(paragraph, levels)
        if value(levels.get(depth), "numFmt") == "bullet":
            return "•"

        def start(level: int) -> int:
            return int(value(levels.get(level), "start") or 1)

        counts = self._counts[definition]
        counts[depth] = counts.get(depth, start(depth) - 1) + 1
        for override in numbered.iterchildren("{*}lvlOverride"):
            restart = attribute(find(override, "startOverride"))
            if restart and attribute(override, "ilvl") == str(depth) and (list_id, depth) not in self._begun:
                counts[depth] = int(restart)
        self._begun.add((list_id, depth))
        for deeper in [level for level in counts if level > depth]:
            if depth < int(value(levels.get(deeper), "lvlRestart") or deeper):
                del counts[deeper]

        def filled(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            style = value(levels.get(level), "numFmt") or ""
            in_figures = find(levels.get(depth), "isLgl") is not None and style != "decimalZero"
            return numeral(counts.setdefault(level, start(level)), "" if in_figures else style)

        return re.sub(r"%(\d)", filled, value(levels.get(depth), "lvlText") or "")

    def _definition(self, numbered: Element) -> tuple[str | None, dict[int, Element]]:
        """The id under which a list is counted, and its levels. It may borrow both from a list style."""
        definition = value(numbered, "abstractNumId")
        if style := value(self._definitions.get(definition), "numStyleLink"):
            borrowed = self._lists.get(value(self._styles.named(style), "pPr/numPr/numId"))
            definition = value(borrowed, "abstractNumId")
        holders = (self._definitions.get(definition, numbered), numbered)
        return definition, {int(attribute(lvl, "ilvl") or 0): lvl for h in holders for lvl in h.iter("{*}lvl")}

    def _depth(self, paragraph: Element, levels: dict[int, Element]) -> int:
        """A level may name the style that it is for, and then the style need not name the level."""
        style = value(paragraph, "pPr/pStyle")
        if style and value(paragraph, "pPr/numPr/ilvl") is None:
            for depth, level in levels.items():
                if value(level, "pStyle") == style:
                    return depth
        return int(self._styles.inherited(paragraph, "pPr/numPr/ilvl") or 0)
