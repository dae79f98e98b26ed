"""A static copy of the viewer. A page opened from a disk may not fetch, so each answer is written as a script."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import InputError, describe
from ..runs.formats import FORMAT
from .site import Site
from .trees import encoded

MARK = "switch-tasks-export.json"
Answers = Iterator[tuple[str, bytes]]
"""Each with its path."""


def export(locations: Sequence[str | os.PathLike[str]], folder: Path) -> Path:
    """Write the copy into a new or empty folder, or over an earlier copy. Returns the page to open."""
    site = Site(locations, exported=True)
    _clear(folder)
    (folder / "static").mkdir(parents=True)
    (folder / MARK).write_bytes(encoded({"format": FORMAT}))
    for name, source in site.assets.items():
        shutil.copyfile(source, folder / name)
    for path, answer in _answers(site):
        target = folder / "data" / f"{path}.js"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(b"viewer.deliver(%b);\n" % answer)
    (folder / "index.html").write_text(site.page(), encoding="utf-8")
    return folder / "index.html"


def _clear(folder: Path) -> None:
    if (folder / MARK).is_file():
        for name in "data", "static":  # Or an earlier run's documents would be shared with this one.
            if (folder / name).exists():
                shutil.rmtree(folder / name)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an export. Name a new or empty folder.")


def _answers(site: Site) -> Answers:
    yield _answer(site, "site")
    bases = {"1": "0"}
    if site.nights:
        yield "trend", (trend := site.get("trend"))
        bases = {night["key"]: night["base"] for night in json.loads(trend)["nights"]}
    for key in site.run_keys():
        yield from _of_run(site, key)
        if base := bases.get(key):
            yield from _of_pairs(site, base, key)


def _of_run(site: Site, key: str) -> Answers:
    path, answer = _answer(site, f"{key}/info")
    yield path, answer
    info = json.loads(answer)
    screens = {"table": "cases", "verdicts": "hasVerdicts", "overview": "hasOverview"}
    yield from (_answer(site, f"{key}/{name}") for name, needed in screens.items() if info.get(needed))
    for place, _ in enumerate(info.get("cases", ())):
        yield from _of_case(site, key, place)


def _of_case(site: Site, key: str, place: int) -> Answers:
    path, whole = _answer(site, f"{key}/{place}/case")
    yield path, whole
    shown, run = json.loads(whole), site.run(key)
    names = [f"step-{step}" for step, _ in enumerate(shown.get("steps", ()), 1)]
    if "part" in shown:
        case = site.case(key, str(place))
        names += [f"attachment-{name}" for name in run.attempt(lambda: list(run.part.attachments(case))) or ()]
    yield from (_answer(site, f"{key}/{place}/{name}") for name in names)


def _of_pairs(site: Site, *keys: str) -> Answers:
    folder = f"pairs/{keys[0]}/{keys[1]}"
    path, table = _answer(site, f"{folder}/table")
    yield path, table
    if pairs := json.loads(table).get("pairs"):
        places = [{id: place for place, id in enumerate(site.run(key).info.cases)} for key in keys]
        for first, second in (pair["ids"] for pair in pairs if None not in pair["ids"]):
            yield _answer(site, f"{folder}/{places[0][first]}/{places[1][second]}")


def _answer(site: Site, path: str) -> tuple[str, bytes]:
    """One damaged case shows its error, as it does on the server, and the others are still exported."""
    try:
        return path, site.get(path)
    except (InputError, ValueError) as error:
        failure = describe(error)
        for location in site.locations:
            failure = failure.replace(location, "RUN")
        return path, encoded({"failure": failure})
