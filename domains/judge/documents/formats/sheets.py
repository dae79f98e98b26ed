"""Excel workbooks: each sheet's rows as they are shown, then its comments, shapes and charts."""

from bisect import bisect_right
from collections.abc import Iterator

from openpyxl.utils.cell import range_boundaries

from ..contents import Contents, Gap
from ..source import Source
from ..tables import carried_down, table_blocks
from .office.cells import Cells, Workbook
from .office.drawings import add_links, add_shapes
from .office.package import Part, part

__all__ = ["part", "read", "visible_tables"]


def read(source: Source) -> Contents:
    book = Workbook(Part.main(source))
    contents = Contents()
    for name, hidden, sheet in book.sheets():
        contents.add(f"Sheet: {name}{' (hidden)' if hidden else ''}", kind="heading")
        if sheet is None:
            contents.gaps.append(Gap(f"the sheet {name}", "it is missing from the file"))
            continue
        contents.blocks += table_blocks(cells for _, cells in _lines(book, sheet))
        add_links(sheet, contents, None)
        for comments in sheet.all("comments"):
            for comment in comments.root.iter("{*}comment"):
                text = "".join(piece.text or "" for piece in comment.iter("{*}t"))
                contents.add(f"Comment on {comment.get('ref')}: {text}", kind="note")
        for drawing in sheet.all("drawing"):
            add_shapes(drawing.root, drawing, contents, None)
    return contents


def visible_tables(source: Source) -> Iterator[tuple[str, list[tuple[int, list[str]]]]]:
    """Each visible sheet's name and numbered rows."""
    book = Workbook(Part.main(source), values_only=True)
    for name, hidden, sheet in book.sheets():
        if sheet and not hidden:
            yield name, list(_lines(book, sheet))


def _lines(book: Workbook, sheet: Part) -> Iterator[tuple[int, list[str]]]:
    """Rows without the columns that are empty throughout. One empty row stands for many."""
    merges: list[str] = []
    rows = book.rows(sheet, merges)
    _carry_down(rows, merges)
    columns = sorted({column for cells in rows.values() for column in cells})
    for number, cells in rows.items():
        if number - 1 not in rows:
            yield number - 1, []
        used = columns[: bisect_right(columns, max(cells))]
        yield number, [cells.get(column, "") for column in used]


def _carry_down(rows: dict[int, Cells], merges: list[str]) -> None:
    numbers = sorted(rows)
    for merged in merges:
        left, top, _, bottom = range_boundaries(merged)
        if left and top and bottom and (text := carried_down(rows.get(top, {}).get(left, ""))):
            for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                rows[number][left] = text
