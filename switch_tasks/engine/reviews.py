"""A correction follows what it corrects: through edits of a case, and into later runs."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from ..authoring.domain import Domain
from ..errors import InputError
from ..runs.corrections import Correction, read_corrections
from ..runs.folder import Run
from ..runs.record import CaseRecord, Result
from ..toolkit.terminal import note


class Reviews:
    """The latest correction of everything that was reviewed in a run, in those it reuses and in those beside it."""

    def __init__(self, domain: Domain[Any, Any], run: Run, reused: Iterable[Run]) -> None:
        self._domain, self._run = domain, run
        self._latest: dict[str, Correction] = {}
        for each, records in chain(_beside(run), ((each, each.reviewed()) for each in [*reused, run])):
            for record in records if each.info.domain.name == domain.name else ():
                try:
                    self._learn(record, each.entry(record.id).task)
                except InputError as error:
                    note(str(error))

    def apply(self, record: CaseRecord, result: Result) -> None:
        """Give a case the corrections that were made of its items elsewhere."""
        if not self._latest:
            return
        offered = {}
        for item, keys in self._keys(result, self._run.entry(record.id).task).items():
            if found := [self._latest[key] for key in keys if key in self._latest]:
                offered[item] = max(found, key=lambda correction: correction.made)
        if offered:
            with suppress(InputError):  # A damaged file has been named, and is left for its owner to repair.
                record.offer(offered)

    def _learn(self, record: CaseRecord, task: str) -> None:
        keys = self._keys(record.result(), task)
        for item, correction in read_corrections(record.folder).items():
            for key in keys.get(item, ()):
                if key not in self._latest or correction.made >= self._latest[key].made:
                    self._latest[key] = correction

    def _keys(self, result: Result | None, task: str) -> dict[str, list[str]]:
        return self._domain.review_keys(result, task) if result and result.outcome is not None else {}


def _beside(run: Run) -> Iterator[tuple[Run, list[CaseRecord]]]:
    """There may be a year of nights, so each is asked for its list, and none is kept."""
    with suppress(OSError):
        for folder in run.folder.siblings():
            with suppress(OSError, InputError):  # Most are no runs of ours.
                if (records := (other := Run(folder.location)).listed_as_reviewed()) and other.info:
                    yield other, records
