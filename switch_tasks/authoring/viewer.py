"""What a domain adds to the viewer. Every method is optional, and runs in a thread."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..runs.record import CaseRecord, Outcome, Result
from ..runs.trace import StepRecord
from .viewed_case import ViewedCase


@dataclass(frozen=True)
class Reviewable:
    """A decision in an outcome that a person can confirm or correct."""

    item: str
    """The name under which `CaseRecord.corrections()` holds the reviewer's label."""
    text: str
    labels: Mapping[str, Any]
    """What a reviewer may answer: each button's word, and the JSON that it stores."""
    answer: str | None
    """The model's answer as one of those words; None if it gave none."""
    confidence: float
    """From 0, a toss-up, to 1."""
    doubtful: bool = False
    """Whether the list of verdicts should show it as in doubt. One with no answer always is."""


class ViewerPart:
    """Its methods make JSON, in which an `Image` becomes a data URL, and its script draws that JSON."""

    assets: Sequence[Path] = ()
    """The .js and .css files for the page to load, in order. A script calls `viewer.part({...})`."""

    def columns(self, record: CaseRecord, result: Result) -> Mapping[str, str | float | None]:
        """More cells for the run's table, by heading. Asked of every case that has an outcome."""
        return {}

    def case(self, case: ViewedCase) -> Any:
        """What the script needs to know of a case as a whole."""
        return None

    def step(self, case: ViewedCase, step: StepRecord) -> Any:
        """What the script needs to draw one step."""
        return None

    def attachment(self, case: ViewedCase, name: str) -> Any:
        """Something large, such as a page, that the script asks for by a name of letters, digits and hyphens."""
        raise InputError(f"The case {case.id} has no attachment {name}.")

    def attachments(self, case: ViewedCase) -> Iterable[str]:
        """The names of those that an export should hold."""
        return ()

    def reviewable(self, outcome: Outcome) -> Sequence[Reviewable]:
        return ()

    def labels(self, record: CaseRecord, outcome: Outcome) -> Mapping[str, str]:
        """The right answers that came with a case, by item, as its `Reviewable`'s words. Not reviewers' corrections."""
        return {}
