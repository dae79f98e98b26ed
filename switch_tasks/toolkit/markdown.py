"""Markdown in which users' text stays text."""

import re
from collections.abc import Mapping, Sequence

from .terminal import plain

_SPECIAL = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escape_markdown(value: object) -> str:
    """One line that renders as typed: no markup, link, image, HTML or control character."""
    text = plain(" ".join(("" if value is None else str(value)).split()))
    return _SPECIAL.sub(r"\\\g<0>", text).translate(_ENTITIES)


def markdown_table(rows: Sequence[Mapping[str, object]]) -> str:
    """A table of escaped cells, or nothing if there are none."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    if not columns:
        return ""
    cells: list[Sequence[object]] = [columns, ["---"] * len(columns)]
    cells += ([row.get(column) for column in columns] for row in rows)
    return "".join(f"| {' | '.join(map(escape_markdown, line))} |\n" for line in cells)
