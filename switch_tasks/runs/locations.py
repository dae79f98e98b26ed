"""From a path or URL to the folder that it names."""

import os
from collections.abc import Iterable
from pathlib import Path

from .storage import DiskFolder, Folder

Location = str | os.PathLike[str]


def is_remote(location: str) -> bool:
    return "://" in location and not location.startswith("file://")


def open_folder(location: Location) -> Folder:
    """A folder on a disk, or at any URL that fsspec knows."""
    if is_remote(str(location)):
        from .objects import ObjectFolder

        return ObjectFolder(str(location))
    return DiskFolder(str(_absolute(location)))


def absolute_location(location: Location) -> str:
    """A path or URL in a form that holds in any working directory."""
    return open_folder(location).location


def local_copy(location: str) -> Path:
    """A folder or file as a path on this machine. One in an object store is fetched, and kept."""
    if is_remote(location):
        from .objects import fetched

        return fetched(location)
    return _absolute(location)


def refresh(locations: Iterable[str]) -> None:
    """Have `local_copy` fetch these again."""
    if any(map(is_remote, locations)):
        from .objects import forget_copies

        forget_copies()


def _absolute(location: Location) -> Path:
    if str(location).startswith("file://"):
        from urllib.request import url2pathname

        location = url2pathname(str(location).removeprefix("file://").removeprefix("localhost"))
    return Path(os.path.abspath(os.path.expanduser(location)))
