"""A domain's optional hooks for what is made of its outcomes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from pydantic import BaseModel

from ..errors import InputError
from ..runs.record import CaseRecord, Outcome, Result
from ..toolkit.markdown import markdown_table
from .examples import Example
from .viewer import ViewerPart

if TYPE_CHECKING:
    import click


@dataclass(frozen=True)
class Change:
    """One difference between two outcomes of a case, such as a flipped verdict."""

    what: str
    before: str
    after: str


class GradedItem(NamedTuple):
    """One part of an outcome that has a verdict of its own, such as a rubric item."""

    id: str
    text: str
    """What was asked. It names the item across cases and runs, and quotes no document."""
    verdict: str
    earned: float | None
    """From 0, the worst, to 1, the best: a penalty that was avoided has 1. None if there is no verdict."""
    weight: float = 1.0
    """How far the case's `value` moves as `earned` goes from 0 to 1. Negative for a penalty."""
    category: str | None = None
    tags: Sequence[str] = ()
    applies: bool = True
    """One that does not is left out of every figure."""
    corrected: bool = False
    """Whether the verdict is a person's."""
    p: float | None = None
    """The model's probability that the text holds."""


class ReportHooks[CaseT, StateT: BaseModel]:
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

    def items(self, outcome: Outcome) -> Sequence[GradedItem]:
        """For scores by category, the items that fail most, and comparisons item by item. It should be quick."""
        return ()

    def grounds(self, outcome: Outcome, item: str) -> str:
        """What an item's verdict rests on, in a line that may quote a document. Reports show it as an example."""
        return ""

    def labels(self, record: CaseRecord, outcome: Outcome) -> Mapping[str, float]:
        """What each labelled item should have `earned`, by id. Corrections are no random sample, so leave them out."""
        return {}

    def corrected(self, outcome: Outcome, corrections: Mapping[str, Any]) -> Outcome:
        """A copy in which reviewers' labels, by item, stand in place of the model's and are marked as a person's."""
        return outcome

    def reviewed(self, record: CaseRecord) -> Result | None:
        """A case's result with its corrections applied, which is what reports count. Not a hook.

        If they cannot be read, it keeps the model's outcome, and its `error` says why.
        """
        result = record.result()
        if result is None or result.outcome is None:
            return result
        try:
            corrections = record.corrections()
            update = {"outcome": self.corrected(result.outcome, corrections)} if corrections else None
        except InputError as error:
            return result.model_copy(update={"error": f"Corrections are not counted. {error}"})
        return result.model_copy(update=update) if update else result

    def changes(self, before: Outcome, after: Outcome) -> list[Change]:
        """What differs between two outcomes of one case."""
        old, new = by_text(self.items(before)), by_text(self.items(after))
        if old or new:
            verdicts = (Change(text, _verdict(old.get(text)), _verdict(new.get(text))) for text in old | new)
            return [change for change in verdicts if change.before != change.after]
        if self.headline(before) != self.headline(after):
            return [Change("outcome", self.headline(before), self.headline(after))]
        return [
            Change(column, str(was[column]), str(now.get(column)))
            for was, now in zip(self.rows(before), self.rows(after), strict=False)
            for column in was
            if was[column] != now.get(column) and column not in self.private_columns
        ]


class ToolHooks:
    """What a domain adds to the command line, the viewer and training."""

    @classmethod
    def commands(cls) -> Sequence[click.Command]:
        """Commands to add to the program."""
        return ()

    def viewer_part(self) -> ViewerPart | None:
        return None

    def examples(self, record: CaseRecord, recorded: list[Example]) -> list[Example]:
        """What to learn from a case: the recorded answers, mended by any labels and corrections."""
        return recorded


def plain_headline(outcome: Outcome) -> str:
    return ", ".join(f"{key}: {value}" for key, value in outcome.items() if not isinstance(value, dict | list))[:120]


def by_text(items: Iterable[GradedItem]) -> dict[str, GradedItem]:
    """Ids shift when a rubric is edited, so items are matched by their text. A text that recurs is numbered."""
    named, seen = {}, Counter[str]()
    for item in items:
        seen[item.text] += 1
        named[item.text if seen[item.text] == 1 else f"{item.text} ({seen[item.text]})"] = item
    return named


def _verdict(item: GradedItem | None) -> str:
    if item is None:
        return "absent"
    return f"{item.verdict} ({item.earned:.0%})" if item.earned not in (None, 0, 1) else item.verdict
