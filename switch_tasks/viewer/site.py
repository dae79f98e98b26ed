"""Everything that the page can ask for, by path. The server answers these paths, and an export writes them down.

A case is named by its place in run.json, so no text of a user's is ever part of a path.
"""

import os
import re
import shlex
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..authoring.viewed_case import ViewedCase
from ..errors import InputError
from ..runs.trace import TRACE
from . import pairs, review
from .listing import Listing
from .steps import shown_step, timeline
from .trees import encoded, tree, with_data_urls
from .viewed_run import ViewedRun

STATIC = Path(__file__).with_name("static")
OPEN_CASES = 4
PART_FAILED = "The domain could not draw this, so this is the default view. The terminal says why."


class NotFound(InputError):
    pass


class Site:
    def __init__(self, locations: Sequence[str | os.PathLike[str]], *, exported: bool = False) -> None:
        self.runs = [ViewedRun(location) for location in locations]
        if len(names := {run.info.domain.name for run in self.runs}) > 1:
            raise InputError(f"Runs of different domains ({', '.join(sorted(names))}) cannot be compared. View each.")
        self.exported = exported
        self.listings = [Listing(run) for run in self.runs]
        self._open: dict[tuple[int, str], ViewedCase] = {}
        self._lock = threading.Lock()  # Parts need not be thread-safe, and document libraries are not.
        part_assets = next((run.part.assets for run in self.runs if run.part.assets), ())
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

    def get(self, path: str, meant: str | None = None) -> bytes:
        with self._lock:
            return encoded(self._answer(path.split("/"), meant))

    def store_review(self, run: str, place: str, meant: str | None, item: str, word: str | None) -> None:
        with self._lock:
            number = _place(run, self.runs)
            viewed, id = self.runs[number], self._id(number, place, meant)
            review.store(viewed, viewed.folder.case(id), item, word)
            self.listings[number].note_review(id)

    def case(self, run: int, place: str, meant: str | None = None, *, fresh: bool = False) -> ViewedCase:
        """A finished case is read once, however many of its steps are shown."""
        id = self._id(run, place, meant)
        case = self._open.pop((run, id), None)
        if case is None or (fresh and (case.result is None or case.result != case.record.result())):
            case = ViewedCase(self.runs[run].folder.case(id))
        self._open = dict([*self._open.items(), ((run, id), case)][-OPEN_CASES:])
        return case

    def _answer(self, path: list[str], meant: str | None) -> Any:
        match path:
            case ["runs"]:
                return [self._described(run) for run in self.runs]
            case ["pairs"] if len(self.runs) == 2:
                return pairs.shown_pairs(*self.listings)
            case ["pairs", first, second] if len(self.runs) == 2:
                a, b = self.case(0, first, fresh=True), self.case(1, second, fresh=True)
                return {"parting": pairs.parting(a, b), "changes": pairs.changes(self.runs[0], a.result, b.result)}
            case [run, "table"]:
                return self.listings[_place(run, self.runs)].shown(whole=self.exported)
            case [run, "review"]:
                return review.shown_queue(self.listings[_place(run, self.runs)])
            case [run, case, name]:
                number = _place(run, self.runs)
                return self._of_case(self.runs[number], self.case(number, case, meant, fresh=name == "case"), name)
        raise NotFound("There is no such page.")

    def _of_case(self, run: ViewedRun, case: ViewedCase, name: str) -> Any:
        match name.split("-", 1):
            case ["case"]:
                return self._whole(run, case)
            case ["step", place]:
                steps = range(len(case.steps) + 1 + (len(case.steps) + 1 in case.exchanges))
                if (number := _place(place, steps)) == 0:
                    raise NotFound("Steps are counted from 1.")
                shown = shown_step(case, number)
                if number <= len(case.steps):
                    shown |= _drawn(run, lambda: run.part.step(case, case.steps[number - 1]))
                return shown
            case ["state", place]:
                return tree(case.state(_place(place, range(len(case.steps) + 1))))
            case ["attachment", attachment] if re.fullmatch(r"[A-Za-z0-9-]+", attachment):
                return with_data_urls(run.part.attachment(case, attachment))
        raise NotFound("There is no such page.")

    def _described(self, run: ViewedRun) -> dict[str, Any]:
        info = run.reread()
        return {
            "id": info.id,
            "name": run.folder.name,
            "domain": info.domain.name,
            "model": info.model.id,
            "created": info.created,
            "cases": info.cases,
            "notice": run.notice,
            "reviewable": not self.exported and run.has("reviewable"),
        }

    def _whole(self, run: ViewedRun, case: ViewedCase) -> dict[str, Any]:
        unfinished = {"status": run.unfinished(case.id) if case.trace else "not started"}
        return {
            "id": case.id,
            "row": run.row(case.result) if case.result else unfinished,
            "outcome": tree(case.outcome),
            "steps": timeline(case),
            "stale": case.stale(),
            "review": [review.shown_entry(entry) for entry in review.entries(run, case.record, case.result)],
            "fork": self._fork(run, case),
            **(_drawn(run, lambda: run.part.case(case)) if case.trace else {}),
        }

    def _fork(self, run: ViewedRun, case: ViewedCase) -> list[str]:
        """The command's words before and after its step count. An export is shared, so it names no real folder."""
        source, folder = ("CASE", "RUN") if self.exported else (case.source, run.folder.location)
        before = ["switch-tasks", "replay", source, f"{folder}/cases/{case.id}/{TRACE}", "--fork"]
        return [shlex.join(before), shlex.join(["--model", run.info.model.id, "--out", f"{folder}-{case.id}-fork"])]

    def _id(self, run: int, place: str, meant: str | None) -> str:
        """`meant` is "RUN_ID/CASE_ID". A page left open may outlive its run, or the order of its cases."""
        info = self.runs[run].info
        id = info.cases[_place(place, info.cases)]
        if meant not in (None, f"{info.id}/{id}"):
            raise InputError("This page shows an earlier run, or earlier cases. Reload it.")
        return id


def _drawn(run: ViewedRun, hook: Callable[[], Any]) -> dict[str, Any]:
    return run.attempt(lambda: {"part": with_data_urls(hook())}) or {"notice": PART_FAILED}


def _place(text: str, among: Sequence[Any]) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) >= len(among):
        raise NotFound("The run has no such case or step.")
    return int(text)
