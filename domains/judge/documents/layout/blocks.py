"""A page's lines as headings, paragraphs and table rows."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ..contents import Block
from ..tables import could_be_header, is_amount, row_text
from .columns import Entry, in_columns
from .grids import Rules, ruled_tables
from .hyphens import paragraph_text
from .lines import Found, Line, Row, without_line_numbers
from .paragraphs import stored_rows
from .scattered import scattered_tables

_LONGEST_HEADING = 120
_MOST_HEADER_ROWS = 4
_MOST_IN_MARGIN = 3  # rows at the top or the foot of a page, past which a table goes on
_ROWS_CARRIED = 8


class _Row(NamedTuple):
    entries: list[Entry]
    could_be_header: bool
    first: Line
    bottom: float
    is_bold: bool
    is_ruled: bool


class _Table(NamedTuple):
    rows: list[_Row]  # of two cells or more
    headers: int  # how many of them are its header

    def texts(self) -> list[list[str]]:
        return in_columns([row.entries for row in self.rows], self.headers)


class Pages:
    """Takes a document's pages in order, since a table may go on from one to the next."""

    def __init__(self, *, headings: bool = True) -> None:
        self._headings = headings
        self._unfinished: _Table | None = None

    def blocks(self, lines: list[Line], page: int | None, rules: Rules | None = None) -> list[Block]:
        """Their text is finished by `mend_hyphens`."""
        earlier, self._unfinished = self._unfinished, None
        if not lines:
            return []
        body_size = max(lines, key=lambda line: len(line.text)).size
        rows = [row for row in map(_written, _rows(without_line_numbers(lines), rules or Rules())) if row.entries]
        blocks: list[Block] = []
        for run in _runs(rows):
            if len(run[0].entries) == 1:
                blocks.append(self._paragraph(run[0], page, body_size))
                continue
            labels_end = min(row.entries[0].right for row in run if len(row.entries) > 1)
            in_table = [row for row in run if _is_table_row(row, labels_end)]
            above = sum(row.bottom < run[0].first.middle for row in rows) if earlier else 0
            table = _table(in_table, earlier if above <= _MOST_IN_MARGIN else None)
            made = iter(_row_blocks(table, page)[-len(in_table) :])
            blocks += (next(made) if _is_table_row(r, labels_end) else self._paragraph(r, page, body_size) for r in run)
            if 0 < table.headers < len(table.rows):
                earlier = None
                below = sum(row.first.middle > run[-1].bottom for row in rows)
                kept = table.rows[: table.headers] + table.rows[table.headers :][-_ROWS_CARRIED:]
                self._unfinished = _Table(kept, table.headers) if below <= _MOST_IN_MARGIN else None
        return blocks

    def _paragraph(self, row: _Row, page: int | None, body_size: float) -> Block:
        is_heading = self._headings and _is_heading(row, body_size)
        return Block(row.entries[0].text, page, "heading" if is_heading else "paragraph")


def _rows(lines: list[Line], rules: Rules) -> list[Row]:
    """The stored order is the author's, except inside tables."""
    tables = list(ruled_tables(lines, rules))
    taken = {index for table in tables for index in table.indexes}
    free = [index for index in range(len(lines)) if index not in taken]
    for found in scattered_tables([lines[index] for index in free]):
        tables.append(Found([free[index] for index in found.indexes], found.rows))
    if not tables:
        return stored_rows(lines)
    starts = {min(table.indexes): table.rows for table in tables}
    taken = {index for table in tables for index in table.indexes}
    rows: list[Row] = []
    for is_taken, run in groupby(range(len(lines)), taken.__contains__):
        if is_taken:
            rows += (row for index in run for row in starts.get(index, ()))
        else:
            rows += stored_rows([lines[index] for index in run])
    return rows


def _written(row: Row) -> _Row:
    lines = row[0].lines
    if len(row) == 1 and len(lines) > 1 and not row[0].ruled:  # most are, and their width is not needed
        text = paragraph_text(lines)
        entries = [Entry(lines[0].left, lines[0].right, text)] if text else []
    else:
        entries = [Entry(cell.left, cell.right, text) for cell in row if (text := paragraph_text(cell.lines))]
    return _Row(
        entries,
        len(entries) > 1 and could_be_header([entry.text for entry in entries]),
        lines[0],
        max(cell.lines[-1].bottom for cell in row),
        lines[0].bold and all(line.bold for cell in row for line in cell.lines),
        row[0].ruled is not None,
    )


