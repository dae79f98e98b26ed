"""From a path or URL to the folder that it names."""

import os
from pathlib import Path

from .storage import DiskFolder, Folder


def is_remote(location: str) -> bool:
    return "://" in location


def open_folder(location: str | os.PathLike[str]) -> Folder:
    """A folder on a disk, or at any URL that fsspec knows."""
    if is_remote(str(location)):
        from .objects import ObjectFolder

        return ObjectFolder(str(location))
    return DiskFolder(_absolute(location))


def local_copy(location: str) -> Path:
    """A folder as a path on this machine. One in an object store is fetched, and kept until the process ends."""
    if is_remote(location):
        from .objects import fetched

        return fetched(location)
    return _absolute(location)


def _absolute(location: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(os.path.expanduser(location)))
