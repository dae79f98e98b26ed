"""A domain's optional hooks, by what they are for. `Domain` inherits them all."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel

from ..runs.record import CaseRecord, Outcome, Result
from ..toolkit.files import files_below
from ..toolkit.markdown import markdown_table
from .examples import Example
from .viewer import ViewerPart

if TYPE_CHECKING:
    import click

CaseT = TypeVar("CaseT")
StateT = TypeVar("StateT", bound=BaseModel)


@dataclass(frozen=True)
class Change:
    """One difference between two outcomes of a case, such as a flipped verdict."""

    what: str
    before: str
    after: str


class CaseHooks:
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


class ReportHooks(Generic[CaseT, StateT]):
    """Showing and comparing outcomes."""

    private_columns: ClassVar[Sequence[str]] = ()

    def step_name(self, case: CaseT, state: StateT, asked: list[str]) -> str:
        """Shown in Prefect, so it should quote no document."""
        return ", ".join(asked) if len(asked) <= 3 else f"{len(asked)} questions"

    def rows(self, outcome: Outcome) -> list[dict[str, Any]]:
        """An outcome as flat rows for tables and CSV. Columns named in `private_columns` may quote documents."""
        return [{key: value for key, value in outcome.items() if not isinstance(value, dict | list)}]

    def headline(self, outcome: Outcome) -> str:
        """An outcome in a few words that quote no document."""
        row = next(iter(self.rows(outcome)), {})
        return plain_headline({key: value for key, value in row.items() if key not in self.private_columns})

    def report(self, case: CaseT, state: StateT, outcome: Outcome, *, evidence: bool) -> str:
        """The body of a case's Markdown report. Without `evidence` it must quote no document."""
        hidden = () if evidence else self.private_columns
        return markdown_table([{k: v for k, v in row.items() if k not in hidden} for row in self.rows(outcome)])

    def summary(self, results: Iterable[Result]) -> dict[str, str]:
        """A batch in the domain's words, as label and text. Failed cases are left out, and counted elsewhere."""
        return {}

    def value(self, outcome: Outcome) -> float | None:
        """How good an outcome is, about 0 to 1. Comparisons, regression alerts and training use it."""
        return None

    def changes(self, before: Outcome, after: Outcome) -> list[Change]:
        """What differs between two outcomes of one case."""
        old, new = self.headline(before), self.headline(after)
        return [Change("outcome", old, new)] if old != new else []


class ToolHooks:
    """What a domain adds to the command line, the viewer and training."""

    @classmethod
    def commands(cls) -> Sequence["click.Command"]:
        """Commands to add to the program."""
        return ()

    def viewer_part(self) -> ViewerPart | None:
        return None

    def examples(self, record: CaseRecord, recorded: list[Example]) -> list[Example]:
        """What to learn from a case: the recorded answers, mended by any labels and corrections."""
        return recorded


def plain_headline(outcome: Outcome) -> str:
    return ", ".join(f"{key}: {value}" for key, value in outcome.items() if not isinstance(value, dict | list))[:120]
