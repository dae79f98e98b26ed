"""Grids that have a row for each criterion, and its levels across the columns."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from .. import names
from ..levels.data import level_of
from ..levels.drafts import Draft, is_points, level_cell, level_heading
from ..levels.scales import NOT_APPLICABLE, NOTHING, are_levels, are_named_levels, described, is_graded
from ..names import field_name
from .grid import SUBJECT, Grid, Lines, column_named, filled, plain_table

_PART_OF_A_LEVEL = re.compile(r"(?:rating|level)\d*(name|title|description|points|score)\d*")

Headings = dict[int, Draft]
"""The levels that a header names, by column."""


def in_column_groups(lines: Lines) -> Grid | None:
    """Each level has a column for its name, its description and its points, as in Canvas's template."""
    header, parts = lines[0][1], defaultdict[str, list[int]](list)
    for column, cell in enumerate(header):
        if found := _PART_OF_A_LEVEL.fullmatch(field_name(cell)):
            parts[found[1]].append(column)
    subject = column_named(header, names.CRITERION)
    if subject is None or len(parts) < 2 or min(map(len, parts.values())) < 2:
        return None
    grid = Grid(plain_table(lines, subject, [column for columns in parts.values() for column in columns]))
    for number, cells in lines[1:]:
        written = ([cells[column] for column in group] for group in zip(*parts.values(), strict=False))
        grid.levels[number] = [level_of(dict(zip(parts, each, strict=True))) for each in written if any(each)]
    return grid


def in_columns(lines: Lines) -> Grid | None:
    """The usual grid, with one column for each level."""
    (number, header), *body = _with_points_in_cells(lines)
    while body and _continues_header(header, body[0][1]):
        header = _joined_header(header, body.pop(0)[1])
    headings = _headings(header) or _headings_of_scored_cells(header, body)
    subject = _subject(header, body, min(headings)) if headings else None
    if subject is None:
        return None
    rows, levels = _rows_and_levels(body, subject, headings)
    if not any(levels.values()):  # a rating scale, whose cells are left for ticks
        if len(headings) < 3:
            return None
        levels = {line: list(headings.values()) for line, cells in rows if cells[subject]}
    exemptions = [n for n, cell in enumerate(header) if n not in headings and NOT_APPLICABLE.fullmatch(cell)]
    for line, cells in rows:
        if levels.get(line):
            levels[line] += [Draft("N/A", None, cells[n]) for n in exemptions if not NOTHING.fullmatch(cells[n])]
    return Grid(plain_table([(number, header), *rows], subject, [*headings, *exemptions]), levels)


def _rows_and_levels(body: Lines, subject: int, headings: Headings) -> tuple[Lines, dict[int, list[Draft]]]:
    rows: Lines = []
    levels = {}
    for line, cells in body:
        if _continues_header([], cells) and column_named(cells, names.CRITERION) == subject:  # Another grid begins.
            headings = {column: level_heading(cells[column]) or Draft() for column in headings}
            continue
        if rows and cells[subject] in ("", rows[-1][1][subject]) and _are_halves(rows[-1][1], cells, headings):
            line, above = rows.pop()
            pairs = enumerate(zip(above, cells, strict=True))
            cells = [_with_points(a, b) if column in headings else a or b for column, (a, b) in pairs]
        levels[line] = described(list(headings.values()), [cells[column] for column in headings])
        if rows and not cells[subject] and sum(" " in draft.description for draft in levels[line]) > 1:
            cells = [*cells[:subject], rows[-1][1][subject], *cells[subject + 1 :]]  # It was a merged cell.
        rows.append((line, cells))
    return rows, levels


def _with_points_in_cells(lines: Lines) -> Lines:
    """`Good | Points | Poor | Points` as `Good | Poor`. The points may stand on either side of their level."""
    (_, header), *body = lines
    points = [n for n, cell in enumerate(header) if field_name(cell) in names.LEVEL_SCORE]
    for side in -1, 1:
        pairs = {n + side: n for n in points if 0 < n + side < len(header) and n + side not in points}
        if len(pairs) == len(points) > 1 and all(level_heading(header[level]) for level in pairs):
            joined = [
                (line, [_with_points(cells[pairs[n]], cell) if n in pairs else cell for n, cell in enumerate(cells)])
                for line, cells in body
            ]
            return [(line, [c for n, c in enumerate(cells) if n not in points]) for line, cells in [lines[0], *joined]]
    return lines


