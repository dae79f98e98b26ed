"""The items of a table that was laid out for people: with totals, section rows and categories written once."""

import re
from collections.abc import Iterable

from switch_tasks import InputError
from switch_tasks.toolkit.tables import Row

from ..documents.contents import tidy
from .fields import CATEGORY, CRITERION, text_of

_TOTAL = re.compile(
    r"(sub-?|grand |section )?(total|sum|max(imum)?)"
    r"(\W+(points?|score|marks?|weight|possible|available|max(imum)?))*\W*",
    re.IGNORECASE,
)


def table_items(table: Iterable[Row], category: str | None = None) -> list[object]:
    rows = [row for row in table if not _is_total_or_unused(row)]
    has_sections = bool(rows and _lone_cell(rows[0]) and not all(map(_lone_cell, rows)))
    column = next((name for name in CATEGORY if rows and name in rows[0]), None)
    written = [tidy(row[column]).casefold() for row in rows if row[column]] if column else []
    is_written_once = len(set(written)) == len(written)
    items: list[object] = []
    for row in rows:
        lone = _lone_cell(row)
        if lone and (has_sections or (column and row[column])):
            if text_of(row, CRITERION):
                raise InputError(
                    f"line {row.line} holds only {lone[:60]!r}. "
                    "If it is an item, fill in its other cells; if it is a heading, move it to a column named category."
                )
            category = lone
        elif column and row[column]:
            category = row[column] if is_written_once and rows[0][column] else category
            items.append(row)
        else:
            items.append(row | ({column or "category": category} if category else {}))
    return items


def _lone_cell(row: Row) -> str | None:
    filled = [cell for cell in row.values() if cell]
    return filled[0] if len(filled) == 1 else None


def _is_total_or_unused(row: Row) -> bool:
    """A line of totals, or a row that was only numbered in advance."""
    words = [cell for cell in row.values() if re.search(r"[^\W\d]", cell) and cell[0] != "="]
    return all(map(_TOTAL.fullmatch, words)) and bool(words or not text_of(row, CRITERION))
