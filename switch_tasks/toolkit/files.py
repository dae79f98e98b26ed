"""The files of a case, their hashes, and where to keep what is made from them."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from platformdirs import user_cache_path

_LEFTOVER = re.compile(
    r"(?i:\.ds_store|thumbs\.db|desktop\.ini|__macosx)|\._.*|Icon\r|\.Spotlight-V100|\.Trash.*|\.fseventsd|\.directory"
    r"|\$RECYCLE\.BIN|.*:Zone\.Identifier|~\$.*|\.~lock\..*|~.*\.tmp|\.#.*|#.*#|.*\.swp|\..*\.sw[a-p]|.*~"
    r"|\.(git|hg|svn|gitkeep|keep|idea|ipynb_checkpoints|venv|(mypy|pytest|ruff)_cache)|__pycache__|node_modules"
)


def cache_folder(name: str) -> Path:
    """A private folder for what can be made again, below $SWITCH_TASKS_CACHE or the user's cache folder."""
    folder = Path(os.environ.get("SWITCH_TASKS_CACHE") or user_cache_path("switch-tasks"), name)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def is_leftover(name: str) -> bool:
    """Whether an editor, a tool or the system made this file or folder, so that it is no part of anyone's work."""
    return _LEFTOVER.fullmatch(name) is not None


def printable(name: str) -> str:
    """A file's name as text that can be stored, though its bytes are not UTF-8."""
    return re.sub(r"[\udc80-\udcff]", lambda stray: f"%{ord(stray[0]) & 0xFF:02X}", name)


def files_below(folder: Path) -> Iterator[Path]:
    """In a fixed order, without leftovers or links that lead out of the folder."""
    root = folder.resolve()
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_leftover(name))
        for path in (Path(parent, name) for name in sorted(names) if not is_leftover(name)):
            if path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(root)):
                yield path


def fingerprints(paths: Iterable[Path], folder: Path) -> dict[str, str]:
    """A hash of each file's content, by its path from `folder`."""
    return {printable(Path(os.path.relpath(path, folder)).as_posix()): file_hash(path) for path in paths}


def file_hash(path: Path) -> str:
    status = path.stat()
    return _hash(path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=4096)
def _hash(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
