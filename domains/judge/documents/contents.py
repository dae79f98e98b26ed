"""What a reader finds in a file."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from switch_tasks import SwitchTasksError

Kind = Literal["heading", "paragraph", "row", "note", "margin"]

_BETWEEN_CELLS = re.compile(r"(?<!\\)\|")


class Block(NamedTuple):
    """A heading, a paragraph or a table row, with its cells joined by ` | `.

    A `note` stands outside the body: a footnote, a comment, speaker notes, a link's address, a
    picture's description. A `margin` is a running header, footer or page number.
    """

    text: str
    page: int | None = None
    kind: Kind = "paragraph"
    header: str | None = None  # on each row below a table's header row: that row

    @property
    def cells(self) -> tuple[str, ...]:
        """A row's cells, with the empty ones in their places."""
        cells = _BETWEEN_CELLS.split(self.text)
        is_markdown = not cells[0] and not cells[-1]
        return tuple(cell.strip().replace("\\|", "|") for cell in (cells[1:-1] if is_markdown else cells))


class Picture(NamedTuple):
    """A picture, or a scanned page."""

    label: str  # "picture 2", or "page 7" for a scan
    page: int | None
    key: str  # how its format finds it again
    position: int  # the index of the first block after it; its own text, if any, starts there
    scan: bool = False
    ocr: Literal["text", "no text", "not run"] = "not run"


class Change(NamedTuple):
    """A tracked change, with its paragraph as it now stands."""

    kind: Literal["insertion", "deletion"]
    text: str
    author: str
    paragraph: str


class Gap(NamedTuple):
    """A part of a file that may hold text which is not among the blocks."""

    what: str  # a picture's label, or the name of another part
    reason: str
    page: int | None = None


class UnreadableError(Exception):
    """Says why something cannot be read, in words that follow its name and a colon."""


class MachineError(SwitchTasksError):
    """The machine failed while a file was read, which says nothing about the file. Another try may go better."""


@dataclass
class Contents:
    """Filled by a reader, in reading order."""

    page_count: int | None = None
    blocks: list[Block] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    attachments: list[tuple[str, str]] = field(default_factory=list)  # name, key
    hidden: list[str] = field(default_factory=list)  # text that no reader would see, and so is in no block

    def add(self, text: str, page: int | None = None, kind: Kind = "paragraph") -> None:
        if text := tidy(text):
            self.blocks.append(Block(text, page, kind))

    def add_link(self, address: str, text: str = "", page: int | None = None) -> None:
        """A link's address, unless the text around the link shows it."""
        if address.removeprefix("mailto:").rstrip("/") not in text:
            self.add(f"Link: {address}", page, "note")

    def hide(self, text: str) -> None:
        if text := tidy(text):
            self.hidden.append(text)

    def add_picture(self, key: str, page: int | None = None) -> None:
        label = f"picture {len(self.pictures) + 1}"
        self.pictures.append(Picture(label, page, key, len(self.blocks)))

    @contextmanager
    def set_aside(self) -> Iterator[list[str]]:
        """On leaving, moves the text added meanwhile to the list: for a cell or a note."""
        start, first = len(self.blocks), len(self.pictures)
        texts: list[str] = []
        yield texts
        texts += (block.text for block in self.blocks[start:])
        del self.blocks[start:]
        self.pictures[first:] = [each._replace(position=start) for each in self.pictures[first:]]


_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN = _LIGATURES | dict.fromkeys(map(ord, "\xad\u200b\u2060\ufeff"), "")
_PLAIN |= dict.fromkeys(map(ord, "\xa0\u2002\u2003\u2007\u2009\u200a\u202f"), " ")
_PLAIN |= {0x2010: "-", 0x2011: "-"}
_ODD = re.compile(f"[{''.join(map(chr, _PLAIN))}\ud800-\udfff]")  # half a surrogate pair cannot be stored


def plain(text: str) -> str:
    """Text as a person would type it in a search. Not NFKC, which turns 10² into 102."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ODD.sub(lambda odd: _PLAIN.get(ord(odd[0]), "\ufffd"), text))


def tidy(text: str) -> str:
    """`plain` text on one line."""
    return " ".join(plain(text).split())
