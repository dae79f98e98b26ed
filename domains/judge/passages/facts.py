"""What code works out about an answer, in sentences that a model can read."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from ..documents import Document
from ..measures.text import Text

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
    text = Text.of([document])
    units = [f"{text.count(unit):,} {unit}" for unit in ("words", "sentences", "paragraphs")]
    pages = f" on {document.page_count:,} pages" if document.page_count else ""
    yield f"{document.name} has {', '.join(units)}{pages}."
    for heading, section in text.sections():
        yield f'The section "{heading}" has {section.count("words"):,} words.'


def changes(document: Document) -> Iterator[str]:
    if document.format != "pdf":  # A PDF may show them, in print.
        yield f"{document.name} has {len(document.changes) or 'no'} tracked changes."
    for change in document.changes:
        verb = "inserts" if change.kind == "insertion" else "deletes"
        yield f'A tracked change by {change.author} {verb} "{change.text}" in: {change.paragraph}'


def differences(document: Document, sources: Sequence[Document]) -> Iterator[str]:
    if (original := _original(document, sources)) is None:
        return
    old, new = ([block.text for block in each.blocks] for each in (original, document))
    edits = [edit for edit in SequenceMatcher(None, old, new).get_opcodes() if edit[0] != "equal"]
    yield f"{document.name} differs from its original, {original.name}, in {len(edits)} places."
    edited = {change.paragraph for change in document.changes}
    for _, start, end, new_start, new_end in edits:
        yield from (f"Removed from the original: {text}" for text in old[start:end])
        for text in new[new_start:new_end]:
            untracked = document.format == "word" and not any(each and each in text for each in edited)
            yield f"New in the answer{', not as a tracked change' if untracked else ''}: {text}"


def _original(document: Document, sources: Sequence[Document]) -> Document | None:
    """The source of the same name or, failing that, the one of the same format that shares most paragraphs."""
    kept, name = {block.text for block in document.blocks}, PurePosixPath(document.name).name
    likeness = {
        source: (PurePosixPath(source.name).name == name, sum(block.text in kept for block in source.blocks))
        for source in sources
        if source.format == document.format and not source.unreadable
    }
    return max((source for source in likeness if any(likeness[source])), key=likeness.__getitem__, default=None)
