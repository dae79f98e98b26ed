"""Folders in an object store, through fsspec. Objects cannot grow, so a log is written as pieces and joined later."""

import atexit
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import fsspec

from ..errors import InputError, describe
from .storage import Folder

_copies: dict[str, Path] = {}


class ObjectFolder(Folder):
    remote = True

    def __init__(self, url: str) -> None:
        self.location = url.rstrip("/")
        self._store, self._path = _connect(self.location)

    def __truediv__(self, name: str) -> "ObjectFolder":
        return ObjectFolder(f"{self.location}/{name}")

    def names(self) -> list[str]:
        try:
            paths = [path.rstrip("/") for path in self._store.ls(self._path, detail=False)]
        except FileNotFoundError:
            return []
        return sorted({path.rpartition("/")[2] for path in paths if path != self._path})

    def read(self, name: str) -> bytes | None:
        try:
            return bytes(self._store.cat_file(f"{self._path}/{name}"))
        except FileNotFoundError:
            return None

    def write(self, name: str, data: bytes) -> None:
        self._store.pipe_file(f"{self._path}/{name}", data)

    def create(self, name: str, data: bytes) -> bool:
        with suppress(FileExistsError):
            self._store.pipe_file(f"{self._path}/{name}", data, mode="create")
            return True
        return False

    def remove(self, name: str) -> None:
        # One at a time, because `rm` reads a name such as "a[1]" as a pattern.
        for path in self._store.find(f"{self._path}/{name}"):
            with suppress(FileNotFoundError):
                self._store.rm_file(path)

    def move_to(self, target: Folder) -> None:
        names = [path.removeprefix(f"{self._path}/") for path in self._store.find(self._path)]
        for name in names:
            target.write(name, self.read(name) or b"")
        for name in names:
            self.remove(name)

    def read_lines(self, name: str) -> list[bytes]:
        pieces = self / f"{name}.pieces"
        waiting = set(pieces.names())
        lines = (self.read(name) or b"").split(b"\n")[:-1]
        while _piece(len(lines)) in waiting and (line := pieces.read(_piece(len(lines)))):
            lines.append(line)
        return lines

    def append(self, name: str, line: bytes, number: int, offset: int) -> None:
        self.write(f"{name}.pieces/{_piece(number)}", line)

    def seal(self, name: str) -> None:
        self.write(name, b"".join(line + b"\n" for line in self.read_lines(name)))
        self.remove(f"{name}.pieces")


def fetched(url: str) -> Path:
    url = url.rstrip("/")
    for above, copy in list(_copies.items()):
        if f"{url}/".startswith(f"{above}/"):
            return copy / url.removeprefix(above).lstrip("/")
    store, path = _connect(url)
    scratch = tempfile.mkdtemp(prefix="switch-tasks-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    copy = Path(scratch, path.rpartition("/")[2])
    try:
        for source in store.find(path):
            target = (copy / source.removeprefix(f"{path}/")).resolve()
            if target.is_relative_to(copy.resolve()) and not source.endswith("/"):
                target.parent.mkdir(parents=True, exist_ok=True)
                store.get_file(source, str(target))
    except Exception as error:
        raise InputError(f"{url} could not be read. {describe(error)}") from error
    _copies[url] = copy
    return copy


def _piece(number: int) -> str:
    return f"{number:08d}"


def _connect(url: str) -> tuple[Any, str]:
    if urlsplit(url).password:
        raise InputError("A folder's URL is recorded, so it cannot hold a password. Put that in the environment.")
    try:
        # Other processes write here too, so a remembered listing would be wrong.
        store, path = fsspec.core.url_to_fs(url, use_listings_cache=False)
    except (ImportError, ValueError) as error:
        hint = " Install switch-tasks with its `s3` extra." if url.startswith("s3:") else ""
        raise InputError(f"{url} cannot be opened: {error}.{hint}") from None
    return store, path
