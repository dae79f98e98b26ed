"""A table with its header found, and the grid that is made of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..levels.drafts import Draft
from ..names import CRITERION, LEVEL_TEXT, field_name

Lines = list[tuple[int, list[str]]]
"""A table's rows, each with the number of its line. The first is the header."""

SUBJECT = tuple(name for name in CRITERION if name not in LEVEL_TEXT)
"""The headers of a column that names what is graded."""


@dataclass
class Grid:
    """A plain table with a column named criterion, and apart from it the levels of each of its lines."""

    lines: Lines
    levels: dict[int, list[Draft]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def plain_table(lines: Lines, subject: int, without: Iterable[int | None]) -> Lines:
    """With the column `subject` named criterion, and without the columns that held levels."""
    (number, header), *body = lines
    header = ["criterion" if column == subject else cell for column, cell in enumerate(header)]
    kept = sorted(set(range(len(header))).difference(without))
    return [(number, [cells[column] for column in kept]) for number, cells in [(number, header), *body]]


def column_named(header: Sequence[str], wanted: Sequence[str]) -> int | None:
    found = [field_name(cell) for cell in header]
    return next((found.index(name) for name in wanted if name in found), None)


def filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))
