"""Which files of a folder are part of an answer."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from switch_tasks import InputError
from switch_tasks.toolkit.files import is_leftover

from . import limits
from .document import Document
from .reading import read_document, unreadable


def read_folder(folder: Path, within: Path | None = None) -> list[Document]:
    """Every file below `folder`, by name, each followed by its attachments.

    A missing folder is empty. A link that leads out of `within` (by default the folder itself) is
    listed as unreadable. Raises `InputError` if there are too many files.
    """
    if not (folder.exists() or folder.is_symlink()):
        return []
    found = list(islice(_walk(folder, (within or folder).resolve()), limits.FILES + 1))
    if len(found) > limits.FILES:
        raise InputError(f"{folder} has over {limits.FILES:,} files. Keep only those to be graded.")
    documents = []
    for path, refusal in found:
        name = path.name if path == folder else path.relative_to(folder).as_posix()
        name = name.encode(errors="replace").decode()  # a name in another encoding
        document = unreadable(name, refusal) if refusal else read_document(path, name=name)
        documents += document.with_attachments()
    return documents


def _walk(folder: Path, within: Path) -> Iterator[tuple[Path, str | None]]:
    """Files, each with the reason, if any, why it must not be opened."""
    seen: set[Path] = set()
    labels = within / "labels.json"
    waiting = [folder]
    while waiting:
        path = waiting.pop()
        try:
            target = path.resolve(strict=True)
            if not target.is_relative_to(within):
                yield path, "it is a link that leads out of the case folder"
            elif path != folder and target in (labels, within) and path.is_symlink():
                yield path, "it is a link to the case's own files"
            elif not target.is_dir():
                yield path, None
            elif target not in seen:
                seen.add(target)
                inside = (child for child in path.iterdir() if not is_leftover(child.name))
                waiting += sorted(inside, key=_natural_order, reverse=True)
        except OSError, RuntimeError:
            yield path, "it is a broken link" if path.is_symlink() else "it cannot be opened"


def _natural_order(path: Path) -> tuple[str, str]:
    """part2 comes before part10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()), path.name
