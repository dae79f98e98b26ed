"""HTML: what a browser would show without running scripts or fetching anything."""

import re
from collections.abc import Iterator

import webencodings
from lxml import etree
from lxml.etree import _Element as Element

from ..contents import Block, Contents, Gap, Kind, UnreadableError, plain
from ..numerals import numeral
from ..source import Source
from ..spans import Span, joined
from ..symbols import in_font
from ..tables import carried_down, table_blocks
from .css import Look, Style, is_removed, styles
from .mathml import equation
from .plain import part, text_of

__all__ = ["add_html", "part", "read"]

_UNSHOWN = {"script", "style", "template", "datalist", "rp"}
_HEADINGS = {"title", "h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav", "ol"),
    *("option", "p", "section", "summary", "td", "text", "th", "tr", "ul", "table"),
}
_LIST_TYPES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_DECLARED = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE)
_WIDEST_SPAN = 100
_LEAST_SHOWN = 200  # characters; a page with scripts and fewer is drawn by them


def read(source: Source) -> Contents:
    contents = Contents()
    add_html(_markup(source), contents)
    shown, hidden = sum(len(block.text) for block in contents.blocks), sum(map(len, contents.hidden))
    if b"<script" in source.data and (shown < _LEAST_SHOWN or hidden > shown / 5):  # tabs, or slides
        contents.gaps.append(Gap("what its scripts show", "scripts are not run"))
    return contents


