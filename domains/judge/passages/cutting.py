"""How a document's text is cut into passages."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from switch_tasks.toolkit.sentences import sentences

from ..documents import Block, Document
from .excerpts import LETTERS_PER_WORD, Excerpt, Kind
from .injections import is_injection

TITLE_WORDS, LEAD_IN_WORDS = 8, 30
_NUMBER = r"\(?(?:\d{1,2}(?:\.\d{1,3})+[.)]?|(?:\d{1,2}|[A-Za-z]|[ivx]{2,4})[.)])"
_TITLE = re.compile(rf"{_NUMBER}(?: [A-Z][^.;]*\.?)?")
_LIST_ITEM = re.compile(rf"[-•*] |(?:{_NUMBER} )?[a-z]|\(\w{{1,4}}\) ")
_CLAUSE_END = re.compile(r"(?<=;)\s+|(?<=:)\s+(?=\(\w\) )|(?<=。)")


class _Piece(NamedTuple):
    text: str
    block: Block
    starts_block: bool
    planted: bool
    heading: str
    lead_in: str

    @property
    def opens(self) -> bool:
        """Whether it means nothing without what follows: a heading, a clause's number, the words before a list."""
        short_title = _size(self.text) <= TITLE_WORDS and _TITLE.fullmatch(self.text)
        return bool(self.block.kind == "heading" or short_title or self.text.endswith(":"))


def passages(document: Document, blocks: Sequence[Block], words: int, kind: Kind = "text") -> Iterator[Excerpt]:
    """Runs of whole sentences that cross no page, and start anew at a heading."""
    for run in _runs(_pieces(blocks, words), words):
        first = run[0]
        text = "".join(("\n" if piece.starts_block else " ") + piece.text for piece in run).lstrip()
        header = (first.block.header or first.lead_in)[: words * LETTERS_PER_WORD]
        if first.planted:
            yield Excerpt("planted" if kind == "text" else kind, document.name, first.block.page, text)
        else:
            yield Excerpt(kind, document.name, first.block.page, text, first.heading, header)


def _runs(pieces: Iterator[_Piece], words: int) -> Iterator[list[_Piece]]:
    run: list[_Piece] = []
    count = 0
    for piece in pieces:
        size = _size(piece.text)
        if run and (piece.planted or run[-1].planted or piece.block.page != run[-1].block.page):
            yield run
            run, count = [], 0
        elif count >= words * 0.3 and (count + size > words or piece.block.kind == "heading"):
            end = next((at for at in range(len(run), 0, -1) if not run[at - 1].opens), len(run))
            yield run[:end]
            run = run[end:]
            count = sum(_size(each.text) for each in run)
        run.append(piece)
        count += size
    if run:
        yield run


def _pieces(blocks: Sequence[Block], words: int) -> Iterator[_Piece]:
    heading = lead_in = ""
    for block in _without_repeated_margins(blocks):
        suspect = is_injection(block.text)
        heading = block.text[:200] if block.kind == "heading" else heading
        for index, text in enumerate(_cut(block.text, words, by_sentence=suspect)):
            planted = suspect and is_injection(text)
            lead_in = lead_in if _LIST_ITEM.match(text) or block.kind == "margin" else ""
            yield _Piece(text, block, index == 0, planted, heading, lead_in)
            if text.endswith(":") and not planted:
                lead_in = " ".join((sentences(text)[-1]).split()[-LEAD_IN_WORDS:])


def _without_repeated_margins(blocks: Sequence[Block]) -> Iterator[Block]:
    seen = set()
    for block in blocks:
        if block.kind == "margin":
            if (pattern := re.sub(r"\d+", "", block.text)) in seen:
                continue
            seen.add(pattern)
        yield block


def _size(text: str) -> int:
    return max(text.count(" ") + 1, len(text) // LETTERS_PER_WORD)


def _cut(text: str, words: int, *, by_sentence: bool) -> Iterator[str]:
    """A short block whole; a long one by sentences and clauses, and a very long clause in even lengths."""
    if _size(text) <= words * 0.7 and not by_sentence:
        yield text
        return
    for clause in (clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)):
        cuts = -(-_size(clause) // int(words * 1.2))
        length = len(clause) // cuts + 20
        yield from (
            re.findall(rf"\S.{{0,{length}}}(?!\S)|\S{{1,{length}}}", clause) if cuts > 1 else filter(None, [clause])
        )
