"""An answer, or one part of it, as something to count in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Self

from switch_tasks.toolkit.sentences import sentences
from switch_tasks.toolkit.text import decode

from ..documents import Block, Document, without_struck_out

_WORD = re.compile(r"(?<!\S)\S*?[^\W_]\S*")
_UNSPACED = re.compile(r"([\u3040-\u9fff])")
"""Chinese and Japanese, where each character counts as a word."""
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_BULLET = re.compile(r"\s*[-*+•◦▪‣●○■–]\s+(?=.*\w)")
_NUMBERED = re.compile(r"\s*\d{1,3}[.)]\s+")
_SECTION_NUMBER = re.compile(r"\W*(\d+(?:\.\d+)*)")


@dataclass(frozen=True)
class Text:
    """Running headers, footnotes, comments and struck-out words are no part of it."""

    blocks: Sequence[Block]
    typed: str | None = None
    """The very characters, where the answer is plain text or Markdown."""
    documents: Sequence[Document] = ()
    """The files, unless this is only a section of one."""

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        """Reads plain files again, so it blocks."""
        body = (block for each in documents for block in each.blocks if block.kind not in ("margin", "note"))
        blocks = [block._replace(text=without_struck_out(block.text)) for block in body]
        if any(each.format != "plain" for each in documents):
            return cls(blocks, None, documents)
        typed = "\n\n".join(decode(each.source().data) for each in documents)
        return cls(blocks, "\n".join(typed.splitlines()).strip(), documents)

    @cached_property
    def whole(self) -> str:
        return self.typed if self.typed is not None else "\n\n".join(block.text for block in self.blocks)

    def pieces(self, unit: str) -> list[str]:
        """Its words, characters, sentences, paragraphs, lines, bullets or headings."""
        match unit:
            case "words":
                return [word for block in self.blocks for word in _words(block.text)]
            case "characters":
                return list(self.whole)
            case "sentences":
                found = (each for text in self._of_kind("paragraph") for each in sentences(" ".join(text.split())))
                return _worded(found)
            case "paragraphs":
                return self._paragraphs()
            case "lines":
                return [line for line in self.whole.splitlines() if line.strip()]
            case "bullets":
                return self._list_items(_BULLET) or self._list_items(_NUMBERED)
            case "numbered items":
                return self._list_items(_NUMBERED)
        return self._of_kind("heading")

    def count(self, unit: str) -> int | None:
        """None where the files have no pages. Counting those may lay an Office file out."""
        if unit not in ("pages", "slides"):
            return len(self.pieces(unit))
        decks = [each for each in self.documents if each.format == "slides" and unit == "slides"]
        pages = [each.page_count or each.page_image_count for each in decks or self.documents]
        return sum(pages) if pages and all(pages) else None

    def sections(self) -> Iterator[tuple[str, Text]]:
        """Each heading, with what follows it up to the next. A numbered section takes in its subsections."""
        blocks = self.blocks
        for index, heading in enumerate(blocks):
            if heading.kind == "heading":
                following = (blocks[later] for later in range(index + 1, len(blocks)))
                yield heading.text, Text(_below(heading, following))

    def _of_kind(self, kind: str) -> list[str]:
        return [block.text for block in self.blocks if block.kind == kind]

    def _paragraphs(self) -> list[str]:
        """Blank lines part them, where there are any."""
        chunks = re.split(r"\n\s*\n", self.typed or "")
        if len(chunks) == 1:
            return _worded(iter(self._of_kind("paragraph")))
        headings = set(self._of_kind("heading"))
        return _worded(chunk.strip() for chunk in chunks if chunk.strip() not in headings)

    def _list_items(self, mark: re.Pattern[str]) -> list[str]:
        return [line[found.end() :] for line in self.whole.splitlines() if (found := mark.match(line))]


def _words(text: str) -> list[str]:
    return _WORD.findall(_UNSPACED.sub(r" \1 ", text))


def _worded(texts: Iterator[str]) -> list[str]:
    return [text for text in texts if _LETTER_OR_DIGIT.search(text)]


def _below(heading: Block, following: Iterator[Block]) -> list[Block]:
    number = _SECTION_NUMBER.match(heading.text)
    subsection = re.compile(rf"\W*{re.escape(number[1])}\.\d" if number else "(?!)")
    return list(takewhile(lambda block: block.kind != "heading" or subsection.match(block.text), following))