def _are_halves(above: Sequence[str], below: Sequence[str], headings: Headings) -> bool:
    """Whether one of two rows has a criterion's points, and the other its descriptions."""
    kinds = [{is_points(cells[column]) for column in headings if cells[column]} for cells in (above, below)]
    return kinds in ([{True}, {False}], [{False}, {True}])


def _with_points(one: str, other: str) -> str:
    figure, description = (one, other) if is_points(one) or not one else (other, one)
    points = re.sub(r"[^-–\d.,]", "", figure)
    return f"{points} points: {description}" if points else description


def _continues_header(header: Sequence[str], cells: Sequence[str]) -> bool:
    """Levels' names and their points may stand in two rows."""
    columns = [n for n, cell in enumerate(cells) if n and cell and level_heading(cell)] or list(_headings(header))
    if len(columns) < 2 or any(not cells[column] or len(cells[column].split()) > 5 for column in columns):
        return False
    beside = slice(columns[0]) if columns[0] else slice(columns[-1] + 1, None)
    pairs = zip_longest(header[beside], cells[beside], fillvalue="")
    return all(cell in ("", above) or field_name(cell) in (*names.KNOWN, *names.LEVEL_NAME) for above, cell in pairs)


def _joined_header(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    spans_levels = filled(upper[1:]) < filled(lower[1:]) - 1 or len(set(upper[1:])) == 1
    joined = [upper[0] if field_name(lower[0]) in (*names.LEVEL_SCORE, *names.LEVEL_NAME, "") else lower[0]]
    for above, below in zip(upper[1:], lower[1:], strict=True):
        if is_points(above) and below and not is_points(below):
            joined.append(f"{below} ({above})")
        elif is_points(below) and above not in ("", below) and not spans_levels:
            joined.append(f"{above} ({below})")
        else:
            joined.append(below or above)
    return joined


def _headings(header: Sequence[str]) -> Headings:
    """An unusual name is a level too if it stands among levels or, where they have no points, beside them."""
    subject = column_named(header, SUBJECT) or 0
    cells = {
        n: cell for n, cell in enumerate(header) if n > subject or (n < subject and field_name(cell) not in names.ID)
    }
    found = {n: heading for n, cell in cells.items() if (heading := level_heading(cell))}
    drafts = list(found.values())
    are_named = are_named_levels(drafts) or all(draft.order is not None for draft in drafts)
    if not (are_levels(drafts) and (is_graded(drafts) or are_named)):
        return {}
    possible = {n: Draft(cell) for n, cell in cells.items() if cell and _may_be_a_level(cell)} | found
    reach = 1 if all(draft.score is None for draft in drafts) else 0
    return {n: possible[n] for n in range(min(found) - reach, max(found) + reach + 1) if n in possible}


def _headings_of_scored_cells(header: Sequence[str], body: Lines) -> Headings:
    """Columns under any header, or none, whose cells each state their points."""
    subject = column_named(header, SUBJECT)
    if subject is None:
        return {}
    headings = {
        n: Draft(cell if _may_be_a_level(cell) else "")
        for n, cell in enumerate(header)
        if n > subject and (_may_be_a_level(cell) or field_name(cell) in names.LEVELS)
    }
    rows = [[cells[n] for n in headings if cells[n]] for _, cells in body]
    scales = [[level_cell(cell) or Draft() for cell in row] for row in rows if len(row) > 1]
    are_scales = all(is_graded(drafts) and all(each.description or each.label for each in drafts) for drafts in scales)
    return headings if scales and are_scales else {}


def _may_be_a_level(header: str) -> bool:
    """Whether a column is nothing that a plain table has."""
    name = field_name(header)
    is_for_grading = names.REMARKS.match(name) or re.search("weight|total|score|points|mark|%", name or header)
    return not (name in names.KNOWN or is_for_grading or NOT_APPLICABLE.fullmatch(header))


def _subject(header: Sequence[str], body: Lines, first_level: int) -> int | None:
    """The column that names what is graded. Grids give it any header, or none."""
    if (named := column_named(header, SUBJECT)) is not None:
        return named
    taken = (*names.ID, *names.WEIGHT, *names.WEIGHT_OR_GRADE, *names.LEVEL_TEXT)
    free = [n for n in range(first_level) if field_name(header[n]) not in taken and "weight" not in header[n].lower()]
    worded = [n for n in free if not all(is_points(cells[n]) for _, cells in body if cells[n])]
    return (worded or free)[-1] if free else column_named(header[:first_level], names.CRITERION)
