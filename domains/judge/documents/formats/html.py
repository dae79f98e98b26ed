"""HTML: what a browser would show without running scripts or fetching anything."""

import re
import warnings
from itertools import count

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.dammit import EncodingDetector
from bs4.element import NavigableString, PreformattedString

from ..contents import Block, Contents, Gap, Kind, plain
from ..source import Source
from ..spans import struck_out
from ..tables import carried_down, table_blocks
from .plain import part, text_of

__all__ = ["add_html", "part", "read"]

warnings.filterwarnings("ignore", category=UnusualUsageWarning)  # advice for programmers, about users' files

_UNSHOWN = {"script", "style", "template", "datalist", "rp"}
_HEADINGS = {"title", "h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav", "ol"),
    *("option", "p", "section", "summary", "td", "text", "th", "tr", "ul"),
}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_WIDEST_SPAN = 100


def read(source: Source) -> Contents:
    contents = Contents()
    text = text_of(source)
    declares_encoding = EncodingDetector.find_declared_encoding(source.data, is_html=True)
    add_html(source.data if declares_encoding and "\ufffd" not in text else text, contents)
    if b"<script" in source.data and sum(len(block.text) for block in contents.blocks) < 200:
        contents.gaps.append(Gap("what its scripts show", "scripts are not run"))
    return contents


def add_html(markup: str | bytes, contents: Contents, *, pictures: bool = True) -> None:
    page = _Page(contents, pictures)
    page.children(BeautifulSoup(markup, "lxml"))
    page.flush()


class _Page:
    def __init__(self, contents: Contents, pictures: bool) -> None:
        self.contents = contents
        self.pictures = pictures
        self.words: list[str] = []
        self.links: list[str] = []
        self.number = ""  # of a list item, until its first words come

    def flush(self, kind: Kind = "paragraph") -> None:
        if (text := "".join(self.words)).strip():
            self.contents.add(self.number + text, kind=kind)
            self.number = ""
        for address in dict.fromkeys(self.links):
            if address.rstrip("/") not in text:
                self.contents.add(f"Link: {address}", kind="note")
        self.words.clear()
        self.links.clear()

    def children(self, parent: Tag) -> None:
        start = str(parent.get("start", ""))
        numbers = count(int(start) if start.isdecimal() else 1)
        for node in parent.children:
            if isinstance(node, Tag):
                if (parent.name, node.name) == ("ol", "li") and node.get_text().strip() and _is_shown(node):
                    self.flush()
                    self.number = f"{next(numbers)}. "
                self.element(node)
            elif isinstance(node, NavigableString) and not isinstance(node, PreformattedString):
                self.words.append(node)

    def element(self, tag: Tag) -> None:
        name = tag.name
        if not _is_shown(tag):
            return
        if name == "table" and not tag.find(("table", *_HEADINGS)):  # else it only lays out
            self.flush()
            self.table(tag)
        elif name == "pre":
            self.flush()
            if text := plain(tag.get_text()).strip("\n"):
                self.contents.blocks.append(Block(text))
        elif name in _HEADINGS or name in _BLOCKS:
            self.flush()
            self.children(tag)
            self.flush("heading" if name in _HEADINGS else "paragraph")
        elif name == "img":
            self.picture(tag)
        elif name in ("del", "s", "strike"):
            self.words.append(f" {struck_out(self.cell_text(tag))} ")
        else:
            if name == "a" and str(tag.get("href")).startswith(("http://", "https://")):
                self.links.append(str(tag["href"]))
            self.words.append(self.lead_in(tag))
            self.children(tag)

    def lead_in(self, tag: Tag) -> str:
        if tag.name == "input" and tag.get("type") in ("checkbox", "radio"):
            return " ☒ " if tag.has_attr("checked") else " ☐ "
        if tag.name == "input" and tag.get("type") not in ("hidden", "password"):
            return f" {tag.get('value', '')} "
        if tag.name == "sup" and self.words and self.words[-1][-1:].isdigit():
            return "^" if tag.get_text()[:1].isdigit() else ""
        return " " if tag.name in ("br", "button") else ""

    def picture(self, tag: Tag) -> None:
        if description := str(tag.get("alt", "")).strip():
            self.contents.add(f"Picture: {description}", kind="note")
        address = str(tag.get("src", ""))
        if self.pictures and re.match(r"data:image/(?!svg)\w+;base64,", address):
            self.contents.add_picture(address)

    def table(self, table: Tag) -> None:
        if caption := table.find("caption"):
            self.element(caption)
        rows = []
        spans: dict[int, tuple[int, str]] = {}  # by column: the last row covered, and its text
        for number, row in enumerate(filter(_is_shown, table.find_all("tr"))):
            cells: list[str] = []
            for cell in (*filter(_is_shown, row.find_all(("td", "th"), recursive=False)), None):
                while spans.get(len(cells), (-1, ""))[0] >= number:
                    cells.append(spans[len(cells)][1])
                if cell is not None:
                    text, last = self.cell_text(cell), number + _span(cell, "rowspan") - 1
                    for shown in [text] + [""] * (min(_span(cell, "colspan"), _WIDEST_SPAN) - 1):
                        spans[len(cells)] = (last, carried_down(shown))
                        cells.append(shown)
            rows.append(cells)
        self.contents.blocks += table_blocks(rows)
        self.flush()

    def cell_text(self, cell: Tag) -> str:
        with self.contents.set_aside() as texts:
            inner = _Page(self.contents, self.pictures)
            inner.children(cell)
            self.links += inner.links
            inner.links.clear()
            inner.flush()
        return " ".join(texts)


def _is_shown(tag: Tag) -> bool:
    hidden = tag.has_attr("hidden") or _HIDDEN.search(str(tag.get("style", "")))
    return tag.name not in _UNSHOWN and not hidden


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, "")).strip()
    return max(int(value), 1) if value.isdecimal() else 1
