"""A run with its domain and the domain's part, either of which may be missing or at fault."""

import logging
import os
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, TypeVar

from ..authoring.domain import Domain
from ..authoring.hooks import plain_headline
from ..authoring.registry import domain_of
from ..authoring.viewer import ViewerPart
from ..deciders.base import Usage
from ..errors import InputError, describe
from ..runs.folder import Run, RunInfo
from ..runs.record import Result

T = TypeVar("T")

log = logging.getLogger(__name__)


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
        info = Run(self.folder.location).info
        if any("/" in id or os.sep in id or id == ".." for id in info.cases):
            raise InputError(f"{self.folder.location}/run.json names a case outside the run. Restore it.")
        self.info = info
        return info

    def attempt(self, hook: Callable[[], T]) -> T | None:
        """A fault in a domain's code costs only what that code would have shown."""
        try:
            return hook()
        except Exception as error:
            if (fault := type(error).__name__) not in self._faults:
                self._faults.add(fault)
                log.warning("The %s domain could not show something.", self.info.domain.name, exc_info=True)
            return None

    def row(self, result: Result) -> dict[str, Any]:
        error = result.error and result.error.replace(result.source, result.case)  # An export names no real folder.
        row = {"status": result.ended, "steps": result.steps, "seconds": result.seconds, "outcome": error}
        if (outcome := result.outcome) is not None:
            row["outcome"] = plain_headline(outcome)
            if domain := self.domain:
                row["outcome"] = self.attempt(lambda: domain.headline(outcome)) or row["outcome"]
                row["value"] = self.attempt(lambda: domain.value(outcome))
        return row | usage_cells(result.usage)

    def has(self, hook: str) -> bool:
        return getattr(type(self.part), hook) is not getattr(ViewerPart, hook)

    def summary(self, results: Iterator[Result]) -> dict[str, str]:
        if (first := next(results, None)) is None or (domain := self.domain) is None:
            return {}
        return self.attempt(lambda: domain.summary(chain([first], results))) or {}

    def columns(self, id: str) -> dict[str, Any] | None:
        record = self.folder.case(id)
        if (result := record.result()) is None or result.outcome is None:
            return None
        return self.attempt(lambda: dict(self.part.columns(record, result)))

    def unfinished(self, id: str) -> str:
        """The status of a case that has begun and has no result."""
        return "running" if self.folder.case_lease(id).holder() else "unfinished"


def usage_cells(usage: Usage) -> dict[str, Any]:
    return {"requests": usage.requests, "tokens": usage.input_tokens, "cost": usage.cost}
