"""A run folder: run.json, and a record of each case."""

import os
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from pydantic import BaseModel, Field
from pydantic_core import from_json

from ..deciders.base import Model, Usage
from ..errors import InputError
from ..toolkit.terminal import note
from .corrections import CORRECTIONS, UNDATED, read_corrections
from .formats import FORMAT, DomainRef, check_format
from .leases import Lease
from .ledger import Ledger
from .locations import open_folder
from .record import CaseRecord, Result

RUN = "run.json"
ALL_LISTED = "~all"
"""In `reviewed/`, beside a file for each case that has corrections: the list has been kept since the run began."""


class DamagedRunError(InputError):
    pass


class Totals(BaseModel):
    cases: int = 0
    done: int = 0
    step_limit: int = 0
    failed: int = 0
    unfinished: int = 0
    usage: Usage = Usage()
    model_versions: list[str] = []

    @classmethod
    def of(cls, results: Iterable[Result | None]) -> Totals:
        """None stands for a case with no result."""
        ended, usage, versions = Counter[str](), Usage(), dict[str, None]()
        for result in results:
            ended[result.ended.replace(" ", "_") if result else "unfinished"] += 1
            if result:
                usage += result.usage
                versions.update(dict.fromkeys(result.model_versions))
        return cls(cases=ended.total(), usage=usage, model_versions=list(versions), **ended)


class RunInfo(BaseModel):
    format: int = FORMAT
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    domain: DomainRef
    definition: dict[str, Any]
    definition_hash: str
    model: Model
    totals: Totals = Totals()
    cost: float | None = 0.0
    stopped: str | None = None
    """Why the last batch ended early, if it did."""
    cases: list[str] = []
    candidates: dict[str, str] = {}
    """Each candidate's name, by the start of its cases' ids."""
    datasets: dict[str, list[str]] = {}
    """The ids of the cases that each dataset gave."""
    forked_from: str | None = None
    """The id that a fork's case had in the run that it came from."""
    reuse: list[str] = []
    """The earlier runs whose answers and corrections the last batch took."""

    def difference(self, other: RunInfo) -> str | None:
        """Why results made under `other` cannot share a folder with these."""
        if (self.domain.name, self.domain.version) != (other.domain.name, other.domain.version):
            return (
                f"the domain {self.domain.name} {self.domain.version}, not {other.domain.name} {other.domain.version}"
            )
        if self.model.id != other.model.id:
            return f"the model {self.model.id}, not {other.model.id}"
        if not self.model.answers_like(other.model):
            return f"another version of {self.model.id}, or other settings for it"
        if self.definition_hash != other.definition_hash:
            keys = [k for k in self.definition | other.definition if self.definition.get(k) != other.definition.get(k)]
            return f"another definition (it differs in: {', '.join(keys) or 'order'})"
        return None


@dataclass(frozen=True)
class Entry:
    """Whose answer a case holds, and to what. Candidates and repeats share a `task`."""

    candidate: str | None
    task: str
    repeat: int


