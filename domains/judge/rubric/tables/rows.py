"""The items of a table that was laid out for people: with totals, section rows and categories written once."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from math import isclose

from switch_tasks import InputError
from switch_tasks.toolkit.tables import Row, table_rows

from ...documents import without_struck_out
from .. import names
from ..fields import Written, in_group, with_levels, written_weight
from ..levels.drafts import Draft, level_heading
from ..names import field_name, quoted, spelling, text_of
from ..weights import is_figure, parse_weight, weighed_line
from .finding import grid_of
from .grid import Grid, Lines

_LETTER = re.compile(r"[^\W\d]")
_ENDS_IN_A_WEIGHT = re.compile(r"\s+(?:/ ?(\d+)|(\d+(?:\.\d+)? ?(?:%|pts?|points?|marks?)))$", re.IGNORECASE)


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
    is_gone = _LETTER.search(longest.removeprefix("[struck out")) and not kept[cells.index(longest)].strip()
    return [] if is_gone else kept


def _rows(lines: Lines) -> Iterable[Row]:
    return table_rows(lines, [names.CRITERION], source="the table")


def grid_items(grid: Grid, notes: list[str]) -> list[Written]:
    notes += grid.notes
    rows = list(_rows(grid.lines))
    for row in rows:
        row.update({name: "" for name, cell in row.items() if not cell.strip("_ ")})  # left for the grader's pen
    with_a_scale = [row for row in rows if grid.levels.get(row.line)]
    for row in with_a_scale:
        if re.fullmatch(r"[\d./]+(?<!^/\d)(?<!^/\d\d)", row.get("score", "")):  # "3" or "3/4", but not "/4"
            notes.append("The column 'score' of a grid is taken for someone's grades, not for weights.")
            row["score"] = ""
    ends = [_ENDS_IN_A_WEIGHT.search(row.get("criterion", "")) for row in with_a_scale]
    if len(ends) > 1 and all(ends):  # Alone, "Accuracy above 90%" would lose its end.
        for row, end in zip(with_a_scale, filter(None, ends), strict=True):
            row["criterion"] = f"{row['criterion'][: end.start()]} ({end[1] or end[2]})"
    return row_items(rows, notes, grid.levels)


def row_items(table: Iterable[Row], notes: list[str], levels: Mapping[int, list[Draft]] | None = None) -> list[Written]:
    """`levels` are by line."""
    levels, table = levels or {}, list(table)
    totals = [row.line for row in table if levels and names.TOTAL.fullmatch(row.get("criterion", ""))]
    totals = [line for line in totals if not levels.get(line)]  # In a grid, such a row is no item, whatever it holds.
    rows = [row for row in table if not (row.line in totals or _is_total_or_unused(row))]
    if not rows:
        return []
    _name_the_weights([row for row in rows if not levels or levels.get(row.line)], notes)
    has_weights = any(written_weight(row) for row in rows if levels.get(row.line))
    items: list[Written] = []
    for row, category in _under_headings(rows, levels, notes):
        # As a field's name, "Fair (5-8)" would be the level "fair58".
        item: Written = {row.headers[name] if _is_a_level(name) else name: cell for name, cell in row.items()}
        item |= {_category_column(row) or "category": category} if category else {}
        drafts = levels.get(row.line)
        items.append(with_levels(item, drafts, by_top_score=not has_weights) if drafts else item)
    notes += _unread_columns(rows, in_grid=bool(levels)) + _below_the_total(totals, rows, levels)
    return _with_shares(items, notes)


def _under_headings(
    rows: Sequence[Row], levels: Mapping[int, list[Draft]], notes: list[str]
) -> Iterable[tuple[Row, str | None]]:
    """The rows that are items, each with the category that it takes from a row above."""
    lone_cells = {row.line: None if levels.get(row.line) else _lone_cell(row) for row in rows}
    # A criterion alone may be a heading only where other rows have more: a weight, an id or levels.
    are_fuller = any(written_weight(row) or text_of(row, names.ID) or not text_of(row, names.CRITERION) for row in rows)
    has_sections = bool(levels or (are_fuller and lone_cells[rows[0].line] and not all(lone_cells.values())))
    column = _category_column(rows[0])
    written = [spelling(row[column]) for row in rows if column and row[column]]
    is_written_once = column and rows[0][column] and len(set(written)) == len(written)
    category = None
    for row in rows:
        lone, own = lone_cells[row.line], row[column] if column else ""
        if lone and (has_sections or own):
            if text_of(row, names.CRITERION):
                _heading_or_item(row, lone, notes, in_grid=bool(levels))
            category = lone
        else:
            category = own if own and is_written_once else category
            yield row, None if own else category


def _category_column(row: Row) -> str | None:
    return next((name for name in names.CATEGORY if name in row), None)


def _is_a_level(name: str) -> bool:
    return name not in names.KNOWN and level_heading(name) is not None


def _heading_or_item(row: Row, text: str, notes: list[str], *, in_grid: bool) -> None:
    if not in_grid:
        raise InputError(
            f"line {row.line} holds only {quoted(text)}. "
            "If it is an item, fill in its other cells; if it is a heading, move it to a column named category."
        )
    notes.append(f"{quoted(text)} has no levels, so it was taken for a heading. If it is an item, give it a weight.")


def _name_the_weights(rows: Sequence[Row], notes: list[str]) -> None:
    """Where no column is named like a weight, one whose figures make up 100% is it, whatever its name."""
    if len(rows) < 2 or any(map(written_weight, rows)):
        return
    for name in [name for name in rows[0] if name not in names.KNOWN]:
        if all(is_figure(row[name]) and "," not in row[name] for row in rows):
            weights = [parse_weight(row[name]) for row in rows]
            if min(weights) > 0 and any(isclose(sum(weights), whole) for whole in (1, 100)):
                notes.append(f"The column {quoted(rows[0].headers[name])} adds up to 100%, so it gives the weights.")
                for row in rows:
                    row["weight"] = row.pop(name)
                return


def _with_shares(items: list[Written], notes: list[str]) -> list[Written]:
    """A category such as "Content (60%)" shares its weight among its items."""
    shared: list[Written] = []
    for category, members in groupby(items, lambda item: text_of(item, names.CATEGORY)):
        heading, group = weighed_line(category or "", bare="%" in (category or "")), list(members)
        if heading.weight and heading.text:
            group = in_group(heading, [member | {"category": heading.text} for member in group], notes)
        shared += group
    return shared


def _unread_columns(rows: Sequence[Row], *, in_grid: bool) -> list[str]:
    """In a plain table, several columns of prose may be levels under names that say nothing of their order."""
    unknown = [name for name in rows[0] if name not in names.KNOWN and not names.REMARKS.match(name)]
    prose = [quoted(rows[0].headers[name]) for name in unknown if 2 * sum(" " in row[name] for row in rows) > len(rows)]
    if len(prose) > 1:
        return [
            f"The columns {', '.join(prose[:6])} were not read. If they are levels, give them points, as in 'Good (3)'."
        ]
    remedy = "To add it to the criterion, name it 'description'."
    return [f"The column {name} was not read. {remedy}" for name in prose if in_grid]


def _below_the_total(totals: Sequence[int], rows: Sequence[Row], levels: Mapping[int, list[Draft]]) -> list[str]:
    """A key to the grades often stands there."""
    below = [row for row in rows if len(totals) == 1 and row.line > totals[0] and levels.get(row.line)]
    return [f"{quoted(row.get('criterion'))} stands below the total. If it is no item, delete it." for row in below]


def _lone_cell(row: Row) -> str | None:
    filled = [cell for cell in row.values() if cell]
    return filled[0] if len(filled) == 1 else None


def _is_total_or_unused(row: Row) -> bool:
    """A line of totals, or a row that was only numbered in advance."""
    words = [cell for cell in row.values() if _LETTER.search(cell) and cell[0] != "="]
    return all(map(names.TOTAL.fullmatch, words)) and bool(words or not text_of(row, names.CRITERION))
