"""A case that is waiting to be played, and what it is read from."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, overload

from ..authoring.domain import Domain
from ..runs.locations import local_copy
from ..runs.record import Result
from ..runs.rows import CaseRow
from ..runs.trace import Header
from ..toolkit.files import file_hash, fingerprints, is_leftover
from ..toolkit.scratch import ScratchTable


@dataclass(frozen=True, slots=True)
class CaseRef:
    id: str
    source: str
    """An absolute path, or a URL in an object store. For a row, with its line."""
    repeat: int = 1
    is_row: bool = False
    shared: str | None = None
    """A folder above it, with files that it needs too."""
    problem: str | None = None
    """Why it cannot run, if that was plain when it was found."""

    @property
    def folder(self) -> Path:
        if self.shared:
            local_copy(self.shared)
        return local_copy(self.source)

    def repeated(self, repeat: int) -> CaseRef:
        return self if repeat == 1 else replace(self, id=f"{self.id}~{repeat}", repeat=repeat)


class Cases(Sequence[CaseRef]):
    """A list of cases, of which only the ids are in memory."""

    def __init__(self, ids: list[str] | None = None, table: ScratchTable | None = None) -> None:
        self.ids, self._table = ids or [], table or ScratchTable()

    def add(self, case: CaseRef) -> None:
        self.ids.append(case.id)
        self._table[_key(case.id)] = json.dumps([getattr(case, name) for name in case.__slots__]).encode()

    def like(self, id: str) -> CaseRef | None:
        """The case that would have the same folder."""
        stored = self._table.get(_key(id))
        return CaseRef(*json.loads(stored)) if stored else None

    def only(self, ids: list[str]) -> Cases:
        return Cases(ids, self._table)

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[CaseRef]:
        return filter(None, map(self.like, self.ids))

    @overload
    def __getitem__(self, place: int) -> CaseRef: ...

    @overload
    def __getitem__(self, place: slice) -> list[CaseRef]: ...

    def __getitem__(self, place: int | slice) -> CaseRef | list[CaseRef]:
        return (
            list(self.only(self.ids[place])) if isinstance(place, slice) else next(iter(self.only([self.ids[place]])))
        )


def _key(id: str) -> str:
    """Ids name folders, and some file systems ignore letter case."""
    return id.casefold()


@dataclass(frozen=True)
class Fingerprint:
    """What a result depends on, besides the model and the domain's definition."""

    files: dict[str, str] = field(default_factory=dict)
    programs: dict[str, str | None] = field(default_factory=dict)

    @classmethod
    def of(cls, case: Path | CaseRow, domain: Domain[Any, Any]) -> Fingerprint:
        if isinstance(case, Path):
            paths = list(domain.inputs(case))
            return cls(fingerprints(paths, case), domain.programs(paths))
        files = {name: path for name, location in case.files.items() if (path := local_copy(location)).is_file()}
        hashes = {name: file_hash(path) for name, path in files.items()}
        return cls(case.hashes() | hashes, domain.programs(files.values()))

    def changed_since(self, recorded: Result | Header | None) -> list[str]:
        """Files that could not be read, then or now, have no hashes and may well be the same."""
        if recorded is None or not recorded.files or not self.files:
            return []
        names = (name for name in self.files | recorded.files if self.files.get(name) != recorded.files.get(name))
        changed = [name for name in names if not any(map(is_leftover, name.split("/")))]
        return changed + [name for name, then in recorded.programs.items() if self.programs.get(name, then) != then]


def load(case: Path | CaseRow, domain: Domain[Any, Any]) -> Any:
    return domain.load(case) if isinstance(case, Path) else domain.load_row(case)
