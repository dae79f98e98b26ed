"""How a document's text is cut into passages."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from switch_tasks.toolkit.sentences import sentences

from ..documents import Block
from .excerpts import LETTERS_PER_WORD, Excerpt, Kind, letters_in
from .injections import is_suspect, marked

TITLE_WORDS, LEAD_IN_WORDS = 8, 30
HEADER_PASSAGES = 2
"""A table's header row may be as long as so many passages."""
_NUMBER = r"\(?(?:\d{1,2}(?:\.\d{1,3})+[.)]?|(?:\d{1,2}|[A-Za-z]|[ivx]{2,4})[.)])"
_TITLE = re.compile(rf"{_NUMBER}(?: [A-Z][^.;]*\.?)?")
_LIST_ITEM = re.compile(rf"[-•*] |(?:{_NUMBER} )?[a-z]|\(\w{{1,4}}\) ")
_CLAUSE_END = re.compile(r"(?<=;)\s+|(?<=:)\s+(?=\(\w\) )|(?<=。)")


class _Piece(NamedTuple):
    text: str
    block: Block
    starts_block: bool
    start: int
    suspect: bool
    heading: str
    lead_in: str

    @property
    def opens(self) -> bool:
        """Whether it means nothing without what follows: a heading, a clause's number, the words before a list."""
        short_title = _size(self.text) <= TITLE_WORDS and _TITLE.fullmatch(self.text)
        return bool(self.block.kind == "heading" or short_title or self.text.endswith(":"))


def passages(file: str, blocks: Sequence[Block], words: int, kind: Kind = "text") -> Iterator[Excerpt]:
    """Runs of whole sentences that cross no page, and start anew at a heading. A suspect's words stand alone."""
    for run in _runs(_pieces(blocks, words), words):
        first = run[0]
        text = "".join(("\n" if piece.starts_block else " ") + piece.text for piece in run).lstrip()
        header = next((piece.block.header for piece in run if piece.block.header), "")
        header = first.lead_in if header in text else header
        yield Excerpt(
            kind,
            file,
            first.block.page,
            text,
            heading=first.heading,
            header="" if first.suspect else header[: HEADER_PASSAGES * words * LETTERS_PER_WORD],
            start=first.start,
            suspect=first.suspect,
            continues=not first.starts_block,
        )


def _runs(pieces: Iterator[_Piece], words: int) -> Iterator[list[_Piece]]:
    run: list[_Piece] = []
    count = 0
    for piece in pieces:
        size = _size(piece.text)
        if run and (_parts_suspects(run[-1], piece) or piece.block.page != run[-1].block.page):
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


def _parts_suspects(before: _Piece, after: _Piece) -> bool:
    return before.suspect != after.suspect or (after.suspect and after.starts_block)


def _pieces(blocks: Sequence[Block], words: int) -> Iterator[_Piece]:
    heading = lead_in = ""
    for block, start in _without_repeated_margins(blocks):
        cut = [(text, suspect) for stretch, suspect in marked(block.text) for text in _cut(stretch, words)]
        if block.kind == "heading":
            heading = block.text[:200]
        if block.header and is_suspect(block.header):
            block = block._replace(header=None)  # Else every row would repeat a suspect's words.
        for index, (text, suspect) in enumerate(cut):
            lead_in = lead_in if _LIST_ITEM.match(text) or block.kind == "margin" else ""
            yield _Piece(text, block, index == 0, start, suspect, heading, lead_in)
            start += letters_in(text)
            if text.endswith(":") and not suspect:
                lead_in = " ".join((sentences(text)[-1]).split()[-LEAD_IN_WORDS:])


def _without_repeated_margins(blocks: Sequence[Block]) -> Iterator[tuple[Block, int]]:
    """Each block with its start."""
    seen = set()
    starts = accumulate((letters_in(block.text) for block in blocks), initial=0)
    for block, start in zip(blocks, starts, strict=False):
        if block.kind == "margin":
            pattern = re.sub(r"\d+", "", block.text)
            if pattern in seen:
                continue
            seen.add(pattern)
        yield block, start


def _size(text: str) -> int:
    return max(text.count(" ") + 1, len(text) // LETTERS_PER_WORD)


def _cut(text: str, words: int) -> Iterator[str]:
    """A short block whole; a long one by sentences and clauses, and a very long clause in even lengths."""
    if _size(text) <= words * 0.7:
        yield text
        return
    for clause in (clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)):
        cuts = -(-_size(clause) // int(words * 1.2))
        length = len(clause) // cuts + 20
        yield from (
            re.findall(rf"\S.{{0,{length}}}(?!\S)|\S{{1,{length}}}", clause) if cuts > 1 else filter(None, [clause])
        )
