"""From a file to a document: limits, the cache, OCR and attachments."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from . import cache, libreoffice, limits, ocr
from .contents import Contents, UnreadableError, tidy
from .document import Document
from .source import Source, too_large


def read_document(path: Path | str, *, name: str = "", password: str | None = None) -> Document:
    """Reads any file. One that cannot be read raises nothing: its `unreadable` says why."""
    path = Path(path)
    name = name or path.name

    def load() -> Source:
        if path.stat().st_size > limits.FILE_BYTES:
            raise too_large("is", limits.FILE_BYTES)
        if not path.is_file():
            raise UnreadableError("it is not an ordinary file")
        return Source(name, path.read_bytes(), password)

    return _document(name, load, load, _Allowance(), depth=0)


def unreadable(name: str, reason: str) -> Document:
    return Document(name, partial(Source, name, b""), unreadable=reason)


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
        source = allowance.take(load)
        digest = hashlib.sha256(source.data).hexdigest()
        contents = _cached_contents(source, digest)
    except ImportError:
        raise  # The installation is at fault, not the file.
    except Exception as error:  # parsers raise all sorts on a damaged file
        return Document(name, reload, sha256=digest, unreadable=_reason(error))
    attachments = []
    for inner, key in contents.attachments:
        now = partial(_attachment, lambda: source, inner, key)
        later = partial(_attachment, reload, inner, key)
        attachments.append(_document(f"{name}/{tidy(inner)}", now, later, allowance, depth + 1))
    found: dict[str, Any] = vars(contents) | {"attachments": attachments}
    return Document(name, reload, source.format_name, digest, **found)


def _attachment(load: Callable[[], Source], name: str, key: str) -> Source:
    outer = load()
    return Source(name, outer.format.part(outer, key), outer.password)


def _cached_contents(source: Source, digest: str) -> Contents:
    tools = (ocr.languages(), libreoffice.program() is not None)
    with cache.entry(digest, source.suffix, source.format_name, tools) as entry:
        if contents := entry.get_contents():
            return contents
        contents = source.format.read(source)
        if sum(len(block.text) for block in contents.blocks) > limits.TEXT_BYTES:
            raise too_large("has text of", limits.TEXT_BYTES)
        settled = not contents.pictures or ocr.add_text(contents, lambda key: source.format.part(source, key))
        if settled and source.password is None:  # what a password protects stays off the disk
            entry.put_contents(contents)
        return contents


def _reason(error: Exception) -> str:
    if isinstance(error, UnreadableError):
        return str(error)
    if isinstance(error, RecursionError):
        return "its content is nested too deeply"
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be opened ({error.strerror})"
    return f"it is damaged ({type(error).__name__}: {str(error)[:200]})"
