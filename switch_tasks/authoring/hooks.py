"""A domain's optional hooks for what is made of its outcomes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel

from ..runs.record import CaseRecord, Outcome, Result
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

    def corrected(self, outcome: Outcome, corrections: Mapping[str, Any]) -> Outcome:
        """A copy in which reviewers' labels, by item, stand in place of the model's and are marked as a person's."""
        return outcome

    def reviewed(self, record: CaseRecord) -> Result | None:
        """A case's result with its corrections applied, which is what reports count. Not a hook."""
        result = record.result()
        if result is None or result.outcome is None or not (corrections := record.corrections()):
            return result
        return result.model_copy(update={"outcome": self.corrected(result.outcome, corrections)})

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
