"""Fitting a batch to its run folder: whether it may be used, what is stale in it, and what is left to do."""

import os
from collections.abc import Sequence
from itertools import chain

from ..authoring.registry import run_info
from ..errors import InputError
from ..runs.folder import DamagedRunError, Run, RunInfo
from ..runs.record import RESULT
from ..runs.rows import ROW, CaseRow
from .cases import CaseRef, Cases, Fingerprint
from .finding import Found
from .player import Player
from .reviews import Reviews

UNFINISHED = "The batch is still running, or it was killed."
"""Stands in run.json until a batch has ended."""


class Resumption:
    def __init__(self, player: Player, found: Found, cases: Cases, reuse: Sequence[Run]) -> None:
        self.player, self.domain, self.run = player, player.domain, player.run
        self.found, self.cases, self.reuse = found, cases, reuse

    def info(self) -> RunInfo:
        """What run.json should say, if the folder may be used at all."""
        info, run = run_info(self.domain), Run(self.run.location)
        if inside := next((case for case in self.cases if f"{run.location}/".startswith(f"{case.source}/")), None):
            raise InputError(f"{run.location} is inside the case {inside.source}. Choose an --out beside the cases.")
        if dataset := next((each for each in self.found.datasets if run.location.startswith(f"{each}/")), None):
            raise InputError(f"{run.location} is among the answers in {dataset}. Choose an --out beside that folder.")
        if not run.exists():
            if os.path.isfile(run.location) or "cases" in run.folder.names():
                raise InputError(f"{run.location} exists and is not a run folder. Choose a new --out.")
            return info
        try:
            stored = run.info
        except DamagedRunError:
            return info
        if _is_outdated(stored, info):
            return stored
        if difference := stored.difference(info):
            raise InputError(f"{run.location} holds a run with {difference}. Use another --out.")
        return stored.model_copy(update={"domain": info.domain, "definition": info.definition, "model": info.model})

    def claim(self) -> Cases:
        """Bring the folder up to date with the batch. Returns the cases that are left to play."""
        info = self._with_cases(self.info())
        if "cases" not in self.run.folder.names() and not self.run.exists():
            self.run.begin()
        self.run.save(info)
        reviews = self.player.reviews()  # Gathered before any result is cleared.
        pending = [
            id for id, case in zip(self.cases.ids, self.cases, strict=True) if not self._is_finished(case, reviews)
        ]
        if pending and _is_outdated(info, current := run_info(self.domain)):
            self.found.notices.append(
                f"Another version of {info.domain.name} made this run, so all its cases run again."
            )
            for id in info.cases:
                self.run.supersede(id)
            renewed = current.model_dump(include={"definition", "definition_hash"})
            self.run.save(info.model_copy(update=renewed | {"domain": current.domain, "model": current.model}))
            return self.cases
        return self.cases.only(pending)

    def _with_cases(self, info: RunInfo) -> RunInfo:
        """A run keeps the cases of earlier batches, but for rows that have left their dataset."""
        found = self.found
        gone = {id for dataset in found.datasets for id in info.datasets.get(dataset, ())}
        gone = gone.difference(self.cases.ids)
        ids = dict.fromkeys(chain(info.cases, self.cases.ids))
        for id in [id for id in ids if id in gone or id.rpartition("~")[0] in gone]:
            self.run.supersede(id)
            del ids[id]
        candidates = info.candidates | found.candidates
        prefixes = {prefix for id in ids if (prefix := id.partition("__")[0]) in candidates}
        update = {
            "cases": list(ids),
            "candidates": {key: name for key, name in candidates.items() if key in prefixes},
            "datasets": info.datasets | found.datasets,
            "reuse": [run.location for run in self.reuse],
            "stopped": UNFINISHED,
        }
        return info.model_copy(update=update)

    def _is_finished(self, case: CaseRef, reviews: Reviews) -> bool:
        """A stale or failed result is cleared now, so that a batch that stops early does not leave it standing."""
        record = self.run.case(case.id)
        result = record.result()
        if (recorded := result or record.header()) is None:
            return False
        try:
            given = self.player.input_of(case)
            is_stale = Fingerprint.of(given, self.domain).changed_since(recorded)
        except InputError, OSError:
            return False  # The case fails with this error when it is played.
        if is_stale:
            if not self.run.case_lease(case.id).holder():
                self.run.supersede(case.id)
            return False
        if result is None or not self.player.finished(result):
            record.folder.remove(RESULT)
            return False
        if result.source != case.source:
            record.folder.write(RESULT, result.model_copy(update={"source": case.source}).model_dump_json().encode())
        if isinstance(given, CaseRow) and record.folder.read(ROW) != given.model_dump_json().encode():
            record.save_row(given)
        reviews.apply(record, result)
        return True


def _is_outdated(stored: RunInfo, current: RunInfo) -> bool:
    """Whether the same batch was last run by another version of its domain, whose traces cannot be resumed."""
    then, now = ((info.domain.name, info.domain.options, info.model.id) for info in (stored, current))
    return then == now and stored.domain.version != current.domain.version
