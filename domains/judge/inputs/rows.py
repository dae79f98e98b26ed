"""A row as the run folder stores it, and back to what is graded.

`task`, `answer` and `reference` are text or turns, `rubric` is as it was given, and `paths` lists files and folders.
"""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from switch_tasks import CaseRow, InputError, local_copy
from switch_tasks.toolkit.files import file_hash, files_below, printable

from ..documents import Document, read_document, read_folder
from ..rubric import Rubric, read_rubric, rubric_from
from .materials import Materials
from .reading import Words, read_materials
from .turns import as_text, is_conversation, reply_in, turns_in


def stored_task(value: object) -> Words:
    if is_conversation(value) or is_conversation([value]):
        return [vars(turn) for turn in turns_in(value if is_conversation(value) else [value])]
    return None if value is None else as_text(value)


def stored_answer(value: object, beside: str) -> tuple[Words, list[str]]:
    """Its words, and the files that it names."""
    if isinstance(value, Mapping) and "files" in value and value.keys() <= {"files", "text"}:
        files = value["files"]
        return stored_task(value.get("text")), located(files if isinstance(files, list) else [files], beside)
    return stored_task(reply_in(value)), []


def located(names: Sequence[object], beside: str, *, strictly: bool = True) -> list[str]:
    """A dataset may come from anywhere, so it can name only files in its own folder."""
    locations = []
    for name in names:
        if not isinstance(name, str | os.PathLike):
            raise InputError(f"{as_text(name)[:60]} is not a file's path.")
        location = _below(beside.rpartition("/")[0], str(name).replace("\\", "/")) if beside else os.path.abspath(name)
        if strictly and not os.path.exists(local_copy(location)):
            raise InputError(f"the file {location} is missing.")
        locations.append(location)
    return locations


def case_row(row: dict[str, Any], paths: dict[str, list[str]], **about: Any) -> CaseRow:
    paths = {role: locations for role, locations in paths.items() if locations}
    fields = {name: value for name, value in {**row, "paths": paths or None}.items() if value is not None}
    files = {f"{role}/{name}": file for role, locations in paths.items() for name, file in _files(locations)}
    return CaseRow(row=fields, files=files, **about)


def read_row(row: Mapping[str, Any], where: str, rubric: Rubric | None = None) -> Materials:
    paths = row.get("paths", {})
    if rubric is None:
        rubric = shared_rubric(paths["rubric"][0]) if "rubric" in paths else _own_rubric(row.get("rubric"), where)
    return read_materials(rubric, row, paths, _documents)


def shared_rubric(location: str) -> Rubric:
    path = local_copy(location)
    return _read_once(path, file_hash(path) if path.is_file() else "")


@lru_cache(maxsize=8)
def _read_once(path: Path, content: str) -> Rubric:
    return read_rubric(path)


def _own_rubric(value: object, where: str) -> Rubric:
    with suppress(InputError, TypeError):  # The second try names the row.
        return _parsed_once(json.dumps(value))
    return rubric_from(value, where)


@lru_cache(maxsize=64)
def _parsed_once(rubric: str) -> Rubric:
    """Rows often share their rubric."""
    return rubric_from(json.loads(rubric), "")


def _below(folder: str, name: str) -> str:
    if "://" in folder:
        is_inside = ".." not in PurePosixPath(name).parts and "://" not in name
        location = f"{folder}/{name}"
    else:
        location = os.path.normpath(os.path.join(folder, name))
        is_inside = "\0" not in name and Path(location).resolve().is_relative_to(Path(folder or "/").resolve())
    if not is_inside:
        raise InputError(f"the file {name} is outside the dataset's folder. Move the dataset to a folder above it.")
    return location


def _named(locations: Sequence[str]) -> Iterator[tuple[str, str]]:
    """By their last names, numbered where those are alike. The folders above could tell a model whose answer it is."""
    uses = Counter[str]()
    for location in locations:
        name = printable(PurePosixPath(location).name)
        uses[name] += 1
        yield name if uses[name] == 1 else f"{uses[name]}/{name}", location


def _files(locations: Sequence[str]) -> Iterator[tuple[str, str]]:
    for name, location in _named(locations):
        path = local_copy(location)
        if not path.is_dir():
            yield name, location
        for inner in (file.relative_to(path).as_posix() for file in files_below(path)):
            if inner == printable(inner):
                yield f"{name}/{inner}" if len(locations) > 1 else inner, f"{location}/{inner}"


def _documents(locations: Sequence[str]) -> list[Document]:
    documents = []
    for name, location in _named(locations):
        path = local_copy(location)
        documents += read_folder(path) if path.is_dir() else read_document(path, name=name).with_attachments()
    return documents
