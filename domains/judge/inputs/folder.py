"""What a case folder holds, under names in any letter case."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from switch_tasks import InputError, files_below
from switch_tasks.toolkit.files import is_leftover

from ..documents import Document, read_folder
from ..rubric import Rubric, read_rubric
from .materials import Materials
from .reading import files_at, read_materials

_NO_BACKUP = r"\.[a-z]+(?<!\.bak)(?<!\.orig)"
RUBRIC, REFERENCE = f"rubric{_NO_BACKUP}", f"reference(?:{_NO_BACKUP})?"
ANSWER, TASK = "answer", r"task\.(?:md|txt|json)"
DOCUMENTS, LABELS = "documents", r"labels\.json"
_REQUEST = r"request\.md"
_TASKS = [r"task\.md", _REQUEST, TASK]
_ANSWERS = [ANSWER, ANSWER + _NO_BACKUP]
"""Both in order of preference."""
_OWN = re.compile("|".join([RUBRIC, REFERENCE, TASK, _REQUEST, DOCUMENTS, LABELS, r"source\.json|readme.*|\..*"]), re.I)


def read_case(folder: Path, rubric: Rubric | None = None) -> Materials:
    rubric = rubric or read_rubric(rubric_path(folder))
    task = _own_or_shared(folder, *_TASKS)
    found = {
        "task": task if task and _stays_inside(task) else None,
        "answer": answer_path(folder),
        "reference": _own_or_shared(folder, REFERENCE),
        "documents": _own_or_shared(folder, DOCUMENTS),
    }
    return read_materials(rubric, {}, {role: [str(path)] for role, path in found.items() if path}, _documents)


def case_files(folder: Path) -> list[Path]:
    """All that grading may read, shared and linked files too."""
    own = [path for path in files_below(folder) if path != folder / "labels.json"]
    patterns = [RUBRIC], _TASKS, [REFERENCE], [DOCUMENTS]
    found = (_own_or_shared(folder, *each) for each in patterns)
    elsewhere = (path for path in found if path and (path.parent != folder or path.is_symlink()))
    return list(dict.fromkeys([*own, *(file for path in elsewhere for file in files_at(path))]))


def holds_only_what_is_shared(folder: Path) -> bool:
    """Whether the answers are in its subfolders, each in an `answer/` of its own."""
    if _has_answer(folder):
        return False
    return any(_has_answer(path) for path in folder.iterdir() if path.is_dir() and not _OWN.fullmatch(path.name))


def rubric_path(folder: Path) -> Path:
    if path := _own_or_shared(folder, RUBRIC):
        return path
    raise InputError(f"{folder} has no rubric. Add rubric.json, rubric.yaml, rubric.csv or rubric.md.")


def answer_path(folder: Path) -> Path | None:
    """None for an empty answer. With other files in the folder, one of them was probably meant."""
    if path := entry(folder, *_ANSWERS):
        if not path.exists():
            raise InputError(f"{path} is a link that leads nowhere. Is its disk mounted?")
        return path
    if strays := sorted(name for name in os.listdir(folder) if not _OWN.fullmatch(name) and not is_leftover(name)):
        raise InputError(
            f"{folder} has {strays[0]} but no answer/. Put what is to be graded in answer/, or leave that empty. "
            "If each file is an answer of its own, name their folder and give --rubric FILE."
        )
    return None


def entry(folder: Path, *patterns: str) -> Path | None:
    """The file or folder that matches the first pattern that any does."""
    return _entry_among(os.listdir(folder), folder, patterns)


def _entry_among(names: Sequence[str], folder: Path, patterns: Iterable[str]) -> Path | None:
    for pattern in patterns:
        found = sorted(name for name in names if re.fullmatch(pattern, name, re.I))
        if len(found) > 1:
            raise InputError(f"{folder} has both {found[0]} and {found[1]}. Keep one.")
        if found:
            return folder / found[0]
    return None


def _own_or_shared(folder: Path, *patterns: str) -> Path | None:
    """A case with no rubric of its own takes what it lacks from the folder above."""
    own = entry(folder, *patterns)
    if own or entry(folder, RUBRIC):
        return own
    return _entry_among(_shared_names(folder.parent, folder.parent.stat().st_mtime_ns), folder.parent, patterns)


@lru_cache(maxsize=64)
def _shared_names(parent: Path, version: int) -> list[str]:
    """Listed once, since a folder may hold many thousands of cases."""
    if not os.access(parent, os.R_OK) or _has_answer(parent):
        return []
    return [name for name in os.listdir(parent) if _OWN.fullmatch(name)]


def _has_answer(folder: Path) -> bool:
    names = os.listdir(folder) if os.access(folder, os.R_OK) else []
    return any(re.fullmatch("|".join(_ANSWERS), name, re.I) for name in names)


def _stays_inside(path: Path) -> bool:
    return path.resolve().is_relative_to(path.parent.resolve())


def _documents(locations: Sequence[str]) -> list[Document]:
    return [document for path in map(Path, locations) for document in read_folder(path, within=path.parent)]
