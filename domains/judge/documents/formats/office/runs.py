"""The words of a Word paragraph, with tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ...spans import Span, joined
from ...symbols import in_font
from .equations import equation
from .package import Element, attribute, find, is_on, shown_children, tag, value
from .styles import Styles

_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_CHANGES: dict[str, Literal["insertion", "deletion"]] = {
    "ins": "insertion",
    "moveTo": "insertion",
    "del": "deletion",
    "moveFrom": "deletion",
}
_ASIDES = {"drawing", "pict", "object", "footnoteReference", "endnoteReference", "commentReference"}
_LINK_FIELD = re.compile(r'HYPERLINK\s+(?:"([^"]+)"|([^\s"\\]+))')


@dataclass
class Runs:
    """Collects what `text` meets besides words."""

    styles: Styles
    paragraph: Element
    changes: list[tuple[Literal["insertion", "deletion"], str, str]] = field(default_factory=list)
    asides: list[Element] = field(default_factory=list)  # to be read after the paragraph
    hidden: str = ""
    _fields: str = ""  # their instructions, which Word splits among runs

    def text(self) -> str:
        return joined(self._spans(self.paragraph))

    def field_links(self) -> list[str]:
        return [quoted or bare for quoted, bare in _LINK_FIELD.findall(self._fields)]

    def _spans(self, element: Element) -> Iterator[Span]:
        for child in shown_children(element):
            name = tag(child)
            if name == "r":
                yield self._run(child)
            elif name in _CHANGES:
                yield from self._changed(child, _CHANGES[name])
            elif name in ("oMath", "oMathPara"):
                yield Span(equation(child) if name == "oMath" else f" {equation(child)} ")
            elif not name.endswith("Pr"):
                self.asides += [child] if name == "hyperlink" else []
                self._fields += f" {attribute(child, 'instr')} " if name == "fldSimple" else ""
                yield from self._spans(child)

    def _run(self, run: Element) -> Span:
        look = self.styles.look(run, self.paragraph)
        if look.hidden:
            self.hidden += "".join(run.itertext("{*}t"))
            return Span("")
        text = "".join(map(self._piece, shown_children(run)))
        if look.unseen:
            self.hidden += text
            return Span(" " if text else "")
        return Span(in_font(text, look.font), look.level, look.struck)

    def _piece(self, element: Element) -> str:
        name = tag(element)
        if name in ("t", "delText"):
            return element.text or ""
        if name == "rPr":
            return ""
        if name in _CHARACTERS:
            return _CHARACTERS[name]
        if name == "sym":
            return in_font(chr(int(attribute(element, "char") or "20", 16)), attribute(element, "font"))
        if name == "checkBox":
            state = find(element, "checked")
            return "☒" if is_on(find(element, "default") if state is None else state) else "☐"
        if name == "ddList":
            entries = [attribute(entry) or "" for entry in element.iterchildren("{*}listEntry")]
            return "".join(entries[int(value(element, "result") or 0) :][:1])
        if name == "ruby":
            return "".join(map(self._piece, element.iterchildren("{*}rubyBase")))
        if name in ("instrText", "fldChar"):
            self._fields += element.text or " "
        if name in _ASIDES:
            self.asides.append(element)
            return ""
        return "".join(map(self._piece, shown_children(element)))

    def _changed(self, element: Element, kind: Literal["insertion", "deletion"]) -> list[Span]:
        spans = list((self if kind == "insertion" else Runs(self.styles, self.paragraph))._spans(element))
        text = joined(spans)
        author = attribute(element, "author") or ""
        before = element.getprevious()
        continues = before is not None and before.tag == element.tag
        if continues and self.changes and self.changes[-1][::2] == (kind, author):
            self.changes[-1] = (kind, self.changes[-1][1] + text, author)  # Word splits edits up
        else:
            self.changes.append((kind, text, author))
        return spans if kind == "insertion" else []