def _runs(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Each table with the short labels of its sections, and each other row by itself."""
    start = 0
    while start < len(rows):
        end = _table_end(rows, start) if len(rows[start].entries) > 1 else start + 1
        yield rows[start:end]
        start = end


def _table_end(rows: list[_Row], start: int) -> int:
    end = start + 1
    has_figures = not rows[start].could_be_header
    for index in range(start + 1, len(rows)):
        row, above = rows[index], rows[index - 1]
        gap = (row.first.top - above.bottom) / (row.first.height or 1)
        is_apart = row.bottom < above.first.top or (gap > 4 and not row.is_ruled)
        if is_apart or row.is_ruled != above.is_ruled or index - end > 2:
            break
        if len(row.entries) > 1:
            may_start = row.could_be_header and (has_figures or row.is_bold) and end > start + 1
            if may_start and _starts_table(row, above, gap):
                break
            has_figures = has_figures or not row.could_be_header
            end = index + 1
        elif row.is_ruled or (is_amount(row.entries[0].text) and gap < 2):
            end = index + 1
        elif len(row.entries[0].text) > _LONGEST_HEADING:
            break
    return end


def _starts_table(row: _Row, above: _Row, gap: float) -> bool:
    """Rather than being a row whose figures are missing."""
    return row.is_bold > above.is_bold or (not row.is_ruled and (len(above.entries) == 1 or gap > 1))


def _is_table_row(row: _Row, labels_end: float) -> bool:
    """A lone cell is one if it stands away from the labels: its column says what it means."""
    cell = row.entries[0]
    return len(row.entries) > 1 or (cell.left >= labels_end - 1 and (is_amount(cell.text) or not row.is_bold))


def _table(rows: list[_Row], earlier: _Table | None) -> _Table:
    """With the header and some rows of the last page's table in front, if these rows go on with it."""
    table = _Table(rows, _header_count(rows))
    if earlier and not (table.headers and _has_own_header(rows, earlier)):
        whole = _Table(earlier.rows + rows, earlier.headers)
        width = len(earlier.texts()[0])
        if len(whole.texts()[0]) == width and (len(rows) > 1 or len(rows[0].entries) >= max(width - 1, 3)):
            return whole
    return table


def _has_own_header(rows: list[_Row], earlier: _Table) -> bool:
    """In a table of words alone, any row could be a header."""
    texts, header = ([entry.text for entry in row.entries] for row in (rows[0], earlier.rows[0]))
    return texts == header or rows[0].is_bold or not all(row.could_be_header for row in earlier.rows)


def _header_count(rows: list[_Row]) -> int:
    first = rows[0]
    stands_out = len(rows) > 1 and first.is_bold and not rows[1].is_bold
    if not first.could_be_header or first.entries[0].text.endswith(":"):
        return int(stands_out)
    figures = [entry for row in rows[1:] for entry in row.entries if is_amount(entry.text)]
    if not figures:
        return int(stands_out or first.is_ruled or len(first.entries) > 2)
    count = 1
    for row in rows[1 : min(_MOST_HEADER_ROWS, len(rows) - 1)]:
        over_figures = sum(any(e.left < f.right and f.left < e.right for f in figures) for e in row.entries)
        lacks_label = max(row.entries[0].left, first.entries[0].left) > rows[-1].entries[0].right
        is_set_apart = row.is_bold or lacks_label
        if not (row.could_be_header and over_figures and (is_set_apart or over_figures >= len(row.entries) - 1 > 1)):
            break
        count += 1
    return count


def _row_blocks(table: _Table, page: int | None) -> list[Block]:
    texts = table.texts()
    stacked = zip(*texts[: table.headers], strict=True)
    header = row_text([" ".join(dict.fromkeys(filter(None, column))) for column in stacked]) or None
    return [Block(row_text(row), page, "row", header if n >= table.headers else None) for n, row in enumerate(texts)]


def _is_heading(row: _Row, body_size: float) -> bool:
    text = row.entries[0].text
    if not 2 < len(text) <= _LONGEST_HEADING or text[-1] in ",;" or text[0].islower():
        return False
    return (row.first.size > body_size * 1.15 or row.is_bold or text.isupper()) and any(map(str.isalpha, text))
