"""Whether a table is a grid of levels, and where its header is."""

from itertools import islice

from switch_tasks import InputError

from .. import names
from .across import in_column_groups, in_columns
from .down import in_rows
from .grid import Grid, Lines, column_named, filled

_HEADER_WITHIN = 30  # rows


def grid_of(lines: Lines, title: str) -> Grid | None:
    """None for a table that has no levels. `title` names the item of a table that is one scale."""
    lines = _rectangle(lines)
    fullest = max((filled(cells) for _, cells in lines), default=0)
    for index, (_, cells) in enumerate(lines[:_HEADER_WITHIN]):
        if filled(cells) < 2:
            continue
        table = lines[index:]
        if grid := in_column_groups(table) or in_rows(table, title) or in_columns(table):
            return grid
        if column_named(cells, names.CRITERION) is not None and 2 * filled(cells) > fullest:
            break  # It is the header of a plain table.
    return None


def _rectangle(lines: Lines) -> Lines:
    """The rows that have anything, trimmed, and all of one width."""
    rows = ((number, [cell.strip() for cell in cells]) for number, cells in lines)
    kept = list(islice(((number, cells) for number, cells in rows if any(cells)), names.MAX_LINES + 1))
    if len(kept) > names.MAX_LINES:
        raise InputError(names.TOO_MANY)
    width = max((n for _, cells in kept for n, cell in enumerate(cells, 1) if cell), default=0)
    if width > names.MAX_COLUMNS:
        raise InputError(f"a table has more than the limit of {names.MAX_COLUMNS} columns.")
    return [(number, cells[:width] + [""] * (width - len(cells))) for number, cells in kept]
