"""Which column each cell of a table stands in, so that an empty cell keeps its place."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..tables import is_amount


class Entry(NamedTuple):
    """A cell's text, and the width of the page that it takes."""

    left: float
    right: float
    text: str


@dataclass
class _Column:
    left: float
    right: float
    entries: dict[int, Entry] = field(default_factory=dict)  # by row


def in_columns(rows: Sequence[Sequence[Entry]], headers: int) -> list[list[str]]:
    """Every row with a text for each column. The first `headers` rows may be set otherwise than the rest."""
    columns: list[_Column] = []
    # Full rows come first, since a cell in another may span several columns.
    for number in sorted(range(len(rows)), key=lambda number: (-len(rows[number]), number < headers)):
        start = 0
        for entry in rows[number]:
            start = _place(entry, number, columns, start) + 1
    _join_halves(columns, headers)
    return [[c.entries[number].text if number in c.entries else "" for c in columns] for number in range(len(rows))]


def _place(entry: Entry, row: int, columns: list[_Column], start: int) -> int:
    """Adds it to a column from `start` on, or to a new one, and returns that column's index."""

    def shared(index: int) -> float:
        return min(entry.right, columns[index].right) - max(entry.left, columns[index].left)

    under = [index for index in range(start, len(columns)) if shared(index) > 1]
    if not under:
        index = max(start, bisect_left(columns, entry.left, key=lambda column: column.left))
        columns.insert(index, _Column(entry.left, entry.right))
    elif len(under) == 1:
        index = under[0]
        columns[index].left = min(columns[index].left, entry.left)
        columns[index].right = max(columns[index].right, entry.right)
    else:
        index = max(under, key=shared) if is_amount(entry.text) else under[0]
    columns[index].entries[row] = entry
    return index


def _join_halves(columns: list[_Column], headers: int) -> None:
    """A header on the left and its figures on the right are one column, and so are a label and an indented one."""

    def is_headed(column: _Column) -> bool:
        return min(column.entries) < headers

    def body(column: _Column) -> list[str]:
        return [entry.text for row, entry in column.entries.items() if row >= headers]

    def are_halves(left: _Column, right: _Column) -> bool:
        if left.entries.keys() & right.entries.keys():
            return False
        if not (body(left) and body(right)):
            return True
        are_words = not any(map(is_amount, body(left) + body(right)))
        return are_words and not (is_headed(left) and is_headed(right))

    for index in reversed(range(1, len(columns))):
        if are_halves(columns[index - 1], columns[index]):
            columns[index - 1].entries |= columns.pop(index).entries
