"""The words of a Word paragraph, with tracked changes accepted."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from ...spans import struck_out
from .package import Element, attribute, find, shown_children, tag, value

_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_CHANGES: dict[str, Literal["insertion", "deletion"]] = {
    "ins": "insertion",
    "moveTo": "insertion",
    "del": "deletion",
    "moveFrom": "deletion",
}
_EQUATION = {"num": "({})/", "den": "({})", "sup": "^{}", "sub": "_{}", "rad": "√({})"}
_SYMBOLS = {"F0FC": "✓", "F0FB": "✗", "F0FE": "☒", "F0FD": "☒", "F0A8": "☐", "F06F": "☐"}
_SYMBOLS |= {"F0B0": "°", "F0B1": "±", "F0B3": "≥", "F0A3": "≤", "F06D": "µ", "F0B4": "×"}
_ASIDES = {"drawing", "pict", "object", "footnoteReference", "endnoteReference", "commentReference"}
_OFF = ("0", "false", "off")


@dataclass
class Runs:
    """Collects what `text` meets besides words."""

    changes: list[tuple[Literal["insertion", "deletion"], str, str]] = field(default_factory=list)
    asides: list[Element] = field(default_factory=list)  # to be read after the paragraph

    def text(self, element: Element) -> str:
        pieces: list[tuple[bool, str]] = []
        for child in shown_children(element):
            piece = self._piece(child)
            after_figure = pieces and pieces[-1][1][-1:].isdigit() and piece[:1].isdigit()
            if after_figure and value(child, "rPr/vertAlign") == "superscript":
                piece = "^" + piece
            if piece:
                pieces.append((_is_struck(child), piece))
        joined = ((struck, "".join(text for _, text in same)) for struck, same in groupby(pieces, lambda p: p[0]))
        return "".join(f" {struck_out(text)} " if struck else text for struck, text in joined)

    def _piece(self, element: Element) -> str:
        name = tag(element)
        if name in ("t", "delText"):
            return element.text or ""
        if name in _CHARACTERS:
            return _CHARACTERS[name]
        if name.endswith("Pr") or (name == "r" and _is_on(find(element, "rPr/vanish"))):
            return ""
        if name in _CHANGES:
            return self._changed(element, _CHANGES[name])
        if name == "sym":
            return _SYMBOLS.get((attribute(element, "char") or "").upper(), "")
        if name == "checkBox":
            state = find(element, "checked")
            return "☒" if _is_on(find(element, "default") if state is None else state) else "☐"
        if name == "ddList":
            entries = [attribute(entry) or "" for entry in element.iterchildren("{*}listEntry")]
            return "".join(entries[int(value(element, "result") or 0) :][:1])
        if name in _ASIDES or name == "hyperlink":
            self.asides.append(element)
        text = "" if name in _ASIDES else self.text(element)
        return _EQUATION[name].format(text) if text and name in _EQUATION else text

    def _changed(self, element: Element, kind: Literal["insertion", "deletion"]) -> str:
        text = (self if kind == "insertion" else Runs()).text(element)
        author = attribute(element, "author") or ""
        before = element.getprevious()
        continues = before is not None and before.tag == element.tag
        if continues and self.changes and self.changes[-1][::2] == (kind, author):
            self.changes[-1] = (kind, self.changes[-1][1] + text, author)  # Word splits edits up
        else:
            self.changes.append((kind, text, author))
        return text if kind == "insertion" else ""


def _is_struck(run: Element) -> bool:
    style = find(run, "rPr")
    return style is not None and any(map(_is_on, style.iterchildren("{*}strike", "{*}dstrike")))


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in _OFF
