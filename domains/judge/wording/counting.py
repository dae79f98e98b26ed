"""Counting words, sentences and pages. Models count badly, so code does it."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from switch_tasks.toolkit.sentences import sentences

from ..documents import Block, Document
from . import WORK, Length

_ALL_OF_IT = ("", "response", "answer", "reply", "output", "submission", "deliverable")
_ONE_WORK = re.compile(rf"(?!each|every|all)(?:\w+ )?{WORK}")
_OFTEN_A_SECTION = ("summary", "analysis")
_FORMATS = {"deck": "slides", "presentation": "slides", "slides": "slides", "pdf": "pdf"}
_WORD = re.compile(r"(?<!\S)\S*?[^\W_]")
_UNSPACED = re.compile(r"([\u3040-\u9fff])")
"""Chinese and Japanese, where each character counts as a word."""
_NUMBERED = re.compile(r"\W*(\d+(?:\.\d+)*)")


def counted(length: Length, documents: Sequence[Document]) -> int | None:
    """What the limit applies to, counted. None where it is not clear what that is, or the files have no such unit."""
    by_page = length.unit in ("page", "slide")
    if length.of not in _ALL_OF_IT:
        if (section := _section(length.of, documents)) is not None:
            return None if by_page or not section else count_in(section, length.unit)
        documents = _files_called(length.of, documents)
        if not documents:
            return None
    if length.unit == "slide":
        documents = [each for each in documents if each.format == "slides"] or documents
    if by_page:
        pages = [document.page_count or document.page_image_count for document in documents]
        return sum(pages) if all(pages) else None
    return count_in([block for document in documents for block in document.blocks], length.unit)


def count_in(blocks: Sequence[Block], unit: str) -> int:
    """Running headers, footnotes and comments do not count."""
    body = [block for block in blocks if block.kind not in ("margin", "note")]
    if unit == "word":
        return sum(len(_WORD.findall(_UNSPACED.sub(r" \1 ", block.text))) for block in body)
    if unit == "character":
        return sum(len(block.text) for block in body)
    paragraphs = [block.text for block in body if block.kind == "paragraph"]
    return len(paragraphs) if unit == "paragraph" else sum(len(sentences(text)) for text in paragraphs)


def sections(document: Document) -> Iterator[tuple[Block, list[Block]]]:
    """Each heading, with what follows it up to the next. A numbered section takes in its subsections."""
    blocks = document.blocks
    for index, heading in enumerate(blocks):
        if heading.kind == "heading":
            yield heading, _below(heading, (blocks[later] for later in range(index + 1, len(blocks))))


def _below(heading: Block, following: Iterator[Block]) -> list[Block]:
    number = _NUMBERED.match(heading.text)
    subsection = re.compile(rf"\W*{re.escape(number[1])}\.\d" if number else "(?!)")
    return list(takewhile(lambda block: block.kind != "heading" or subsection.match(block.text), following))


def _section(name: str, documents: Sequence[Document]) -> list[Block] | None:
    for document in documents:
        for heading, blocks in sections(document):
            is_title = heading is document.blocks[0] and re.fullmatch(WORK, name)
            if re.sub(r"^[\W\d]+|\W+$", "", heading.text).casefold() == name and not is_title:
                return blocks
    return None


def _files_called(name: str, documents: Sequence[Document]) -> Sequence[Document]:
    """The files that "the memo" or "the cover letter" means; none if that is not clear."""
    if not _ONE_WORK.fullmatch(name):
        return []
    noun = name.split()[-1]
    named = [each for each in documents if noun in each.name.casefold() or each.format == _FORMATS.get(noun)]
    if named or len(documents) != 1:
        return named
    headings = [block.text.casefold() for block in documents[0].blocks if block.kind == "heading"]
    return [] if noun in _OFTEN_A_SECTION and len(headings) > 1 and noun not in headings[0] else documents
