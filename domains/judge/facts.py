"""What code works out about an answer, in sentences that a model can read."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from .documents import Document
from .lengths import count_in, sections

_KINDS = {
    "pdf": "a PDF document",
    "word": "a Word document",
    "sheets": "a spreadsheet (Excel workbook)",
    "slides": "a slide presentation (PowerPoint)",
    "html": "a web page (HTML)",
    "mail": "an e-mail",
    "image": "an image",
}


def files(document: Document) -> Iterator[str]:
    yield f"The answer is submitted as the file {document.name}, which is {_KINDS.get(document.format, 'a file')}."


def counts(document: Document) -> Iterator[str]:
    units = [f"{count_in(document.blocks, unit):,} {unit}s" for unit in ("word", "sentence", "paragraph")]
    pages = f" on {document.page_count:,} pages" if document.page_count else ""
    yield f"{document.name} has {', '.join(units)}{pages}."
    for heading, blocks in sections(document):
        yield f'The section "{heading.text}" has {count_in(blocks, "word"):,} words.'


def changes(document: Document) -> Iterator[str]:
    if document.format == "word":
        yield f"{document.name} has {len(document.changes) or 'no'} tracked changes."
    for change in document.changes:
        verb = "inserts" if change.kind == "insertion" else "deletes"
        yield f'A tracked change by {change.author} {verb} "{change.text}" in: {change.paragraph}'


def differences(document: Document, sources: Sequence[Document]) -> Iterator[str]:
    """Against the source of the same name or, failing that, the Word source that shares most paragraphs with it."""
    new = [block.text for block in document.blocks]
    kept, name = set(new), PurePosixPath(document.name).name
    likeness = {
        source: (PurePosixPath(source.name).name == name, sum(block.text in kept for block in source.blocks))
        for source in sources
        if source.format == document.format == "word"
    }
    if not any(map(any, likeness.values())):
        return
    original = max(likeness, key=likeness.__getitem__)
    old = [block.text for block in original.blocks]
    edits = [edit for edit in SequenceMatcher(None, old, new).get_opcodes() if edit[0] != "equal"]
    yield f"{document.name} differs from its original, {original.name}, in {len(edits)} places."
    for _, start, end, new_start, new_end in edits:
        yield from (f"Removed from the original: {text}" for text in old[start:end])
        yield from (f"New in the answer: {text}" for text in new[new_start:new_end])
