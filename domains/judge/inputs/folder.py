"""What a case folder holds, under names in any letter case."""

import re
from functools import partial
from pathlib import Path

from switch_tasks import InputError
from switch_tasks.toolkit.text import read_text

from ..documents import Document, read_folder
from ..rubric import read_rubric
from .materials import Materials


def read_case(folder: Path) -> Materials:
    rubric, sources = read_rubric(rubric_path(folder)), partial(read_documents, folder, "documents")
    return Materials(rubric, read_task(folder), read_documents(folder, "answer"), sources=sources)


def rubric_path(folder: Path) -> Path:
    if path := entry(folder, r"rubric\.[a-z]+(?<!\.bak)(?<!\.orig)"):
        return path
    raise InputError(f"{folder} has no rubric. Add rubric.json, rubric.yaml, rubric.csv or rubric.md.")


def read_task(folder: Path) -> str:
    path = entry(folder, r"task\.md", r"request\.md")
    return read_text(path) if path and path.resolve().is_relative_to(folder.resolve()) else ""


def read_documents(folder: Path, name: str) -> list[Document]:
    return read_folder(entry(folder, name) or folder / name, within=folder)


def entry(folder: Path, *patterns: str) -> Path | None:
    """The file or folder that matches the first pattern that any does."""
    for pattern in patterns:
        found = sorted(path for path in folder.iterdir() if re.fullmatch(pattern, path.name, re.I))
        if len(found) > 1:
            raise InputError(f"{folder} has both {found[0].name} and {found[1].name}. Keep one.")
        if found:
            return found[0]
    return None
