"""A domain's optional hooks for its input."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import ClassVar

from ..toolkit.files import files_below


class InputHooks:
    """Finding cases, and telling when one has changed."""

    case_files: ClassVar[Sequence[str]] = ("case.*",)
    """Lower-case patterns. A folder that holds any of them is a case."""

    @classmethod
    def recognises(cls, names: Iterable[str]) -> bool:
        """Whether a folder with these entries is one of this domain's cases."""
        return any(fnmatchcase(name.lower(), pattern) for name in names for pattern in cls.case_files)

    def inputs(self, folder: Path) -> Iterable[Path]:
        """The files whose change makes a stored result stale."""
        return files_below(folder)

    def validate(self, folder: Path) -> None:
        """A quick look at a case before any model is asked. Raise InputError if it cannot run."""
