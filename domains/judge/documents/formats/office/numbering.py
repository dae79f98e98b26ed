"""Word's styles, and the list and clause numbers that it works out but does not store."""

import re
from collections import defaultdict
from collections.abc import Iterator

from .package import Element, Part, attribute, find, value

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


class Styles:
    def __init__(self, document: Part) -> None:
        self._styles = _by_id(document.first("styles"), "style", "styleId")

    def properties(self, paragraph: Element) -> Iterator[Element]:
        """The paragraph itself, then its style, then the styles that this builds on."""
        yield paragraph
        style = self._styles.get(value(paragraph, "pPr/pStyle"))
        for _ in range(20):  # a damaged file's styles may form a ring
            if style is None:
                return
            yield style
            style = self._styles.get(value(style, "basedOn"))

    def inherited(self, paragraph: Element, path: str) -> str | None:
        return next(filter(None, (value(each, path) for each in self.properties(paragraph))), None)

    def is_heading(self, paragraph: Element) -> bool:
        name = self.inherited(paragraph, "name") or value(paragraph, "pPr/pStyle") or ""
        level = self.inherited(paragraph, "pPr/outlineLvl")
        return name.lower().startswith(("heading", "title")) or level not in (None, "9")


class Numbering:
    def __init__(self, document: Part, styles: Styles) -> None:
        part = document.first("numbering")
        self._styles = styles
        self._lists = _by_id(part, "num", "numId")
        self._definitions = _by_id(part, "abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str | None, int]] = set()

    def next_label(self, paragraph: Element) -> str:
        """Such as `2.1` or `(a)`; empty outside a list. Call it once for each, in order."""
        list_id = self._styles.inherited(paragraph, "pPr/numPr/numId")
        if (numbered := self._lists.get(list_id)) is None:
            return ""
        definition = value(numbered, "abstractNumId")
        holders = (self._definitions.get(definition, numbered), numbered)
        levels = {int(attribute(lvl, "ilvl") or 0): lvl for h in holders for lvl in h.iter("{*}lvl")}
        depth = int(self._styles.inherited(paragraph, "pPr/numPr/ilvl") or 0)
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
            del counts[deeper]

        def numeral(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            style = value(levels.get(level), "numFmt") or ""
            in_figures = find(levels.get(depth), "isLgl") is not None and style != "decimalZero"
            return _numeral(counts.setdefault(level, start(level)), "" if in_figures else style)

        return re.sub(r"%(\d)", numeral, value(levels.get(depth), "lvlText") or "")


def _by_id(part: Part | None, name: str, key: str) -> dict[str | None, Element]:
    elements = part.root.iterchildren("{*}" + name) if part else ()
    return {attribute(element, key): element for element in elements}


def _numeral(count: int, style: str) -> str:
    text = str(count).zfill(2 if style == "decimalZero" else 1)
    if style.endswith("Letter") and 0 < count < 1000:
        text = chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    elif style.endswith("Roman") and 0 < count < 4000:
        text = ""
        for worth, letters in _ROMAN:
            times, count = divmod(count, worth)
            text += letters * times
    return "" if style == "none" else text.upper() if style.startswith("upper") else text
