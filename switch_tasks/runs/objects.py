"""Folders in an object store, through fsspec. Objects cannot grow, so a log is written as pieces and joined later."""

import atexit
import shutil
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import fsspec

from ..errors import InputError, describe
from .storage import Folder

_LOST_RACE = (409, 412)
_copies: dict[str, Path] = {}


class ObjectFolder(Folder):
    remote = True

    def __init__(self, url: str) -> None:
        self.location = url.rstrip("/")
        self._store, self._path = _connect(self.location)

    def __truediv__(self, name: str) -> ObjectFolder:
        return ObjectFolder(f"{self.location}/{name}")

    def names(self) -> list[str]:
        try:
            paths = [path.rstrip("/") for path in self._store.ls(self._path, detail=False)]
        except FileNotFoundError:
            return []
        return sorted({path.rpartition("/")[2] for path in paths if path != self._path})

    def holding(self, name: str) -> list[str]:
        found = (path for path in self._store.find(self._path) if path.endswith(f"/{name}"))
        return [path.removeprefix(f"{self._path}/").removesuffix(f"/{name}") for path in found]

    def modified(self, name: str) -> datetime:
        time: datetime = self._store.modified(f"{self._path}/{name}")
        return time

    def siblings(self) -> list[Folder]:
        above, _, own = self.location.rpartition("/")
        if above.endswith("/"):  # This is a bucket.
            return []
        parent = ObjectFolder(above)
        return [parent / name for name in parent.names() if name != own]

    def read(self, name: str) -> bytes | None:
        try:
            return bytes(self._store.cat_file(f"{self._path}/{name}"))
        except FileNotFoundError:
            return None

    def write(self, name: str, data: bytes, *, sync: bool = False) -> None:
        self._store.pipe_file(f"{self._path}/{name}", data)

    def create(self, name: str, data: bytes) -> bool:
        try:
            self._store.pipe_file(f"{self._path}/{name}", data, mode="create")
        except OSError as error:
            if isinstance(error, FileExistsError) or _status(error) in _LOST_RACE:
                return False
            raise
        return True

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

    def rewrite(self, name: str, lines: list[bytes]) -> None:
        super().rewrite(name, lines)
        self.remove(f"{name}.pieces")

    def seal(self, name: str) -> None:
        self.rewrite(name, self.read_lines(name))


def forget_copies() -> None:
    """So that the next batch sees what has changed. A batch that is still running may be reading the old copies."""
    _copies.clear()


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
            target = (copy / source.removeprefix(path).lstrip("/")).resolve()
            if target.is_relative_to(copy.resolve()) and not source.endswith("/"):
                target.parent.mkdir(parents=True, exist_ok=True)
                store.get_file(source, str(target))
    except Exception as error:
        raise InputError(f"{url} could not be read. {describe(error)}") from error
    _copies[url] = copy
    return copy


def _status(error: OSError) -> int | None:
    """The HTTP status behind an error of s3fs, which has no type of its own for some."""
    response = getattr(error.__cause__, "response", None) or {}
    status: int | None = response.get("ResponseMetadata", {}).get("HTTPStatusCode")
    return status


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
