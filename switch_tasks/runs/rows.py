"""row.json: a case that came from a dataset, as its domain read it."""

import hashlib
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from .formats import FORMAT

ROW = "row.json"


class CaseRow(BaseModel):
    """What `Domain.read_dataset` yields, and `Domain.load_row` is given."""

    format: int = FORMAT
    task: str
    """The id that the candidates' answers to one task share."""
    candidate: str | None = None
    dataset: str
    """As the user named it."""
    file: str
    """The one that holds the row. A row that is no longer there leaves the run."""
    source: str
    """Where the row stands, for messages: a file and its line."""
    row: dict[str, Any] = {}
    files: dict[str, str] = {}
    """The paths or URLs of the files that the case reads, by names of the domain's choosing."""
    tags: list[str] = []
    error: str | None = None
    """Why the case cannot run."""
    missing: bool = False
    """Whether that is because the candidate gave no answer."""

    def hashes(self) -> dict[str, str]:
        """Of each field. A text has the hash of a file with that text."""
        fields = {**self.row, "tags": self.tags, "error": self.error}
        stored = {name: value.encode() if isinstance(value, str) else to_json(value) for name, value in fields.items()}
        return {name: hashlib.sha256(data).hexdigest()[:32] for name, data in stored.items()}
