"""Everything that a run folder holds about one case."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from ..deciders.base import Usage
from ..errors import InputError
from .corrections import Correction, read_corrections, store_corrections
from .formats import FORMAT
from .journal import REQUESTS, Exchange, read_exchanges
from .locations import local_copy
from .log import Log
from .rows import ROW, CaseRow
from .storage import Folder
from .trace import TRACE, Header, Trace

RESULT, REPORT = "result.json", "report.md"
Outcome = dict[str, Any]


class Result(BaseModel):
    """A failed case has an `error` and no `outcome`. A case that was stopped has no result yet."""

    format: int = FORMAT
    case: str
    ended: Literal["done", "step limit", "failed"]
    steps: int = 0
    outcome: Outcome | None = None
    usage: Usage = Usage()
    error: str | None = None
    source: str
    files: dict[str, str] = {}
    """The hash of each input file."""
    programs: dict[str, str | None] = {}
    """The outside programs that reading them depends on; None for one that was not installed."""
    repeat: int = 1
    tags: list[str] = []
    """Those of a dataset's row."""
    missing: bool = False
    """Whether it failed because its candidate gave no answer to its task."""
    model_versions: list[str] = []
    seconds: float = 0.0


class CaseRecord:
    def __init__(self, folder: Folder, id: str, reviewed: Folder | None = None) -> None:
        self.folder, self.id = folder, id
        self._reviewed = reviewed
        """Where its run lists the cases that have corrections."""

    def result(self) -> Result | None:
        if stored := self.folder.read(RESULT):
            with suppress(ValidationError):  # A resume makes a damaged one again from the trace.
                return Result.model_validate_json(stored)
        return None

    def trace(self) -> Trace | None:
        """None for a case that has not started, or failed to load."""
        return Trace.read(Log(self.folder, TRACE), f"{self.folder.location}/{TRACE}")

    def header(self) -> Header | None:
        if first := next(Log(self.folder, TRACE).read(), None):
            with suppress(ValidationError):
                return Header.model_validate(first)
        return None

    def exchanges(self) -> Iterator[Exchange]:
        return read_exchanges(Log(self.folder, REQUESTS))

    def usage(self) -> Usage:
        if result := self.result():
            return result.usage
        return sum((exchange.usage for exchange in self.exchanges()), Usage())

    def report(self) -> str:
        return (self.folder.read(REPORT) or b"").decode()

    def origin(self) -> tuple[str, dict[str, str]] | None:
        """Where the case's files were, and their hashes then."""
        recorded = self.result() or self.header()
        return (recorded.source, recorded.files) if recorded else None

    def case_row(self) -> CaseRow | None:
        """None for a case folder."""
        if (stored := self.folder.read(ROW)) is None:
            return None
        try:
            return CaseRow.model_validate_json(stored)
        except ValidationError:
            raise InputError(f"{self.folder.location}/{ROW} is damaged. Run the dataset again.") from None

    def save_row(self, row: CaseRow) -> None:
        self.folder.write(ROW, row.model_dump_json().encode())

    def row(self) -> dict[str, Any] | None:
        """The fields of the dataset's row that this case is."""
        case_row = self.case_row()
        return case_row.row if case_row else None

    def case_folder(self) -> Path:
        """The case's own files, which the run folder does not hold."""
        origin = self.origin()
        if origin is None or not (folder := local_copy(origin[0])).is_dir():
            raise InputError(f"The files of the case {self.id} are no longer at {origin[0] if origin else 'hand'}.")
        return folder

    def corrections(self) -> dict[str, Any]:
        """What reviewers said, by item. The model's own outcome is never changed."""
        return {item: each.label for item, each in read_corrections(self.folder).items() if each.label is not None}

    def correct(self, item: str, label: Any) -> None:
        """Store a reviewer's label for an item, or withdraw it with None."""
        self.offer({item: Correction(label, datetime.now(UTC))})

    def offer(self, corrections: dict[str, Correction]) -> None:
        """Store those that are later than the ones it has."""
        if self._reviewed and self._reviewed.read(self.id) is None:
            self._reviewed.write(self.id, b"", sync=True)
        store_corrections(self.folder, corrections)
