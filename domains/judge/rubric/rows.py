"""The items of a table that was laid out for people: with totals, section rows and categories written once."""

import re
from collections.abc import Iterable, Mapping, Sequence

from switch_tasks import InputError
from switch_tasks.toolkit.tables import Row, table_rows

from ..documents import without_struck_out
from . import names
from .fields import with_levels, written_weight
from .grids import Grid, Lines, grid_of
from .levels import Draft, level_heading
from .names import field_name, quoted, spelling, text_of

Written = dict[str, object]
"""An item's fields, as they were found."""


def table_items(lines: Lines, title: str, notes: list[str]) -> list[Written] | None:
    """None for a table that has neither levels nor a criterion column."""
    lines = [(number, _unstruck_row(cells, notes)) for number, cells in lines]
    if grid := grid_of(lines, title):
        return grid_items(grid, notes)
    if not any(field_name(cell) in names.CRITERION for _, cells in lines for cell in cells):
        return None
    return row_items(_rows(lines), notes)


def unstruck(text: str, notes: list[str]) -> str:
    """Without what is struck out, in a document or in Markdown."""
    kept = without_struck_out(re.sub(r"~~[^~]+~~", "", text))
    if kept != text:
        notes.append(f"What is struck out in {quoted(text)} was not read.")
    return kept


def _unstruck_row(cells: list[str], notes: list[str]) -> list[str]:
    """A row whose main text is struck out goes as a whole."""
    kept = [unstruck(cell, notes) for cell in cells]
    longest = max(cells, key=len, default="")
    is_gone = re.search(r"[^\W\d]", longest.removeprefix("[struck out")) and not kept[cells.index(longest)].strip()
    return [] if is_gone else kept


def _rows(lines: Lines) -> Iterable[Row]:
    return table_rows(lines, [names.CRITERION], source="the table")


def grid_items(grid: Grid, notes: list[str]) -> list[Written]:
    notes += grid.notes
    rows = list(_rows(grid.lines))
    for row in rows:
        row.update({name: "" for name, cell in row.items() if not cell.strip("_ ")})  # left for the grader's pen
        if grid.levels.get(row.line) and re.fullmatch(r"[\d./]+(?<!^/\d)(?<!^/\d\d)", row.get("score", "")):
            notes.append("The column 'score' of a grid is taken for someone's grades, not for weights.")
            row["score"] = ""
    return row_items(rows, notes, grid.levels)


def row_items(table: Iterable[Row], notes: list[str], levels: Mapping[int, list[Draft]] | None = None) -> list[Written]:
    levels = levels or {}
    rows = [row for row in table if not _is_total_or_unused(row)]
    lone_cells = {row.line: None if levels.get(row.line) else _lone_cell(row) for row in rows}
    # A criterion alone may be a heading only where other rows have more: a weight, an id or levels.
    are_fuller = any(written_weight(row) or text_of(row, names.ID) or not text_of(row, names.CRITERION) for row in rows)
    has_sections = bool(levels or (are_fuller and lone_cells[rows[0].line] and not all(lone_cells.values())))
    column = next((name for name in names.CATEGORY if rows and name in rows[0]), None)
    written = [spelling(row[column]) for row in rows if row[column]] if column else []
    is_written_once = len(set(written)) == len(written)
    has_weights = any(written_weight(row) for row in rows if levels.get(row.line))
    category = None
    items: list[Written] = []
    for row in rows:
        lone = lone_cells[row.line]
        if lone and (has_sections or (column and row[column])):
            if text_of(row, names.CRITERION):
                _heading_or_item(row, lone, notes, in_grid=bool(levels))
            category = lone
            continue
        # As a field's name, "Fair (5-8)" would be the level "fair58".
        item: Written = {name if _is_plain(name) else row.headers[name]: cell for name, cell in row.items()}
        if column and row[column]:
            category = row[column] if is_written_once and rows[0][column] else category
        elif category:
            item[column or "category"] = category
        drafts = levels.get(row.line)
        items.append(with_levels(item, drafts, by_top_score=not has_weights) if drafts else item)
    notes += _unread_columns(rows)
    return items


def _is_plain(name: str) -> bool:
    return name in names.KNOWN or not level_heading(name)


def _heading_or_item(row: Row, text: str, notes: list[str], *, in_grid: bool) -> None:
    if not in_grid:
        raise InputError(
            f"line {row.line} holds only {quoted(text)}. "
            "If it is an item, fill in its other cells; if it is a heading, move it to a column named category."
        )
    notes.append(f"{quoted(text)} has no levels, so it was taken for a heading. If it is an item, give it a weight.")


def _unread_columns(rows: Sequence[Row]) -> list[str]:
    """Several columns of prose may be levels under names that say nothing of their order."""
    unknown = [name for name in (rows[0] if rows else ()) if name not in names.KNOWN and not names.REMARKS.match(name)]
    prose = [rows[0].headers[name] for name in unknown if 2 * sum(" " in row[name] for row in rows) > len(rows)]
    if len(prose) < 2:
        return []
    named = ", ".join(map(quoted, prose[:6]))
    return [f"The columns {named} were not read. If they are levels, give them points, as in 'Good (3)'."]


def _lone_cell(row: Row) -> str | None:
    filled = [cell for cell in row.values() if cell]
    return filled[0] if len(filled) == 1 else None


def _is_total_or_unused(row: Row) -> bool:
    """A line of totals, or a row that was only numbered in advance."""
    words = [cell for cell in row.values() if re.search(r"[^\W\d]", cell) and cell[0] != "="]
    return all(map(names.TOTAL.fullmatch, words)) and bool(words or not text_of(row, names.CRITERION))
