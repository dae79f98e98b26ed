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


def _answers(site: Site) -> Iterator[tuple[str, bytes]]:
    yield "runs", site.get("runs")
    for number, run in enumerate(site.runs):
        yield f"{number}/table", site.get(f"{number}/table")
        for place in range(len(run.info.cases)):
            yield from _of_case(site, number, place)
    if len(site.runs) == 2:
        yield "pairs", (pairs := site.get("pairs"))
        places = [{id: place for place, id in enumerate(run.info.cases)} for run in site.runs]
        for first, second in (pair["ids"] for pair in json.loads(pairs)):
            if first is not None and second is not None:
                yield _answer(site, f"pairs/{places[0][first]}/{places[1][second]}")


def _of_case(site: Site, number: int, place: int) -> Iterator[tuple[str, bytes]]:
    path, whole = _answer(site, f"{number}/{place}/case")
    yield path, whole
    shown, run = json.loads(whole), site.runs[number]
    names = [f"step-{step}" for step, _ in enumerate(shown.get("steps", ()), 1)]
    if "part" in shown:
        case = site.case(number, str(place))
        names += [f"attachment-{name}" for name in run.attempt(lambda: list(run.part.attachments(case))) or ()]
    yield from (_answer(site, f"{number}/{place}/{name}") for name in names)


def _answer(site: Site, path: str) -> tuple[str, bytes]:
    """One damaged case shows its error, as it does on the server, and the others are still exported."""
    try:
        return path, site.get(path)
    except (InputError, ValueError) as error:
        failure = describe(error)
        for run in site.runs:
            failure = failure.replace(run.folder.location, "RUN")
        return path, encoded({"failure": failure})
