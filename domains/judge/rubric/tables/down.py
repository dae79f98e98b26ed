"""Grids that have a row for each level: below its criterion, beside a column for each criterion, or alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .. import names
from ..levels.data import level_of
from ..levels.drafts import Draft, is_points, level_heading, level_score
from ..levels.scales import are_named_levels, described, is_graded
from ..names import field_name, spelling
from .grid import SUBJECT, Grid, Lines, column_named, filled, plain_table


@dataclass(frozen=True)
class _Columns:
    """Where a level's parts stand in its row."""

    name: int | None
    score: int | None
    text: int | None

    def level(self, cells: Sequence[str]) -> Draft:
        score = _cell(cells, self.score)
        draft = level_of({"name": _cell(cells, self.name), "score": score if level_score(score) else ""})
        return replace(draft, description=_cell(cells, self.text))


def in_rows(lines: Lines, title: str) -> Grid | None:
    """`title` names the item of a table that is one scale."""
    (_, header), *body = lines
    name, score = _column_like(header, names.LEVEL_NAME), column_named(header, names.LEVEL_SCORE)
    scores = [cell for _, cells in body if (cell := _cell(cells, score))]
    if name is None and _starts_with_levels(lines):
        name = 0
    if name is None and (score is None or not all(map(is_points, scores))):
        return None
    if score == name or not any(map(level_score, scores)):
        score = None
    columns = _Columns(name, score, _column_like(header, names.LEVEL_TEXT))
    subject = column_named(header, (*SUBJECT, *names.TITLE, "dimension", "category"))
    if subject is not None and subject != name and (grid := _below_criteria(lines, subject, columns)):
        return grid
    return _beside_criteria(lines, columns, title) if 0 in (name, score) else None


def _column_like(header: Sequence[str], wanted: Sequence[str]) -> int | None:
    """Failing one of these names, one that ends in it, as "Achievement level" and "Band descriptor" do."""
    named = column_named(header, wanted)
    last_words = [
        cell.split()[-1].rstrip("s") if cell and field_name(cell) not in names.KNOWN else "" for cell in header
    ]
    return column_named(last_words, wanted) if named is None else named


def _cell(cells: Sequence[str], column: int | None) -> str:
    return "" if column is None else cells[column]


def _starts_with_levels(lines: Lines) -> bool:
    """Whether the first column holds levels, though its header does not say so."""
    (_, header), *body = lines
    drafts = [level_heading(cells[0]) or Draft() for _, cells in body if field_name(cells[0]) not in names.WEIGHT]
    if are_named_levels(drafts):
        return column_named(header, ("criterion", "requirement")) is None
    return not header[0] and column_named(header, names.CRITERION) is None and is_graded(drafts)


def _below_criteria(lines: Lines, subject: int, columns: _Columns) -> Grid | None:
    """A criterion is written on its first row, or on all of them."""
    groups: list[Lines] = []
    for line, cells in lines[1:]:
        if not groups or spelling(cells[subject]) not in ("", spelling(groups[-1][0][1][subject])):
            groups.append([])
        groups[-1].append((line, cells))
    scales = {
        group[0][0]: [columns.level(row) for _, row in group if _cell(row, columns.name) or _cell(row, columns.score)]
        for group in groups
        if len(group) > 1
    }
    if not scales or not all(is_graded(drafts) or are_named_levels(drafts) for drafts in scales.values()):
        return None
    # With no names and no 0, rows of points under one criterion may as well be items.
    is_certain = columns.name is not None or all(0 in (each.score for each in drafts) for drafts in scales.values())
    are_all_scales = len(scales) == len(groups) and min(map(len, scales.values())) > 2
    if not (is_certain or are_all_scales or field_name(_cell(lines[0][1], columns.score)) == "score"):
        return None
    rows = [lines[0]]
    for line, cells in (group[0] for group in groups):
        of_its_level = (columns.score, columns.text) if line in scales else ()
        rows.append((line, ["" if n in of_its_level else cell for n, cell in enumerate(cells)]))
    notes = [] if is_certain else ["The rows under one criterion were read as its levels, not as items."]
    return Grid(plain_table(rows, subject, [columns.name]), scales, notes)


def _beside_criteria(lines: Lines, columns: _Columns, title: str) -> Grid | None:
    """Each further column is a criterion, unless one is plainly the levels' descriptions."""
    (number, header), *body = lines
    weights = next((cells for _, cells in body if field_name(cells[0]) in names.WEIGHT), [""] * len(header))
    rows = [cells for _, cells in body if cells is not weights and filled(cells) > 1]
    drafts = [columns.level(cells) for cells in rows]
    if not (is_graded(drafts) or are_named_levels(drafts)):
        return None
    only = columns.text if columns.text is not None else column_named(header, names.CRITERION)
    if columns.name is None and 0 not in (draft.score for draft in drafts):
        # `Points | Criterion` is a list of items, though its weights may happen to fall.
        is_a_list = only != columns.text and field_name(header[0]) != "score"
        if is_a_list or len(drafts) < 3 or column_named(header, ("criterion", "requirement", *names.ID)) is not None:
            return None
    subjects = {n: cell for n, cell in enumerate(header) if cell and n not in (0, columns.name, columns.score)}
    grid = Grid([(number, ["criterion", "weight"])])
    for line, (column, subject) in enumerate(({only: title} if only else subjects).items(), number + 1):
        grid.lines.append((line, [subject, weights[column]]))
        grid.levels[line] = described(drafts, [cells[column] for cells in rows])
    return grid if grid.levels else None
