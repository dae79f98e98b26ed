"""A domain's optional hooks for its input."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, ClassVar

from ..runs.record import Result
from ..runs.rows import CaseRow
from ..toolkit.files import files_below


class InputHooks:
    """Finding cases, and telling when one has changed."""

    case_files: ClassVar[Sequence[str]] = ("case.*",)
    """Lower-case patterns. A folder that holds any of them is a case."""

    @classmethod
    def recognises(cls, names: Iterable[str]) -> bool:
        """Whether a folder with these entries is one of this domain's cases."""
        return any(fnmatchcase(name.lower(), pattern) for name in names for pattern in cls.case_files)

    @classmethod
    def is_shared(cls, folder: Path) -> bool:
        """Whether a folder that looks like a case only holds what the cases in its subfolders have in common."""
        return False

    def inputs(self, folder: Path) -> Iterable[Path]:
        """The files whose change makes a stored result stale."""
        return files_below(folder)

    def programs(self, files: Iterable[Path]) -> dict[str, str | None]:
        """The outside programs that these files are read with: a version, or None. A change makes a result stale."""
        return {}

    def validate(self, folder: Path) -> None:
        """A quick look at a case before any model is asked. Raise InputError if it cannot run."""

    @classmethod
    def is_dataset(cls, path: Path, options: Mapping[str, Any]) -> bool:
        """Whether a file or folder that a user named holds cases as rows, for `read_dataset`."""
        return False

    def read_dataset(self, location: str) -> Iterator[CaseRow]:
        """A bad row is yielded with its `error`. InputError is for a dataset that cannot be read at all."""
        raise NotImplementedError

    def load_row(self, row: CaseRow) -> Any:
        """What `load` is for a folder."""
        raise NotImplementedError

    def review_keys(self, result: Result, task: str) -> dict[str, list[str]]:
        """For each item, what a correction of it belongs to. It passes to any item that shares one of its keys."""
        return {}
