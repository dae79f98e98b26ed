"""Word documents, as they read with all tracked changes accepted."""

from collections import Counter
from collections.abc import Iterator

from ..contents import Change, Contents, Kind, tidy
from ..source import Source
from ..tables import carried_down, table_blocks
from .office.drawings import add_graphic, is_switched_off
from .office.numbering import Numbering
from .office.package import Element, PackagePart, attribute, find, is_on, part, shown_children, tag, value
from .office.runs import Runs
from .office.styles import Styles

__all__ = ["part", "read"]

_LONGEST_HEADING = 150  # contracts give whole clauses a heading's style, for its numbering
_WIDEST_SPAN = 63


def read(source: Source) -> Contents:
    document = PackagePart.main(source)
    reader = _Reader(document)
    reader.body(document.root, document)
    seen = set()
    for margin in _margins(document):
        for text in reader.texts(margin.root, margin):
            if text not in seen:
                seen.add(text)
                reader.contents.add(text, kind="margin")
    return reader.contents


def _margins(document: PackagePart) -> Iterator[PackagePart]:
    """The headers and footers that are shown. Word keeps those for first and even pages when they are turned off."""
    settings = document.first("settings")
    has_even = settings is not None and is_on(find(settings.root, "evenAndOddHeaders"))
    has_first = any(map(is_on, document.root.iter("{*}titlePg")))
    parts = {}
    for name in ("{*}headerReference", "{*}footerReference"):
        for reference in document.root.iter(name):
            is_shown = {"even": has_even, "first": has_first}.get(attribute(reference, "type") or "", True)
            if is_shown and (margin := document.linked(reference)):
                parts[margin.name] = margin
    yield from parts.values()


class _Reader:
    def __init__(self, document: PackagePart) -> None:
        self.contents = Contents()
        self.styles = Styles(document)
        self.numbering = Numbering(document, self.styles)
        self.notes = {
            (name, attribute(note, "id")): (note, holder)
            for name in ("footnote", "endnote", "comment")
            for holder in document.all(name + "s")
            for note in holder.root
        }
        self.counts = Counter[str]()  # of each kind of note
        self.carried = ""  # from a paragraph whose end was deleted

    def body(self, element: Element, holder: PackagePart) -> None:
        for child in shown_children(element):
            name = tag(child)
            if name == "p":
                self.paragraph(child, holder)
            elif name == "tbl":
                self.table(child, holder)
            elif not is_switched_off(child) and not add_graphic(child, holder, self.contents, None):
                self.body(child, holder)

    def texts(self, element: Element, holder: PackagePart) -> list[str]:
        """What `body` would add, for a caller that wants it as a cell, a note or a margin."""
        with self.contents.set_aside() as texts:
            self.body(element, holder)
        return texts

    def paragraph(self, paragraph: Element, holder: PackagePart) -> None:
        runs = Runs(self.styles, paragraph)
        text, self.carried = self.carried + runs.text(), ""
        self.contents.hide(runs.hidden)
        self.contents.changes += (
            Change(kind, tidy(words), author, tidy(text)) for kind, words, author in runs.changes if words.strip()
        )
        following = paragraph.getnext()
        joins_next = any(find(paragraph, f"pPr/rPr/{mark}") is not None for mark in ("del", "moveFrom"))
        if joins_next and following is not None and tag(following) == "p":
            self.carried = text
        elif text.strip():
            is_heading = len(text) <= _LONGEST_HEADING and self.styles.is_heading(paragraph)
            kind: Kind = "heading" if is_heading else "paragraph"
            self.contents.add(f"{self.numbering.next_label(paragraph)} {text}", kind=kind)
        elif not (joins_next or runs.hidden):
            self.numbering.next_label(paragraph)
        for address in runs.field_links():
            self.contents.add_link(address, text)
        for aside in runs.asides:
            self.aside(aside, holder, text)

    def aside(self, element: Element, holder: PackagePart, paragraph: str) -> None:
        name = tag(element).removesuffix("Reference")
        if name == "hyperlink":
            if link := holder.link(element, "id"):
                self.contents.add_link(link.target, paragraph)
        elif found := self.notes.pop((name, attribute(element, "id")), None):
            author = attribute(found[0], "author")
            self.counts[name] += 1
            label = f"Comment by {author}" if author else f"{name.capitalize()} {self.counts[name]}"
            self.contents.add(f"{label}: {' '.join(self.texts(*found))}", kind="note")
        else:
            self.body(element, holder)

    def table(self, table: Element, holder: PackagePart) -> None:
        rows: list[list[str]] = []
        for row in _members(table, "tr"):
            cells = [""] * min(int(value(row, "trPr/gridBefore") or 0), _WIDEST_SPAN)
            for cell in _members(row, "tc"):
                text = " ".join(self.texts(cell, holder))
                merge = find(cell, "tcPr/vMerge")
                if merge is not None and attribute(merge) != "restart" and rows and not text:
                    text = carried_down("".join(rows[-1][len(cells) : len(cells) + 1]))
                span = min(int(value(cell, "tcPr/gridSpan") or 1), _WIDEST_SPAN)
                cells += [text] + [""] * (span - 1)
            if find(row, "trPr/del") is None:
                rows.append(cells)
        self.contents.blocks += table_blocks(rows)


def _members(parent: Element, name: str) -> Iterator[Element]:
    """Rows or cells, also those wrapped in a content control."""
    for child in shown_children(parent):
        if tag(child) == name:
            yield child
        else:
            yield from _members(child, name)
