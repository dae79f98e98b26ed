"""Everything that the page can ask for, by path. The server answers these paths, and an export writes them down.

A run is named by its key and a case by its place in run.json, so no text of a user's is ever part of a path.
"""

import json
import os
import re
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from ..analysis.digests import candidate_of
from ..analysis.nights import nights
from ..authoring.viewed_case import ViewedCase
from ..errors import InputError
from ..runs.folder import Run
from ..runs.locations import open_folder
from . import tables, verdicts
from .listing import Listing
from .pairs import Pairs, shown_pair
from .shown_case import drawn, shown_case
from .steps import shown_step
from .trees import encoded, in_pieces, tree, with_data_urls
from .trend import shown_trend
from .viewed_run import ViewedRun

STATIC = Path(__file__).with_name("static")
OPEN_RUNS, OPEN_CASES = 4, 8
IN_MEMORY = 2**20


class NotFound(InputError):
    def __init__(self, message: str = "There is no such page.") -> None:
        super().__init__(message)


class Site:
    """Of one run, of two, or of a folder of nights."""

    def __init__(self, locations: Sequence[str | os.PathLike[str]], *, exported: bool = False) -> None:
        self.exported = exported
        self.locations = [open_folder(location).location for location in locations]
        self.nights = len(locations) == 1 and not Run(locations[0]).exists() and bool(nights(self.locations[0]))
        self.listing = lru_cache(OPEN_RUNS)(self._listing)
        self._pairs = lru_cache(1)(Pairs)
        self._open: dict[tuple[str, str], ViewedCase] = {}
        self._lock = threading.Lock()  # Parts need not be thread-safe, and document libraries are not.
        runs = [self.run(key) for key in ([self._first_key()] if self.nights else self.run_keys())]
        if len(names := {run.info.domain.name for run in runs}) > 1:
            raise InputError(f"Runs of different domains ({', '.join(sorted(names))}) cannot be compared. View each.")
        part_assets = next((run.part.assets for run in runs if run.part.assets), ())
        self._part_assets = {f"static/part-{n}{Path(path).suffix}": Path(path) for n, path in enumerate(part_assets)}
        own = {f"static/{path.name}": path for path in STATIC.iterdir() if path.suffix in (".js", ".css", ".svg")}
        self.assets = own | self._part_assets

    def page(self) -> str:
        tags = [
            f'<script defer src="{name}"></script>'
            if name.endswith(".js")
            else f'<link rel="stylesheet" href="{name}">'
            for name in self._part_assets
        ]
        page = (STATIC / "index.html").read_text(encoding="utf-8").replace("<!-- part -->", "\n".join(tags))
        return page.replace('data-source="server"', 'data-source="files"') if self.exported else page

    def run_keys(self) -> list[str]:
        return list(self._runs())

    def run(self, key: str) -> ViewedRun:
        return self.listing(key).run

    def get(self, path: str, *, meant: str | None = None, unless: str | None = None) -> bytes:
        """An answer whose version is `unless` is null."""
        with self.open(path, meant=meant, unless=unless) as answer:
            return answer.read()

    def open(self, path: str, *, meant: str | None = None, unless: str | None = None) -> IO[bytes]:
        """The same as a file, which goes to disk if it is large."""
        with self._lock:
            answer = self._answer(path.split("/"), meant, unless)
            file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
            for piece in in_pieces(answer):
                file.write(piece)
        file.seek(0)
        return file

    def store_review(self, key: str, place: str, meant: str | None, review: verdicts.Review) -> bytes:
        with self._lock:
            listing, id = self.listing(key), self._id(key, place, meant)
            said = verdicts.store(listing.run, listing.run.folder.case(id), review)
            listing.read([id])
            return encoded({"said": said, "row": json.loads(listing.row(id))})

    def case(self, key: str, place: str, meant: str | None = None, *, fresh: bool = False) -> ViewedCase:
        """A finished case is read once, however many of its steps are shown."""
        id = self._id(key, place, meant)
        case = self._open.pop((key, id), None)
        if case is None or (fresh and (case.result is None or case.result != case.record.result())):
            case = ViewedCase(self.run(key).folder.case(id))
        self._open = dict([*self._open.items(), ((key, id), case)][-OPEN_CASES:])
        return case

    def _listing(self, key: str) -> Listing:
        if (run := self._runs().get(key)) is None:
            raise NotFound("There is no such run.")
        return Listing(ViewedRun(run.location))

    def _runs(self) -> dict[str, Run]:
        """A night's key is its name, a time, since nights come and go."""
        if self.nights:
            return {night.name: night for night in nights(self.locations[0])}
        return {str(number): Run(location) for number, location in enumerate(self.locations)}

    def _first_key(self) -> str:
        """Of the run that is shown unless another is asked for. Among nights, the latest that can be read."""
        if not self.nights:
            return "0"
        for key in reversed(self.run_keys()):
            with suppress(InputError):
                self.run(key)
                return key
        raise InputError(f"No night in {self.locations[0]} can be read.")

    def _answer(self, path: list[str], meant: str | None, unless: str | None) -> Any:
        match path:
            case ["site"]:
                runs = [{"key": key, "name": run.name} for key, run in self._runs().items()]
                return {"nights": self.nights, "runs": runs, "first": self._first_key()}
            case ["trend"] if self.nights:
                return shown_trend(self.locations[0])
            case ["pairs", first, second, "table"]:
                listings = self._refreshed(first), self._refreshed(second)
                return _when_read(listings, unless, self._pairs(*listings).shown)
            case ["pairs", first, second, ours, theirs]:
                cases = self.case(first, ours, fresh=True), self.case(second, theirs, fresh=True)
                return shown_pair([self.run(first), self.run(second)], *cases)
            case [key, "info"]:
                return self._info(key)
            case [key, name]:
                return self._of_run(self._refreshed(key), name, unless)
            case [key, place, name]:
                return self._of_case(self.run(key), self.case(key, place, meant, fresh=name == "case"), name)
        raise NotFound

    def _refreshed(self, key: str) -> Listing:
        listing = self.listing(key)
        listing.refresh(whole=self.exported)
        return listing

    def _of_run(self, listing: Listing, name: str, unless: str | None) -> Any:
        match name:
            case "table":
                listing.sum_up()
                return _versioned([listing], unless, lambda: tables.case_table(listing))
            case "verdicts":
                return _when_read([listing], unless, lambda: tables.verdict_table(listing))
            case "overview" if listing.run.has("items"):
                return _when_read([listing], unless, lambda: tables.overview(listing))
        raise NotFound

    def _of_case(self, run: ViewedRun, case: ViewedCase, name: str) -> Any:
        match name.split("-", 1):
            case ["case"]:
                return shown_case(run, case, exported=self.exported)
            case ["step", place]:
                steps = range(len(case.steps) + 1 + (len(case.steps) + 1 in case.exchanges))
                if (number := _place(place, steps)) == 0:
                    raise NotFound("Steps are counted from 1.")
                shown = shown_step(case, number)
                if number <= len(case.steps):
                    shown |= drawn(run, lambda: run.part.step(case, case.steps[number - 1]))
                return shown
            case ["state", place]:
                return tree(case.state(_place(place, range(len(case.steps) + 1))))
            case ["attachment", attachment] if re.fullmatch(r"[A-Za-z0-9-]+", attachment):
                return with_data_urls(run.part.attachment(case, attachment))
        raise NotFound

    def _info(self, key: str) -> dict[str, Any]:
        run = self.run(key)
        info = run.reread()
        candidates = dict.fromkeys(candidate_of(run.folder, id) for id in info.cases)
        return {
            "key": key,
            "id": info.id,
            "name": run.folder.name,
            "domain": info.domain.name,
            "model": info.model.id,
            "created": info.created,
            "cases": info.cases,
            "candidates": list(candidates) if info.candidates else [],
            "notice": run.notice,
            "hasVerdicts": run.has("items") or run.has("reviewable"),
            "hasOverview": run.has("items"),
            "reviewable": not self.exported and run.has("reviewable"),
        }

    def _id(self, key: str, place: str, meant: str | None) -> str:
        """`meant` is "RUN_ID/CASE_ID". A page left open may outlive its run, or the order of its cases."""
        info = self.run(key).info
        id = info.cases[_place(place, info.cases)]
        if meant not in (None, f"{info.id}/{id}"):
            raise InputError("This page shows an earlier run, or earlier cases. Reload it.")
        return id


def _versioned(listings: Sequence[Listing], unless: str | None, answer: Callable[[], dict[str, Any]]) -> Any:
    version = "".join(listing.version for listing in listings)
    return None if version == unless else answer() | {"version": version}


def _when_read(listings: Sequence[Listing], unless: str | None, answer: Callable[[], dict[str, Any]]) -> Any:
    """Figures over some of the cases would mislead, so until all are read there is only the progress."""
    progress = tables.progress(*listings)
    return progress if progress["partial"] else _versioned(listings, unless, answer)


def _place(text: str, among: Sequence[Any]) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) >= len(among):
        raise NotFound("The run has no such case or step.")
    return int(text)
