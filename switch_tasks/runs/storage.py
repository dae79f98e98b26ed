"""The small interface through which run folders are read and written, and its form on a disk."""

import asyncio
import os
import shutil
import stat
import threading
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import ParamSpec, TypeVar

from ..errors import StorageError, SwitchTasksError, describe

P = ParamSpec("P")
T = TypeVar("T")
_LOCK = threading.Lock()


class Folder(ABC):
    location: str
    remote = False

    @abstractmethod
    def __truediv__(self, name: str) -> "Folder": ...

    @abstractmethod
    def names(self) -> list[str]:
        """Sorted; empty if the folder does not exist."""

    @abstractmethod
    def holding(self, name: str) -> list[str]:
        """The paths of the folders below this one that hold such a file."""

    @abstractmethod
    def modified(self, name: str) -> datetime: ...

    @abstractmethod
    def read(self, name: str) -> bytes | None: ...

    @abstractmethod
    def write(self, name: str, data: bytes, *, sync: bool = False) -> None:
        """All or nothing. With `sync` it survives a power cut, which takes milliseconds."""

    @abstractmethod
    def create(self, name: str, data: bytes) -> bool:
        """Write a file unless it exists. Of two who try at once, one succeeds."""

    @abstractmethod
    def remove(self, name: str) -> None:
        """A file or a folder, if it exists."""

    @abstractmethod
    def move_to(self, target: "Folder") -> None: ...

    @abstractmethod
    def read_lines(self, name: str) -> list[bytes]:
        """The whole lines of a log, without a torn last one."""

    @abstractmethod
    def append(self, name: str, line: bytes, number: int, offset: int) -> None:
        """Write a log's line `number`, which starts at byte `offset`. Anything torn past that point is dropped."""

    def rewrite(self, name: str, lines: list[bytes]) -> None:
        self.write(name, b"".join(line + b"\n" for line in lines))

    def seal(self, name: str) -> None:  # noqa: B027
        """Called when a log's writer is done, so that it ends up as one plain file."""

    def make_private(self) -> None:  # noqa: B027
        """Keep other users out of a new folder. An object store has its own rules for that."""

    def siblings(self) -> list["Folder"]:
        """The folders beside this one, as far as they can be trusted."""
        return []

    def locked(self) -> AbstractContextManager[object]:
        """For reading a file and writing it back. An object store has no locks, so there it holds for this process."""
        return _LOCK

    async def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Work on this folder from async code. A disk answers sooner than a thread could start."""
        try:
            return await asyncio.to_thread(function, *args, **kwargs) if self.remote else function(*args, **kwargs)
        except SwitchTasksError:
            raise
        except Exception as error:
            raise StorageError(f"{self.location} could not be written or read. {describe(error)}") from error


class DiskFolder(Folder):
    def __init__(self, path: Path) -> None:
        self.path, self.location = path, str(path)

    def __truediv__(self, name: str) -> "DiskFolder":
        return DiskFolder(self.path / name)

    def names(self) -> list[str]:
        try:
            return sorted(name for name in os.listdir(self.path) if not name.startswith("."))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def holding(self, name: str) -> list[str]:
        return [os.path.relpath(parent, self.path) for parent, _, names in os.walk(self.path) if name in names]

    def modified(self, name: str) -> datetime:
        return datetime.fromtimestamp((self.path / name).stat().st_mtime, UTC)

    def make_private(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        is_shared = self.path.stat().st_mode & stat.S_ISGID  # Inherited from a folder that was set up for a group.
        if not any(self.path.iterdir()):
            with suppress(PermissionError):
                self.path.chmod(0o2770 if is_shared else 0o700)

    def siblings(self) -> list[Folder]:
        parent = self.path.parent
        is_public = parent.stat().st_mode & stat.S_ISVTX  # Anyone can write in a folder like /tmp.
        beside = [path for path in parent.iterdir() if path != self.path and os.path.isdir(path)]
        return [DiskFolder(path) for path in beside if not is_public or path.stat().st_uid == os.getuid()]

    def locked(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        return FileLock(self.path / ".lock")

    def read(self, name: str) -> bytes | None:
        try:
            return (self.path / name).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def write(self, name: str, data: bytes, *, sync: bool = False) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        draft = self.path / f".{uuid.uuid4().hex}"
        try:
            with draft.open("wb") as file:
                file.write(data)
                if sync:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(self.path / name)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
        if sync and os.name == "posix":  # The new name is part of the folder.
            folder = os.open(self.path, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def create(self, name: str, data: bytes) -> bool:
        self.path.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), (self.path / name).open("xb") as file:
            file.write(data)
            return True
        return False

    def remove(self, name: str) -> None:
        path = self.path / name
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)

    def move_to(self, target: Folder) -> None:
        os.renames(self.path, target.location)

    def read_lines(self, name: str) -> list[bytes]:
        return (self.read(name) or b"").split(b"\n")[:-1]

    def append(self, name: str, line: bytes, number: int, offset: int) -> None:
        if number == 0:
            self.path.mkdir(parents=True, exist_ok=True)
        with open(os.path.join(self.location, name), "ab") as file:
            if file.tell() > offset:
                file.truncate(offset)
            file.write(line + b"\n")
