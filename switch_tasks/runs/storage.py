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
from io import FileIO
from pathlib import Path
from typing import IO

from ..errors import StorageError, SwitchTasksError, describe

_LOCK = threading.Lock()


class Folder(ABC):
    location: str
    remote = False

    @abstractmethod
    def __truediv__(self, name: str) -> Folder: ...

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
    def move_to(self, target: Folder) -> None: ...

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

    def siblings(self) -> list[Folder]:
        """The folders beside this one, as far as they can be trusted."""
        return []

    def locked(self) -> AbstractContextManager[object]:
        """For reading a file and writing it back. An object store has no locks, so there it holds for this process."""
        return _LOCK

    async def call[**P, T](self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Work on this folder from async code. A disk answers sooner than a thread could start."""
        try:
            return await asyncio.to_thread(function, *args, **kwargs) if self.remote else function(*args, **kwargs)
        except SwitchTasksError:
            raise
        except Exception as error:
            raise StorageError(f"{self.location} could not be written or read. {describe(error)}") from error


class DiskFolder(Folder):
    """Paths are plain text here. A case makes dozens, and pathlib would take longer than the disk."""

    def __init__(self, location: str) -> None:
        self.location = location

    def __truediv__(self, name: str) -> DiskFolder:
        return DiskFolder(self._path(name))

    def names(self) -> list[str]:
        try:
            return sorted(name for name in os.listdir(self.location) if not name.startswith("."))
        except FileNotFoundError, NotADirectoryError:
            return []

    def holding(self, name: str) -> list[str]:
        return [os.path.relpath(parent, self.location) for parent, _, names in os.walk(self.location) if name in names]

    def modified(self, name: str) -> datetime:
        return datetime.fromtimestamp(os.path.getmtime(self._path(name)), UTC)

    def make_private(self) -> None:
        (path := Path(self.location)).mkdir(parents=True, exist_ok=True)
        is_shared = path.stat().st_mode & stat.S_ISGID  # Inherited from a folder that was set up for a group.
        if not any(path.iterdir()):
            with suppress(PermissionError):
                path.chmod(0o2770 if is_shared else 0o700)

    def siblings(self) -> list[Folder]:
        own = Path(self.location)
        is_public = own.parent.stat().st_mode & stat.S_ISVTX  # Anyone can write in a folder like /tmp.
        beside = [path for path in own.parent.iterdir() if path != own and os.path.isdir(path)]
        return [DiskFolder(str(path)) for path in beside if not is_public or path.stat().st_uid == os.getuid()]

    def locked(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        return FileLock(self._path(".lock"))

    def read(self, name: str) -> bytes | None:
        try:
            with FileIO(self._path(name)) as file:
                return file.readall()
        except FileNotFoundError, NotADirectoryError:
            return None

    def write(self, name: str, data: bytes, *, sync: bool = False) -> None:
        draft = f".{uuid.uuid4().hex}"
        try:
            with self._opened(draft, "wb") as file:
                file.write(data)
                if sync:
                    file.flush()
                    os.fsync(file.fileno())
            os.replace(self._path(draft), self._path(name))
        except BaseException:
            with suppress(OSError):
                os.unlink(self._path(draft))
            raise
        if sync and os.name == "posix":  # The new name is part of the folder.
            folder = os.open(self.location, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def create(self, name: str, data: bytes) -> bool:
        with suppress(FileExistsError), self._opened(name, "xb") as file:
            file.write(data)
            return True
        return False

    def remove(self, name: str) -> None:
        if os.path.isdir(path := self._path(name)):
            shutil.rmtree(path, ignore_errors=True)
        else:
            with suppress(FileNotFoundError):
                os.unlink(path)

    def move_to(self, target: Folder) -> None:
        os.renames(self.location, target.location)

    def read_lines(self, name: str) -> list[bytes]:
        return (self.read(name) or b"").split(b"\n")[:-1]

    def append(self, name: str, line: bytes, number: int, offset: int) -> None:
        with self._opened(name, "ab") if number == 0 else open(self._path(name), "ab") as file:
            if file.tell() > offset:
                file.truncate(offset)
            file.write(line + b"\n")

    def _path(self, name: str) -> str:
        return os.path.join(self.location, name)

    def _opened(self, name: str, mode: str) -> IO[bytes]:
        """For writing. The folder is made if it is missing."""
        try:
            return open(self._path(name), mode)
        except FileNotFoundError:
            os.makedirs(self.location, exist_ok=True)
            return open(self._path(name), mode)
