"""From a file to a document: limits, the cache, OCR and attachments."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from . import cache, credentials, libreoffice, limits, ocr, parsing
from .contents import Contents, MachineError, UnreadableError, tidy
from .document import OFFICE, Document
from .faults import blaming
from .formats import plain
from .source import Source, metafile_suffix, too_large

_SHORT_TEXT_BYTES = 1 * limits.MB  # parsed faster than a cache or another process would answer


def read_document(path: Path | str, *, name: str = "", password: str | None = None) -> Document:
    """Reads any file. If the file is at fault, `unreadable` says why; if the machine is, raises `MachineError`."""
    load = partial(_load, Path(path), name or Path(path).name, password)
    try:
        return _document(name or Path(path).name, load, load, _Allowance(), depth=0)
    except MachineError as error:
        raise MachineError(f"{name or Path(path).name} was not read. {error}") from None


def text_document(text: str, name: str = "answer.md") -> Document:
    """A document made in memory, with no disk, cache or OCR. The name's suffix tells Markdown from code and CSV."""
    source = Source(name, text.encode(errors="replace"))
    if len(source.data) > limits.TEXT_BYTES:
        return unreadable(name, str(too_large("is text of", limits.TEXT_BYTES)))
    return Document(name, lambda: source, "plain", source.sha256, blocks=plain.blocks_of(text, source.suffix))


def unreadable(name: str, reason: str) -> Document:
    return Document(name, partial(Source, name, b""), unreadable=reason)


def programs_for(path: Path) -> dict[str, str | None]:
    """The outside programs that reading a file may use, each with its setting, or None if it is not installed.

    While the file and this stay the same, so does the document. It does not parse the file.
    """
    try:
        with blaming():
            source = _load(path, path.name)
            kind = source.format_name
            has_pictures = _may_have_pictures(source)
    except UnreadableError:
        return {}
    programs = {"tesseract": ocr.languages()} if has_pictures else {}
    if kind in (*OFFICE, "archive", "mail", "outlook") or metafile_suffix(source.data):
        programs["libreoffice"] = libreoffice.program() and "installed"
    return programs


def is_secret(path: Path) -> bool:
    """Whether the file holds credentials, and so must be neither sent nor stored."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return credentials.holds_only_secrets(path.name, file.read(credentials.EXAMINED_BYTES))
    return False


def _load(path: Path, name: str, password: str | None = None) -> Source:
    if path.stat().st_size > limits.FILE_BYTES:
        raise too_large("is", limits.FILE_BYTES)
    if not path.is_file():
        raise UnreadableError("it is not an ordinary file")
    return Source(name, path.read_bytes(), password)


def _may_have_pictures(source: Source) -> bool:
    if source.format_name in ("word", "sheets", "slides"):
        return not all(name.lower().endswith((".xml", ".rels", ".vml", "/")) for name in _own_parts(source))
    return source.format_name not in ("plain", "html") or b"data:image/" in source.data


def _own_parts(source: Source) -> list[str]:
    """Without the thumbnail, which is not read."""
    return [name for name in source.archive.namelist() if not name.lower().startswith("docprops")]


@dataclass
class _Allowance:
    """Shared by everything nested in one file, so that nesting cannot multiply the limits."""

    size: int = limits.UNPACKED_BYTES + limits.FILE_BYTES
    files: int = limits.FILES + 1

    def take(self, load: Callable[[], Source]) -> Source:
        if self.size <= 0 or self.files <= 0:
            raise UnreadableError("the file that holds it is past the limit on unpacked content")
        source = load()
        self.size -= len(source.data)
        self.files -= 1
        return source


def _document(
    name: str,
    load: Callable[[], Source],
    reload: Callable[[], Source],
    allowance: _Allowance,
    depth: int,
) -> Document:
    """`load` may hold the enclosing file in memory; `reload`, which the document keeps, may not."""
    digest = ""
    try:
        if depth > limits.NESTING:
            raise UnreadableError(f"it is nested more than the limit of {limits.NESTING} deep")
        with blaming():
            source = allowance.take(load)
            if credentials.holds_only_secrets(name, source.data):
                return Document(name, partial(Source, name, b""), left_out="it holds passwords or keys")
            digest = source.sha256
            contents = _contents(source)
    except UnreadableError as error:
        return Document(name, reload, sha256=digest, unreadable=str(error))
    attachments = []
    for inner, key in contents.attachments:
        now = partial(_attachment, lambda: source, inner, key)
        later = partial(_attachment, reload, inner, key)
        attachments.append(_document(f"{name}/{tidy(inner)}", now, later, allowance, depth + 1))
    found: dict[str, Any] = vars(contents) | {"attachments": attachments}
    return Document(name, reload, source.format_name, digest, **found)


def _attachment(load: Callable[[], Source], name: str, key: str) -> Source:
    outer = load()
    return Source(name, parsing.part(outer, key), outer.password)


def _contents(source: Source) -> Contents:
    if source.format_name == "plain" and len(source.data) <= _SHORT_TEXT_BYTES and not _may_have_pictures(source):
        return plain.read(source)
    programs = (ocr.languages(), libreoffice.program() is not None)
    with cache.entry(source.sha256, source.suffix, source.format_name, programs) as entry:
        if contents := entry.get_contents():
            return contents
        contents = parsing.contents(source)
        if contents.pictures:
            ocr.add_text(contents, partial(parsing.picture_text, source))
        if source.password is None:  # what a password protects stays off the disk
            entry.put_contents(contents)
        return contents