def add_html(markup: str, contents: Contents, *, pictures: bool = True) -> None:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(re.sub(r"(?i)</(html|body)>", "", markup).encode(errors="replace") or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise UnreadableError("its content is nested too deeply")
    if root is not None:
        has_other_styles = root.find(".//link[@rel='stylesheet']") is not None or root.find(".//script") is not None
        page = _Page(contents, styles(root), pictures)
        page.element(root, Look(background=None) if has_other_styles else Look())
        page.flush()


def _markup(source: Source) -> str:
    text = text_of(source)
    declared = _DECLARED.search(source.data, 0, 4096)
    encoding = webencodings.lookup(declared[1].decode()) if declared else None
    if encoding is None or encoding.name.startswith("utf-"):  # then the bytes tell, even if it was saved anew
        return text
    return str(webencodings.decode(source.data, encoding)[0])


class _Page:
    def __init__(self, contents: Contents, styles: dict[Element, Style], pictures: bool) -> None:
        self.contents, self.styles, self.pictures = contents, styles, pictures
        self.spans: list[Span] = []
        self.links: list[str] = []
        self.number = ""  # of a list item, until its first words come

    def flush(self, kind: Kind = "paragraph") -> None:
        if (text := joined(self.spans)).strip():
            self.contents.add(self.number + text, kind=kind)
            self.number = ""
        for address in dict.fromkeys(self.links):
            self.contents.add_link(address, text)
        self.spans.clear()
        self.links.clear()

    def write(self, text: str | None, look: Look) -> None:
        if text and look.is_seen:
            self.spans.append(Span(in_font(text, look.font), look.level, look.struck))
        elif text:
            self.contents.hide(text)
            self.spans.append(Span(" "))

    def children(self, parent: Element, look: Look) -> None:
        self.write(parent.text, look)
        numbers = self.numbers(parent) if parent.tag == "ol" else {}
        for child in parent:
            if child in numbers:
                self.flush()
                self.number = numbers[child]
            self.element(child, look)
            self.number = "" if child in numbers else self.number
            self.write(child.tail, look)

    def element(self, element: Element, outer: Look) -> None:
        name = str(element.tag)
        if not self.is_shown(element):
            return
        look = self.look(element, outer)
        if name == "table" and next(element.iterdescendants("table", *_HEADINGS), None) is None:  # else it lays out
            self.flush()
            self.table(element, look)
        elif name == "pre":
            self.preformatted(element, look)
        elif name in _HEADINGS or name in _BLOCKS:
            self.flush()
            self.children(element, look)
            self.flush("heading" if name in _HEADINGS else "paragraph")
        elif name == "img":
            self.picture(element)
        elif name == "math":
            self.write(equation(element), look)
        else:
            if name == "a" and element.get("href", "").startswith(("http://", "https://", "mailto:")):
                self.links.append(element.get("href", ""))
            self.write(_lead_in(element), look)
            self.children(element, look)

    def is_shown(self, element: Element) -> bool:
        """Records the text of one that a style removes."""
        if element.tag in _UNSHOWN:
            return False
        if is_removed(self.styles.get(element, {})):
            self.contents.hide(" ".join(element.itertext()))
            return False
        return True

    def look(self, element: Element, outer: Look) -> Look:
        return outer.inside(str(element.tag), self.styles.get(element, {}))

    def numbers(self, parent: Element) -> dict[Element, str]:
        items = [item for item in parent.iterchildren("li") if not is_removed(self.styles.get(item, {}))]
        step = -1 if "reversed" in parent.attrib else 1
        count = _whole(parent, "start", 1 if step > 0 else len(items)) - step
        labels = {}
        for item in items:
            count = _whole(item, "value", count + step)
            labels[item] = f"{numeral(count, _LIST_TYPES.get(parent.get('type', ''), ''))}. "
        return labels

    def preformatted(self, element: Element, look: Look) -> None:
        self.flush()
        for line_break in element.iter("br"):
            line_break.tail = "\n" + (line_break.tail or "")
        self.children(element, look)
        if text := plain(joined(self.spans)).strip("\n").rstrip():
            self.contents.blocks.append(Block(text))
        self.spans.clear()

    def picture(self, element: Element) -> None:
        if description := element.get("alt", "").strip():
            self.contents.add(f"Picture: {description}", kind="note")
        address = element.get("src", "")
        if self.pictures and re.match(r"data:image/(?!svg)\w+;base64,", address):
            self.contents.add_picture(address)

    def table(self, table: Element, look: Look) -> None:
        for caption in table.iterchildren("caption"):
            self.element(caption, look)
        rows = []
        spans: dict[int, tuple[int, str]] = {}  # by column: the last row covered, and its text
        for number, (row, row_look) in enumerate(self.members(table, look, ("tr",))):
            cells: list[str] = []
            for found in (*self.members(row, row_look, ("td", "th")), None):
                while spans.get(len(cells), (-1, ""))[0] >= number:
                    cells.append(spans[len(cells)][1])
                if found is not None:
                    text, last = self.cell_text(*found), number + _whole(found[0], "rowspan", 1) - 1
                    for shown in [text] + [""] * (min(_whole(found[0], "colspan", 1), _WIDEST_SPAN) - 1):
                        spans[len(cells)] = (last, carried_down(shown))
                        cells.append(shown)
            rows.append(cells)
        self.contents.blocks += table_blocks(rows)
        self.flush()

    def members(self, parent: Element, look: Look, names: tuple[str, ...]) -> Iterator[tuple[Element, Look]]:
        """The rows or cells that are shown, through whatever wraps them."""
        for child in parent:
            if child.tag != "caption" and self.is_shown(child):
                inner = self.look(child, look)
                yield from [(child, inner)] if child.tag in names else self.members(child, inner, names)

    def cell_text(self, cell: Element, look: Look) -> str:
        with self.contents.set_aside() as texts:
            inner = _Page(self.contents, self.styles, self.pictures)
            inner.children(cell, look)
            self.links += inner.links
            inner.links.clear()
            inner.flush()
        return " ".join(texts)


def _lead_in(element: Element) -> str:
    if element.tag == "input" and element.get("type") in ("checkbox", "radio"):
        return " ☒ " if "checked" in element.attrib else " ☐ "
    if element.tag == "input" and element.get("type") not in ("hidden", "password"):
        return f" {element.get('value', '')} "
    return " " if element.tag in ("br", "button") else ""


def _whole(element: Element, name: str, default: int) -> int:
    value = element.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else default
