"""Finding the cases at the paths that a user names: folders below them, or the rows of a dataset."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..authoring.domain import Domain
from ..authoring.registry import DomainType
from ..errors import InputError
from ..runs.locations import absolute_location, is_remote, local_copy, refresh
from ..runs.rows import CaseRow
from ..toolkit.files import is_leftover, printable
from ..toolkit.scratch import ScratchTable
from .cases import CaseRef, Cases

DEEPEST = 32
_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|~]|^[. ]|[. ]$')
"""What some file system refuses in a name, and the mark of a repeat."""


class Found:
    """The cases at or below `paths`, and the one domain that they belong to. `read_datasets` adds the rows."""

    def __init__(self, paths: Sequence[str], domains: Sequence[DomainType], options: Mapping[str, Any]) -> None:
        self.notices: list[str] = []
        self.rows = ScratchTable()
        """Each `CaseRow` as JSON, by its case's id."""
        self.candidates: dict[str, str] = {}
        self.datasets: dict[str, list[str]] = defaultdict(list)
        self._domains = domains
        self._cases = Cases()
        self._first_of: dict[DomainType, str] = {}
        self._unread: list[str] = []
        refresh(paths)
        for path in dict.fromkeys(paths):
            if reader := next((domain for domain in domains if domain.is_dataset(local_copy(path), options)), None):
                self._first_of.setdefault(reader, path)
                self._unread.append(absolute_location(path))
            else:
                self._add_folders(path)
        if len(self._first_of) > 1:
            mix = "; ".join(f"{source} is a {domain.name} case" for domain, source in self._first_of.items())
            raise InputError(f"One run takes one domain, but {mix}. Run them apart, or choose with --domain.")
        self.domain = next(iter(self._first_of))

    def read_datasets(self, domain: Domain[Any, Any]) -> None:
        for location in self._unread:
            for row in domain.read_dataset(location):
                self._add_row(row)

    def cases(self, repeats: int) -> Cases:
        if repeats == 1:
            return self._cases
        cases = Cases()
        for case in self._cases:
            for repeat in range(1, repeats + 1):
                _add_once(cases, case.repeated(repeat))
        return cases

    def _add_row(self, row: CaseRow) -> None:
        prefix = ""
        if row.candidate:
            name = _safe(row.candidate, 60, re.sub(r"__+|_$", "-", row.candidate))
            prefix, self.candidates[name] = f"{name}__", row.candidate
        id = prefix + _safe(row.task, 140)
        if twin := self._cases.like(id):
            # A fault of this row alone. Its id must stay the same from one run to the next.
            error = f"{row.source}: the id {row.task!r} is taken by {twin.source}. Give each row its own."
            row, id = row.model_copy(update={"error": error}), f"{id}-{_short_hash(row.source)}"
        _add_once(self._cases, CaseRef(id, row.source, is_row=True, problem=row.error))
        self.rows[id] = row.model_dump_json().encode()
        self.datasets[row.file].append(id)

    def _add_folders(self, path: str) -> None:
        root = local_copy(path)
        if not root.is_dir():
            hint = f"Name its case folder, such as {root.parent}." if root.exists() else "Check the path."
            raise InputError(f"{path} is not a folder{' or a dataset' if root.suffix else ''}. {hint}")

        def location(folder: Path) -> str:
            return "/".join([path.rstrip("/"), *folder.relative_to(root).parts]) if is_remote(path) else str(folder)

        found = list(self._search(root, ()))
        for domain, folder, is_below_shared in found:
            source = location(folder)
            id = "__".join(folder.relative_to(root).parts or [root.name])
            case = CaseRef(_shortened(printable(id), 200), printable(source))
            if case.source != source:
                case = replace(case, problem=f"The path {case.source} is not valid UTF-8. Rename the folder.")
            elif is_below_shared:
                case = replace(case, shared=location(folder.parent))
            self._first_of.setdefault(domain, case.source)
            _add_once(self._cases, case)
        if not found:
            expected = "; ".join(f"{domain.name}: {', '.join(domain.case_files)}" for domain in self._domains)
            raise InputError(f"{path} holds no case. A case is a folder with a domain's files ({expected}).")

    def _search(
        self, folder: Path, above: tuple[Path, ...], is_below_shared: bool = False
    ) -> Iterator[tuple[DomainType, Path, bool]]:
        if (real := folder.resolve()) in above:
            return
        if len(above) > DEEPEST:
            raise InputError(f"{folder} lies more than {DEEPEST} folders deep. Name a folder nearer to the cases.")
        names = sorted(os.listdir(folder))
        if "run.json" in names and "cases" in names:
            return
        domain = self._domain_of(names)
        if domain and not domain.is_shared(folder):
            yield domain, folder, is_below_shared
            return
        for path in (folder / name for name in names):
            if not path.exists():
                self.notices.append(f"Skipped {printable(str(path))}: it is a link that leads nowhere.")
            elif path.is_dir() and not _is_hidden(path.name):
                yield from self._search(path, (*above, real), domain is not None)
            elif path.is_dir() and os.access(path, os.R_OK) and self._domain_of(os.listdir(path)):
                self.notices.append(f"Skipped {printable(str(path))}: it is hidden or a backup. Rename it to run it.")

    def _domain_of(self, entries: Sequence[str]) -> DomainType | None:
        names = [name for name in entries if not _is_hidden(name)]
        matching = [domain for domain in self._domains if domain.recognises(names)]
        return max(matching, key=lambda domain: sum(domain.recognises([name]) for name in names), default=None)


def _add_once(cases: Cases, case: CaseRef) -> None:
    if (other := cases.like(case.id)) is None:
        cases.add(case)
    elif other.source != case.source:
        raise InputError(
            f"{other.source} and {case.source} would both be the case {case.id!r}. "
            "Rename one, or name a folder above both."
        )


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or is_leftover(name)


def _safe(name: str, longest: int, cleaned: str | None = None) -> str:
    """As a folder's name. One that had to change ends in a hash, so that two names stay apart."""
    safe = _UNSAFE.sub("-", cleaned or name)
    return _shortened(safe if safe == name else f"{safe}-{_short_hash(name)}", longest)


def _shortened(name: str, longest: int) -> str:
    data = name.encode()
    if len(data) > longest:
        data = data[: longest - 20] + b"-" + hashlib.sha256(data).hexdigest()[:12].encode()
    return data.decode(errors="ignore")


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]
