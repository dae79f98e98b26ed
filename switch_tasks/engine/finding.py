"""Finding case folders below the paths that a user names."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..authoring.registry import DomainType
from ..errors import InputError
from ..runs.locations import is_remote, local_copy
from ..toolkit.files import is_leftover

DEEPEST = 32


@dataclass(frozen=True)
class CaseRef:
    id: str
    source: str
    """An absolute path, or a URL in an object store."""
    repeat: int = 1

    @property
    def folder(self) -> Path:
        return local_copy(self.source)

    def repeated(self, repeat: int) -> "CaseRef":
        return replace(self, id=self.id if repeat == 1 else f"{self.id}~{repeat}", repeat=repeat)


def find_cases(
    paths: Sequence[str], domains: Sequence[DomainType], repeats: int = 1
) -> tuple[DomainType, list[CaseRef]]:
    """The cases at or below `paths`, and the one domain that they belong to."""
    first_of: dict[DomainType, str] = {}
    cases: dict[str, CaseRef] = {}
    for path in paths:
        for domain, case in _cases_at(path, domains):
            first_of.setdefault(domain, case.source)
            for each in map(case.repeated, range(1, repeats + 1)):
                # Ids name folders, and some file systems ignore letter case.
                if (other := cases.setdefault(each.id.casefold(), each)).source != each.source:
                    raise InputError(
                        f"{other.source} and {each.source} would both be the case {each.id!r}. "
                        "Rename one, or name a folder above both."
                    )
    if len(first_of) > 1:
        mix = "; ".join(f"{source} is a {domain.name} case" for domain, source in first_of.items())
        raise InputError(f"One run takes one domain, but {mix}. Run them apart, or choose with --domain.")
    return next(iter(first_of)), list(cases.values())


def _cases_at(path: str, domains: Sequence[DomainType]) -> list[tuple[DomainType, CaseRef]]:
    root = local_copy(path)
    if not root.is_dir():
        hint = f"Name its case folder, such as {root.parent}." if root.exists() else "Check the path."
        raise InputError(f"{path} is not a folder. {hint}")
    found = []
    for domain, folder in _search(root, domains, ()):
        parts = folder.relative_to(root).parts
        source = "/".join([path.rstrip("/"), *parts]) if is_remote(path) else str(folder)
        found.append((domain, CaseRef(_flattened(parts or [root.name]), source)))
    if not found:
        expected = "; ".join(f"{domain.name}: {', '.join(domain.case_files)}" for domain in domains)
        raise InputError(f"{path} holds no case. A case is a folder with a domain's files ({expected}).")
    return found


def _search(folder: Path, domains: Sequence[DomainType], above: tuple[Path, ...]) -> Iterator[tuple[DomainType, Path]]:
    if (real := folder.resolve()) in above:
        return
    if len(above) > DEEPEST:
        raise InputError(f"{folder} lies more than {DEEPEST} folders deep. Name a folder nearer to the cases.")
    names = sorted(name for name in os.listdir(folder) if not name.startswith(".") and not is_leftover(name))
    if "run.json" in names and "cases" in names:
        return
    if matching := [domain for domain in domains if domain.recognises(names)]:
        yield max(matching, key=lambda domain: sum(domain.recognises([name]) for name in names)), folder
        return
    for name in names:
        if (folder / name).is_dir():
            yield from _search(folder / name, domains, (*above, real))


def _flattened(parts: Sequence[str]) -> str:
    id = os.fsencode("__".join(parts))
    if len(id) > 200:
        id = id[:180] + b"-" + hashlib.sha256(id).hexdigest()[:12].encode()
    return id.decode(errors="ignore")