class Run:
    """A run folder on a disk or in an object store. Reading one needs neither Prefect nor a model."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.folder = open_folder(location)
        self.location = self.folder.location
        self.name = self.location.rpartition("/")[2]
        self._cases, self._reviewed = self.folder / "cases", self.folder / "reviewed"

    @cached_property
    def info(self) -> RunInfo:
        if (stored := self.folder.read(RUN)) is None:
            raise InputError(f"{self.location} is not a run folder: it has no {RUN}. Name the folder given to --out.")
        try:
            check_format(fields := from_json(stored), f"{self.location}/{RUN}")
            return RunInfo.model_validate(fields)
        except ValueError, AttributeError:
            return self._rebuilt_info()

    def _rebuilt_info(self) -> RunInfo:
        """Each trace repeats what matters of run.json."""
        records = [self.case(id) for id in self._cases.names()]
        if (header := next(filter(None, (record.header() for record in records)), None)) is None:
            raise DamagedRunError(f"{self.location}/{RUN} is damaged, and no case had begun. Run the cases again.")
        note(f"{self.location}/{RUN} is damaged, so it was rebuilt from the cases that had begun.")
        rows = ((record.id, record.case_row()) for record in records)
        return RunInfo(
            created=self.folder.modified(RUN),
            domain=header.domain,
            definition={},
            definition_hash=header.definition_hash,
            model=header.model,
            totals=Totals.of(record.result() for record in records),
            cases=[record.id for record in records],
            candidates={id.partition("__")[0]: row.candidate for id, row in rows if row and row.candidate},
        )

    def exists(self) -> bool:
        return self.folder.read(RUN) is not None

    def begin(self) -> None:
        """Call before the first `save` of a new folder."""
        self._reviewed.write(ALL_LISTED, b"")

    def save(self, info: RunInfo) -> None:
        self.folder.write(RUN, info.model_dump_json(indent=2).encode(), sync=True)
        self.info = info
        vars(self).pop("_ids", None)

    def case(self, id: str) -> CaseRecord:
        return CaseRecord(self._cases / id, id, self._reviewed)

    def cases(self) -> list[CaseRecord]:
        """Every case of the run, started or not."""
        return [self.case(id) for id in self.info.cases]

    def entry(self, id: str) -> Entry:
        """Known for every case, started or not."""
        base, _, number = id.rpartition("~")
        is_repeat = number.isdecimal() and int(number) > 1 and base in self._ids
        case, repeat = (base, int(number)) if is_repeat else (id, 1)
        prefix, _, task = case.partition("__")
        candidate = self.info.candidates.get(prefix) if task else None
        return Entry(candidate, task if candidate else case, repeat)

    @cached_property
    def _ids(self) -> frozenset[str]:
        return frozenset(self.info.cases)

    def results(self) -> Iterator[Result]:
        """Those of the cases that have ended, failures included."""
        return (result for id in self.info.cases if (result := self.case(id).result()))

    def usage(self, *, of_cases: Usage | None = None) -> Usage:
        """All that was spent here: on unfinished and superseded cases too, and by batches that were killed.

        `of_cases` is the sum over the present cases, from a caller that has read them.
        """
        usage = of_cases or sum((self.case(id).usage() for id in self.info.cases), Usage())
        for id in (self.folder / "superseded").names():
            for earlier in self.superseded(id):
                usage += replace(earlier.usage(), questions=0, reused_questions=0, cached_requests=0)
        return usage if usage.cost is None else replace(usage, cost=max(usage.cost, Ledger(self.folder).total()))

    def superseded(self, id: str) -> list[CaseRecord]:
        """A case's earlier records, oldest first."""
        earlier = self.folder / "superseded" / id
        return [CaseRecord(earlier / name, id) for name in sorted(filter(str.isdigit, earlier.names()), key=int)]

    def reviewed(self) -> Iterator[CaseRecord]:
        """The records that hold corrections, superseded ones too. It looks into every case."""
        for parent in self.folder / "superseded", self._cases:
            for path in parent.holding(CORRECTIONS):
                yield CaseRecord(parent / path, path.replace(os.sep, "/").partition("/")[0])

    def listed_as_reviewed(self) -> list[CaseRecord]:
        """The same from the run's own list, where it has one. That misses a file which was put there by hand."""
        if ALL_LISTED not in (ids := self._reviewed.names()):
            return list(self.reviewed()) if self.exists() else []
        records = (record for id in ids for record in [*self.superseded(id), self.case(id)])
        return [record for record in records if record.folder.read(CORRECTIONS) is not None]

    def has_corrections(self) -> bool:
        """Whether any may have been made here, rather than carried over from an earlier run."""
        try:
            made = [each.made for record in self.reviewed() for each in read_corrections(record.folder).values()]
            return any(time == UNDATED or time >= self.info.created for time in made)
        except InputError:
            return True

    def supersede(self, id: str) -> None:
        """Set aside the record of a case whose files changed."""
        earlier = self.folder / "superseded" / id
        number = max((int(name) for name in earlier.names() if name.isdigit()), default=0) + 1
        if self.case(id).folder.names():
            self.case(id).folder.move_to(earlier / str(number))

    def batch_lease(self) -> Lease:
        return Lease(self.folder / "leases", "batch", f"The run folder {self.location}")

    def worker_lease(self, id: str) -> Lease:
        """Held for as long as a worker is alive, so that the batch can tell."""
        return Lease(self.folder / "leases", f"worker-{id}", f"The shard {id}")

    def case_lease(self, id: str) -> Lease:
        return Lease(self.folder / "leases", f"case-{id}", f"The case {id}")
