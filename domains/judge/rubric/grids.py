"""Tables of levels, which have a column or a row for each level."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest

from switch_tasks import InputError

from . import names
from .levels import (
    Draft,
    are_levels,
    are_named_levels,
    described,
    is_graded,
    level_heading,
    level_line,
    level_of,
    level_score,
)
from .names import field_name, spelling

Lines = list[tuple[int, list[str]]]
"""A table's rows, each with the number of its line."""

_HEADER_WITHIN = 30  # rows
_SUBJECT = tuple(name for name in names.CRITERION if name not in names.LEVEL_TEXT)
_PART_OF_A_LEVEL = re.compile(r"(?:rating|level)\d*(name|title|description|points|score)\d*")


@dataclass
class Grid:
    """A plain table with a column named criterion, and apart from it the levels of each of its lines."""

    lines: Lines
    levels: dict[int, list[Draft]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def grid_of(lines: Lines, title: str) -> Grid | None:
    """None for a table that has no levels. `title` names the item of a table that is one scale."""
    lines = list(
        islice(((number, cells) for number, cells in lines if any(map(str.strip, cells))), names.MAX_LINES + 1)
    )
    if len(lines) > names.MAX_LINES:
        raise InputError(names.TOO_MANY)
    lines = [(number, _trimmed(cells)) for number, cells in lines]
    width = max((len(cells) for _, cells in lines), default=0)
    if width > names.MAX_COLUMNS:
        raise InputError(f"a table has more than the limit of {names.MAX_COLUMNS} columns.")
    fullest = max((_filled(cells) for _, cells in lines), default=0)
    lines = [(number, cells + [""] * (width - len(cells))) for number, cells in lines]
    for index, (_, cells) in enumerate(lines[:_HEADER_WITHIN]):
        if _filled(cells) < 2:
            continue
        table = lines[index:]
        if grid := _in_column_groups(table) or _in_rows(table, title) or _in_columns(table):
            return grid
        if _column(cells, names.CRITERION) is not None and 2 * _filled(cells) > fullest:
            break
    return None


def _trimmed(cells: Sequence[str]) -> list[str]:
    trimmed = [cell.strip() for cell in cells]
    while not trimmed[-1]:
        trimmed.pop()
    return trimmed


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _column(header: Sequence[str], wanted: Sequence[str]) -> int | None:
    found = [field_name(cell) for cell in header]
    return next((found.index(name) for name in wanted if name in found), None)


def _cell(cells: Sequence[str], column: int | None) -> str:
    return "" if column is None else cells[column]


def _plain(table: Lines, subject: int, without: Sequence[int | None]) -> Lines:
    (number, header), *body = table
    header = ["criterion" if column == subject else cell for column, cell in enumerate(header)]
    kept = [column for column in range(len(header)) if column not in without]
    return [(number, [cells[column] for column in kept]) for number, cells in [(number, header), *body]]


def _in_column_groups(table: Lines) -> Grid | None:
    """Each level has a column for its name, its description and its points, as in Canvas's template."""
    header, parts = table[0][1], defaultdict[str, list[int]](list)
    for column, cell in enumerate(header):
        if found := _PART_OF_A_LEVEL.fullmatch(field_name(cell)):
            parts[found[1]].append(column)
    subject = _column(header, names.CRITERION)
    if subject is None or len(parts) < 2 or min(map(len, parts.values())) < 2:
        return None
    grid = Grid(_plain(table, subject, [column for columns in parts.values() for column in columns]))
    for number, cells in table[1:]:
        written = ([cells[column] for column in group] for group in zip(*parts.values(), strict=False))
        grid.levels[number] = [level_of(dict(zip(parts, each, strict=True))) for each in written if any(each)]
    return grid


def _in_columns(table: Lines) -> Grid | None:
    """The usual grid: a row for each criterion, and a column for each level."""
    (number, header), *body = table
    while body and _continues_header(header, body[0][1]):
        header = _joined_header(header, body.pop(0)[1])
    headings = _headings(header) or _headings_of_scored_cells(header, body)
    subject = _subject(header, min(headings)) if headings else None
    if subject is None:
        return None
    rows: Lines = []
    levels = {}
    for line, cells in body:
        if _continues_header([], cells) and _column(cells, names.CRITERION) == subject:
            headings = {column: level_heading(cells[column]) or Draft() for column in headings}
            continue
        if rows and cells[subject] in ("", rows[-1][1][subject]) and _complete(rows[-1][1], cells, list(headings)):
            line, above = rows.pop()
            cells = [
                _with_points(a, b) if n in headings else a or b
                for n, (a, b) in enumerate(zip(above, cells, strict=True))
            ]
        rows.append((line, cells))
        levels[line] = described(list(headings.values()), [cells[column] for column in headings])
    if not any(levels.values()):  # a rating scale, whose cells are left for ticks
        if len(headings) < 3:
            return None
        levels = {line: list(headings.values()) for line, cells in rows if cells[subject]}
    return Grid(_plain([(number, header), *rows], subject, list(headings)), levels)


def _continues_header(header: Sequence[str], cells: Sequence[str]) -> bool:
    """Levels' names and their points may stand in two rows."""
    columns = [n for n, cell in enumerate(cells) if n and cell and level_heading(cell)] or list(_headings(header))
    if len(columns) < 2 or any(not cells[column] or len(cells[column].split()) > 5 for column in columns):
        return False
    beside = slice(columns[0]) if columns[0] else slice(columns[-1] + 1, None)
    pairs = zip_longest(header[beside], cells[beside], fillvalue="")
    return all(cell in ("", above) or field_name(cell) in (*names.KNOWN, *names.LEVEL_NAME) for above, cell in pairs)


def _joined_header(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    spans_levels = _filled(upper[1:]) < _filled(lower[1:]) - 1 or len(set(upper[1:])) == 1
    joined = [upper[0] if field_name(lower[0]) in (*names.LEVEL_SCORE, *names.LEVEL_NAME, "") else lower[0]]
    for above, below in zip(upper[1:], lower[1:], strict=True):
        if _is_figure(above) and below and not _is_figure(below):
            joined.append(f"{below} ({above})")
        elif _is_figure(below) and above not in ("", below) and not spans_levels:
            joined.append(f"{above} ({below})")
        else:
            joined.append(below or above)
    return joined


def _is_figure(cell: str) -> bool:
    heading = level_score(cell)
    return heading is not None and not heading.label


def _complete(above: Sequence[str], below: Sequence[str], columns: Sequence[int]) -> bool:
    """Whether one of two rows has a criterion's points, and the other its descriptions."""
    kinds = [{_is_figure(cells[column]) for column in columns if cells[column]} for cells in (above, below)]
    return kinds in ([{True}, {False}], [{False}, {True}])


def _with_points(one: str, other: str) -> str:
    figure, description = (one, other) if _is_figure(one) else (other, one)
    points = re.sub(r"[^-–\d.,]", "", figure)
    return f"{points} points: {description}" if points else description


def _is_free(cell: str) -> bool:
    """Whether a column is nothing that a plain table has."""
    name = field_name(cell)
    is_for_grading = names.REMARKS.match(name) or re.search("weight|total|score|points|mark", name)
    return not (name in names.KNOWN or is_for_grading)


def _headings(header: Sequence[str]) -> dict[int, Draft]:
    """By column. Among levels that have only names, one with a name of its author's own is a level too."""
    subject = _column(header, _SUBJECT) or 0
    cells = {
        n: cell for n, cell in enumerate(header) if n > subject or (n < subject and field_name(cell) not in names.ID)
    }
    found = {n: heading for n, cell in cells.items() if (heading := level_heading(cell))}
    drafts = list(found.values())
    are_named = are_named_levels(drafts) or all(draft.order is not None for draft in drafts)
    if not (are_levels(drafts) and (is_graded(drafts) or are_named)):
        return {}
    others = {n: Draft(cell) for n, cell in cells.items() if cell and _is_free(cell)}
    reach = 1 if all(draft.score is None for draft in drafts) else 0
    return {n: (others | found)[n] for n in range(min(found) - reach, max(found) + reach + 1) if n in others | found}


def _headings_of_scored_cells(header: Sequence[str], body: Lines) -> dict[int, Draft]:
    """Columns under any header, or none, whose cells each state their points."""
    subject = _column(header, _SUBJECT)
    if subject is None:
        return {}
    columns = [
        n for n, cell in enumerate(header) if n > subject and (_is_free(cell) or field_name(cell) in names.LEVELS)
    ]
    rows = [[cells[n] for n in columns if cells[n]] for _, cells in body]
    scales = [[level_line(cell) or Draft() for cell in row] for row in rows if len(row) > 1]
    if not (scales and all(is_graded(drafts) and all(d.description or d.label for d in drafts) for drafts in scales)):
        return {}
    return {n: Draft(header[n] if _is_free(header[n]) else "") for n in columns}


def _subject(header: Sequence[str], first_level: int) -> int | None:
    """The column that names what is graded. Grids give it any header, or none."""
    if (named := _column(header, _SUBJECT)) is not None:
        return named
    taken = (*names.ID, *names.WEIGHT, *names.WEIGHT_OR_GRADE, *names.LEVEL_TEXT)
    free = [n for n in range(first_level) if field_name(header[n]) not in taken and "weight" not in header[n].lower()]
    return free[-1] if free else _column(header[:first_level], names.CRITERION)


def _in_rows(table: Lines, title: str) -> Grid | None:
    """A row for each level: below its criterion, beside a column for each criterion, or alone."""
    (_, header), *body = table
    name, score = _column(header, names.LEVEL_NAME), _column(header, names.LEVEL_SCORE)
    if name is None and _starts_with_levels(table):
        name = 0
    if name is None and (score is None or not all(_is_figure(cells[score]) for _, cells in body if cells[score])):
        return None
    if not any(_cell(cells, score) and level_score(_cell(cells, score)) for _, cells in body):
        score = None
    columns = _Columns(name, score, _column(header, names.LEVEL_TEXT))
    subject = _column(header, (*_SUBJECT, *names.TITLE, "dimension", "category"))
    if subject is not None and subject != name and (grid := _below_criteria(table, subject, columns)):
        return grid
    return _beside_criteria(table, columns, title) if 0 in (name, score) else None


def _starts_with_levels(table: Lines) -> bool:
    """Whether the first column holds levels, though its header does not say so."""
    (_, header), *body = table
    drafts = [level_heading(cells[0]) or Draft() for _, cells in body if field_name(cells[0]) not in names.WEIGHT]
    if are_named_levels(drafts):
        return _column(header, ("criterion", "requirement")) is None
    return not header[0] and _column(header, names.CRITERION) is None and is_graded(drafts)


@dataclass(frozen=True)
class _Columns:
    """Where a level's parts stand in its row."""

    name: int | None
    score: int | None
    text: int | None

    def level(self, cells: Sequence[str]) -> Draft:
        name, score = _cell(cells, self.name), _cell(cells, self.score)
        draft = level_of({"name": name, "score": score if level_score(score) else ""})
        return replace(draft, description=_cell(cells, self.text))


def _below_criteria(table: Lines, subject: int, columns: _Columns) -> Grid | None:
    header, groups = table[0][1], list[Lines]()
    for line, cells in table[1:]:
        if groups and spelling(cells[subject]) in ("", spelling(groups[-1][0][1][subject])):
            groups[-1].append((line, cells))
        else:
            groups.append([(line, cells)])
    scales = {
        group[0][0]: [
            columns.level(cells) for _, cells in group if _cell(cells, columns.name) or _cell(cells, columns.score)
        ]
        for group in groups
        if len(group) > 1
    }
    if not scales or not all(is_graded(drafts) or are_named_levels(drafts) for drafts in scales.values()):
        return None
    # With no names and no 0, rows of points under one criterion may as well be items.
    are_plain = columns.name is not None or all(0 in (each.score for each in drafts) for drafts in scales.values())
    are_all_scales = len(scales) == len(groups) and min(map(len, scales.values())) > 2
    if not (are_plain or are_all_scales or field_name(_cell(header, columns.score)) == "score"):
        return None
    rows = [table[0]]
    for line, cells in (group[0] for group in groups):
        parts = (columns.score, columns.text) if line in scales else ()
        rows.append((line, ["" if n in parts else cell for n, cell in enumerate(cells)]))
    notes = [] if are_plain else ["The rows under one criterion were read as its levels, not as items."]
    return Grid(_plain(rows, subject, [columns.name]), scales, notes)


def _beside_criteria(table: Lines, columns: _Columns, title: str) -> Grid | None:
    (number, header), *body = table
    weights = next((cells for _, cells in body if field_name(cells[0]) in names.WEIGHT), [""] * len(header))
    rows = [cells for _, cells in body if cells is not weights and _filled(cells) > 1]
    drafts = [columns.level(cells) for cells in rows]
    if not (is_graded(drafts) or are_named_levels(drafts)):
        return None
    only = _column(header, (*names.LEVEL_TEXT, *names.CRITERION))
    if columns.name is None and 0 not in (draft.score for draft in drafts):
        # `Points | Criterion` is a list of items, though its weights may happen to fall.
        is_a_list = only is not None and only != columns.text and field_name(header[0]) != "score"
        if is_a_list or len(drafts) < 3 or _column(header, ("criterion", "requirement", *names.ID)) is not None:
            return None
    subjects = {n: cell for n, cell in enumerate(header) if cell and n not in (0, columns.name, columns.score)}
    if only not in (None, 0):
        subjects = {only or 0: title}
    grid = Grid([(number, ["criterion", "weight"])])
    for line, (column, subject) in enumerate(subjects.items(), number + 1):
        grid.lines.append((line, [subject, weights[column]]))
        grid.levels[line] = described(drafts, [cells[column] for cells in rows])
    return grid if subjects else None
