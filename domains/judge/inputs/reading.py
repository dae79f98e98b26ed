"""From a case's words and files to its materials, wherever they were found."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from switch_tasks import local_copy, read_text
from switch_tasks.toolkit.files import files_below

from ..documents import Document, text_document
from ..rubric import Rubric
from .materials import Materials, Turn
from .turns import conversation_in, turns_in

TRANSCRIPT_BYTES = 20_000_000

Words = str | list[dict[str, str]] | None
"""Text, or turns."""
Paths = Mapping[str, Sequence[str]]
"""The files and folders of a case's `task`, `answer`, `reference` and `documents`."""


def read_materials(
    rubric: Rubric, words: Mapping[str, Words], paths: Paths, read: Callable[[Sequence[str]], list[Document]]
) -> Materials:
    """`words` may hold the `task`, `answer` and `reference`. `read` opens files, and knows which links to follow."""
    task: Any = words.get("task") or rubric.task or ""
    if "task" in paths:
        text = read_text(local_copy(paths["task"][0]))
        task = conversation_in(text) or text
    answer, transcript = _text_or_turns(words.get("answer"), "answer.md")
    answer += read(paths.get("answer", ()))
    if len(answer) == 1 and not answer[0].unreadable and (turns := _transcript_in(paths.get("answer", ()))):
        answer, transcript = [], turns
    reference, turns = _text_or_turns(words.get("reference"), "reference.md")
    if turns:
        reference = [text_document("\n\n".join(f"{turn.role}: {turn.content}" for turn in turns), "reference.md")]
    return Materials(
        rubric,
        task if isinstance(task, str) else turns_in(task),
        answer=answer,
        transcript=transcript,
        reference=reference + read(paths.get("reference", ())),
        sources=partial(read, paths["documents"]) if "documents" in paths else None,
    )


def files_at(path: Path) -> list[Path]:
    return [path] if path.is_file() else list(files_below(path))


def _text_or_turns(value: Words, name: str) -> tuple[list[Document], list[Turn]]:
    if isinstance(value, list):
        turns = turns_in(value)
        if [turn.role for turn in turns] != ["assistant"]:
            return [], turns
        value = turns[0].content
    return [text_document(value, name)] if value else [], []


def _transcript_in(locations: Sequence[str]) -> list[Turn]:
    """An answer that is one JSON file of messages is read as turns."""
    files = [file for location in locations for file in files_at(local_copy(location))]
    if len(files) != 1 or files[0].suffix.lower() != ".json" or files[0].stat().st_size > TRANSCRIPT_BYTES:
        return []
    return turns_in(conversation_in(read_text(files[0])) or [])
