"""One rubric for a folder of answers: each file or subfolder in it is a case."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from switch_tasks import CaseRow, InputError, local_copy, read_text
from switch_tasks.toolkit.files import is_leftover, printable

from .folder import ANSWER, DOCUMENTS, LABELS, REFERENCE, RUBRIC, TASK, entry
from .rows import case_row

_SHARED = {"task": TASK, "reference": REFERENCE, "documents": DOCUMENTS}


def answers_in(location: str, rubric: str) -> Iterator[CaseRow]:
    root = local_copy(location)

    def place(path: Path) -> str:
        return "/".join([location, *path.relative_to(root).parts])

    def shared_in(folder: Path) -> dict[str, list[str]]:
        return {role: [place(found)] for role, pattern in _SHARED.items() if (found := entry(folder, pattern))}

    answers = _answers(root, local_copy(rubric))
    if not answers:
        raise InputError(f"{location} holds no answers. With --rubric, each file or subfolder in it is one.")
    shared = shared_in(root) if root.is_dir() else {}
    stems = Counter(_stem(path).casefold() for path in answers)
    for path in answers:
        name, source = _stem(path) if stems[_stem(path).casefold()] == 1 else path.name, printable(place(path))
        about: dict[str, Any] = {"task": printable(name), "dataset": location, "file": location, "source": source}
        if source != place(path):
            yield CaseRow(**about, error=f"The path {source} is not valid UTF-8. Rename it.")
        elif link := _stray_link(path, root):
            error = f"{printable(place(link))} is a link that leads out of its folder. Put a copy in its place."
            yield CaseRow(**about, error=error)
        elif path.is_dir() and (answer := entry(path, ANSWER)):  # It is laid out as a case folder.
            labels = entry(path, LABELS)
            paths = shared | shared_in(path) | {"rubric": [rubric], "answer": [place(answer)]}
            yield case_row({"labels": labels and read_text(labels)}, paths, **about)
        else:
            yield case_row({}, shared | {"rubric": [rubric], "answer": [place(path)]}, **about)


def _answers(root: Path, rubric: Path) -> list[Path]:
    if not root.is_dir() or (root / "answer").is_dir():
        return [root]
    not_answers = re.compile("|".join([*_SHARED.values(), RUBRIC, LABELS, r"\..*"]), re.I)
    paths = (path for path in root.iterdir() if not is_leftover(path.name) and not not_answers.fullmatch(path.name))
    return sorted(path for path in paths if path.resolve() != rubric.resolve())


def _stray_link(path: Path, root: Path) -> Path | None:
    """Whoever hands in an answer must not get other files sent to the model."""
    is_case = path != root and path.is_dir() and entry(path, ANSWER)
    parts = filter(None, (entry(path, name) for name in (ANSWER, LABELS, *_SHARED.values()))) if is_case else ()
    for each, folder in [(path, root), *((part, path) for part in parts)]:
        if not (each.exists() and each.resolve().is_relative_to(folder.resolve())):
            return each
    return None


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else path.stem
