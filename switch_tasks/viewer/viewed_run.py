"""A run with its domain and the domain's part, either of which may be missing or at fault."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ..authoring.domain import Domain
from ..authoring.hooks import GradedItem, plain_headline
from ..authoring.registry import domain_of
from ..authoring.viewer import Reviewable, ViewerPart
from ..deciders.base import Usage
from ..errors import InputError, describe
from ..runs.folder import Run, RunInfo
from ..runs.record import CaseRecord, Result

log = logging.getLogger(__name__)


class _ReadOnce(CaseRecord):
    """Several hooks ask a record for its result, and parsing that is much of the work."""

    def __init__(self, record: CaseRecord) -> None:
        super().__init__(record.folder, record.id)
        self._result = record.result()

    def result(self) -> Result | None:
        return self._result


class ReadCase(NamedTuple):
    record: CaseRecord
    result: Result | None
    counted: Result | None
    """With its corrections applied, as reports count it."""
    corrections: dict[str, Any]
    faults: list[str]


class ViewedRun:
    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.folder = Run(location)
        self.reread()
        self.domain: Domain[Any, Any] | None = None
        self.part = ViewerPart()
        self.notice: str | None = None
        self._faults: set[str] = set()
        try:
            self.domain = domain_of(self.folder)
            self.part = self.domain.viewer_part() or self.part
        except Exception as error:
            log.warning("%s", describe(error))
            self.notice = f"The {self.info.domain.name} domain could not be loaded, so this is the default view."

    def reread(self) -> RunInfo:
        folder = Run(self.folder.location)
        if any("/" in id or os.sep in id or id == ".." for id in folder.info.cases):
            raise InputError(f"{folder.location}/run.json names a case outside the run. Restore it.")
        self.folder, self.info = folder, folder.info
        return self.info

    def attempt[T](self, hook: Callable[[], T]) -> T | None:
        """A fault in a domain's code costs only what that code would have shown."""
        try:
            return hook()
        except Exception as error:
            if (fault := type(error).__name__) not in self._faults:
                self._faults.add(fault)
                log.warning("The %s domain could not show something.", self.info.domain.name, exc_info=True)
            return None

    def read(self, id: str) -> ReadCase:
        record, domain = _ReadOnce(self.folder.case(id)), self.domain
        result = record.result()
        if result is None or result.outcome is None:
            return ReadCase(record, result, result, {}, [])
        try:
            corrections = record.corrections()
        except InputError as error:
            return ReadCase(record, result, result, {}, [self.without_location(str(error))])
        counted = self.attempt(lambda: domain.reviewed(record)) if domain and corrections else None
        return ReadCase(record, result, counted or result, corrections, [])

    def without_location(self, text: str, *sources: str) -> str:
        """An export names no real folder: not the run's, nor that of a source or of a file among the options."""
        options = (value if isinstance(value, list) else [value] for value in self.info.domain.options.values())
        paths = [self.folder.location, *sources, *(each for each in chain(*options) if str(each).startswith("/"))]
        folders = {path.rpartition("/")[0] for path in paths}
        for folder in sorted(filter(None, folders), key=len, reverse=True):
            text = text.replace(f"{folder}/", "")
        return text

    def row(self, result: Result) -> dict[str, Any]:
        error = result.error and self.without_location(result.error, result.source)
        row = {"status": result.ended, "steps": result.steps, "seconds": result.seconds, "outcome": error}
        if (outcome := result.outcome) is not None and (domain := self.domain):
            row["outcome"] = self.attempt(lambda: domain.headline(outcome))
            row["value"] = self.attempt(lambda: domain.value(outcome))
        if outcome is not None and not row["outcome"]:
            row["outcome"] = plain_headline(outcome)
        return row | usage_cells(result.usage) | {"tags": result.tags}

    def items(self, result: Result | None) -> Sequence[GradedItem]:
        outcome, domain = result.outcome if result else None, self.domain
        return () if outcome is None or domain is None else self.attempt(lambda: domain.items(outcome)) or ()

    def reviewable(self, result: Result | None) -> Sequence[Reviewable]:
        outcome = result.outcome if result else None
        return () if outcome is None else self.attempt(lambda: self.part.reviewable(outcome)) or ()

    def has(self, hook: str) -> bool:
        """Whether the domain or its part has a hook of its own."""
        owner, base = (self.part, ViewerPart) if hook in vars(ViewerPart) else (self.domain, Domain)
        return owner is not None and getattr(type(owner), hook) is not getattr(base, hook)

    def summary(self, results: Iterator[Result]) -> dict[str, str]:
        if (first := next(results, None)) is None or (domain := self.domain) is None:
            return {}
        return self.attempt(lambda: domain.summary(chain([first], results))) or {}

    def unfinished(self, id: str) -> str:
        """The status of a case that has begun and has no result."""
        return "running" if self.folder.case_lease(id).holder() else "unfinished"


def usage_cells(usage: Usage) -> dict[str, Any]:
    return {"requests": usage.requests, "tokens": usage.input_tokens, "cost": usage.cost}
