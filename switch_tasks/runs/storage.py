"""The small interface through which run folders are read and written, and its form on a disk."""

import asyncio
import os
import shutil
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import ParamSpec, TypeVar

from ..errors import StorageError, SwitchTasksError, describe

P = ParamSpec("P")
T = TypeVar("T")


class Folder(ABC):
    location: str
    remote = False

    @abstractmethod
    def __truediv__(self, name: str) -> "Folder": ...

    @abstractmethod
    def names(self) -> list[str]:
        """Sorted; empty if the folder does not exist."""

    @abstractmethod
    def read(self, name: str) -> bytes | None: ...

    @abstractmethod
    def write(self, name: str, data: bytes) -> None:
        """All or nothing."""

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

    def seal(self, name: str) -> None:  # noqa: B027
        """Called when a log's writer is done, so that it ends up as one plain file."""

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

    def read(self, name: str) -> bytes | None:
        try:
            return (self.path / name).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def write(self, name: str, data: bytes) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        draft = self.path / f".{uuid.uuid4().hex}"
        try:
            draft.write_bytes(data)
            draft.replace(self.path / name)
        finally:
            draft.unlink(missing_ok=True)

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
