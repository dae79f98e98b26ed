"""What differs between two results of a case, and why it may have. The largest changes are kept."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any, NamedTuple

from ..authoring.domain import Domain
from ..authoring.hooks import Change
from ..runs.folder import Run
from ..runs.record import Result
from ..toolkit.numbers import counted, points
from .criteria import Shifts
from .digests import ending
from .sections import Section

NAMED_FILES = 3


class Played(NamedTuple):
    """A case as one run has it."""

    run: Run
    case: str
    result: Result | None


@dataclass(frozen=True, slots=True)
class CaseChange:
    """Something in a case that differs between an earlier run and `run`."""

    run: str
    case: str
    what: str
    before: str
    after: str
    causes: list[str]
    """What else differs: the case's files, the definition, the model. With none, chance or the outside world did it."""
    case_difference: float | None = None
    """The change in the case's whole score."""
    difference: float | None = None
    """This criterion's part of that."""


class Changes:
    def __init__(self, domain: Domain[Any, Any], most: int | None) -> None:
        self._domain, self._most = domain, most
        self._kept: list[CaseChange] = []
        self.count = 0

    def add(self, name: str, before: Played, after: Played, shifts: Shifts, share: float = 1) -> None:
        """`name` is the later run's. The criteria that moved are counted in `shifts`."""
        domain, ends = self._domain, (ending(before.result), ending(after.result))
        found = [Change("ended", *ends)] if ends[0] != ends[1] else []
        old, new = (each.result.outcome if each.result else None for each in (before, after))
        whole, parts, corrected = None, {}, set()
        if old is not None and new is not None and old != new:
            found += domain.changes(old, new)
            items, values = (domain.items(old), domain.items(new)), (domain.value(old), domain.value(new))
            whole = None if values[0] is None or values[1] is None else values[1] - values[0]
            parts = shifts.add(*items, share)
            corrected = {item.text for each in items for item in each if item.corrected}
        causes = [*_changed_files(before.result, after.result), *_changed_setup(before, after)] if found else []
        for each in found:
            why = ["a person's correction"] * (each.what in corrected) + causes
            change = CaseChange(name, after.case, each.what, each.before, each.after, why, whole, parts.get(each.what))
            self._kept.append(change)
        self.count += len(found)
        if self._most and len(self._kept) > 2 * self._most:
            self._kept = self.largest()

    def largest(self) -> list[CaseChange]:
        """Cases that ended differently come first, then those whose score moved most."""
        return nsmallest(self._most or len(self._kept), self._kept, _rank)


def changes_section(changes: list[CaseChange], count: int, *, with_run: bool = False) -> Section:
    rows = [
        {
            "run": change.run if with_run else "",
            "case": change.case,
            "its score": points(change.case_difference),
            "what": change.what,
            "before": change.before,
            "after": change.after,
            "also changed": "; ".join(change.causes) or "nothing",
        }
        for change in changes
    ]
    return Section("Changes, largest first", rows, count - len(rows))


def _rank(change: CaseChange) -> tuple[Any, ...]:
    whole = round(change.case_difference or 0, 9)
    return change.what != "ended", -abs(whole), whole, change.case, change.run, -abs(change.difference or 0)


def _changed_files(before: Result | None, after: Result | None) -> list[str]:
    if not (before and after and before.files and after.files):
        return []
    names = [name for name in before.files | after.files if before.files.get(name) != after.files.get(name)]
    more = len(names) - NAMED_FILES
    return names[:NAMED_FILES] + [counted(more, "more file")] * (more > 0)


def _changed_setup(before: Played, after: Played) -> Iterator[str]:
    was, now = before.run.info, after.run.info
    if was.definition_hash != now.definition_hash:
        keys = [key for key in was.definition | now.definition if was.definition.get(key) != now.definition.get(key)]
        yield f"{now.domain.name} definition ({', '.join(keys) or 'order'})"
    if was.domain.version != now.domain.version:
        yield f"{now.domain.name} version"
    # An alias keeps its id when the model behind it moves; only the replies show that.
    versions = [set(each.model_versions) for each in (before.result, after.result) if each and each.model_versions]
    moved = len(versions) == 2 and versions[0] != versions[1]
    if moved or any(getattr(was.model, part) != getattr(now.model, part) for part in ("id", "identity", "limits")):
        yield "model"
