"""Parsed and converted files, kept by content in a folder that only the user can read."""

import hashlib
import json
import os
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from weakref import WeakValueDictionary

from switch_tasks.toolkit.files import cache_folder

from .contents import Block, Change, Contents, Gap, Picture

_KEPT_SECONDS = 30 * 24 * 3600
_locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_locks_guard = threading.Lock()


class Entry:
    """A cache that cannot be read or written only costs time."""

    def __init__(self, name: str) -> None:
        self.name = name

    def get(self) -> bytes | None:
        data = None
        with suppress(OSError):
            path = cache_folder("documents") / self.name
            data = path.read_bytes()
            os.utime(path)
        return data

    def put(self, data: bytes) -> None:
        with suppress(OSError):
            folder = cache_folder("documents")
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
                file.write(data)
            os.replace(file.name, folder / self.name)
            _drop_unused(folder)

    def get_contents(self) -> Contents | None:
        try:
            pages, blocks, pictures, changes, gaps, attachments, hidden = json.loads(self.get() or "")
        except ValueError:
            return None
        return Contents(
            pages,
            list(map(Block._make, blocks)),
            list(map(Picture._make, pictures)),
            list(map(Change._make, changes)),
            list(map(Gap._make, gaps)),
            attachments,
            hidden,
        )

    def put_contents(self, contents: Contents) -> None:
        self.put(json.dumps(list(vars(contents).values()), check_circular=False).encode())


@contextmanager
def entry(*key: object) -> Iterator[Entry]:
    """Held by one thread at a time, so that cases which share a file parse it once."""
    name = hashlib.sha256(repr((_version(), key)).encode()).hexdigest()
    with _locks_guard:
        lock = _locks.setdefault(name, threading.Lock())
    with lock:
        yield Entry(name)


@cache
def _version() -> str:
    """The readers' own source, so that no change to them can leave a stale entry."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()


@cache  # once in a process
def _drop_unused(folder: Path) -> None:
    for path in folder.iterdir():
        if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
            path.unlink()
