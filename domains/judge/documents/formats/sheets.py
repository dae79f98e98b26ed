"""Excel workbooks: each sheet's rows as they are shown, then its comments, shapes and charts."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from openpyxl.utils.cell import get_column_letter, range_boundaries

from ..contents import Contents, Gap
from ..source import Source
from ..tables import carried_down, table_blocks
from .office.cell_pictures import cell_pictures
from .office.cells import Cells, Sheet, Workbook
from .office.drawings import add_links, add_shapes
from .office.package import PackagePart, part

__all__ = ["part", "read", "read_uncalculated", "visible_tables"]

_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K[\da-fA-F]{6}|K\d\d[+-]\d{3}|\d+|.)')
_MARGIN_TEXT = {"&&": "&", "&L": " ", "&C": " ", "&R": " ", "&P": "[page]", "&N": "[pages]", "&D": "[date]"}
_MARGIN_TEXT |= {"&T": "[time]", "&F": "[file name]", "&A": "[sheet name]"}
_MOST_NAMED = 20


def read(source: Source) -> Contents:
    return _contents(Workbook(PackagePart.main(source)))


def read_uncalculated(source: Source) -> Contents:
    return _contents(Workbook(PackagePart.main(source), calculate=False))


def _contents(book: Workbook) -> Contents:
    contents = Contents()
    for name, hidden, sheet in book.sheets():
        contents.add(f"Sheet: {name}{' (hidden)' if hidden else ''}", kind="heading")
        if sheet is None:
            contents.gaps.append(Gap(f"the sheet {name}", "it is missing from the file"))
        else:
            _add_sheet(Sheet(book, name, sheet), contents)
    if not contents.pictures and len(contents.blocks) == len(list(book.sheets())):
        contents.blocks.clear()  # the names of empty sheets are no answer
    return contents


def visible_tables(source: Source) -> Iterator[tuple[str, list[tuple[int, list[str]]]]]:
    """Each visible sheet's name and numbered rows."""
    book = Workbook(PackagePart.main(source), values_only=True)
    for name, hidden, sheet in book.sheets():
        if sheet and not hidden:
            yield name, list(_lines(Sheet(book, name, sheet)))


def _add_sheet(sheet: Sheet, contents: Contents) -> None:
    hidden_lines = _take_hidden(sheet)
    contents.blocks += table_blocks(cells for _, cells in _lines(sheet))
    contents.hide(" ".join(sheet.unseen))
    if hidden_lines:
        more = ", ..." if len(hidden_lines) > _MOST_NAMED else ""
        contents.add(f"Hidden in this sheet: {', '.join(hidden_lines[:_MOST_NAMED])}{more}", kind="note")
    pictures = cell_pictures(sheet.book.part) if sheet.rich_values else {}
    for number in sheet.rich_values:
        if number in pictures:
            contents.add_picture(pictures[number])
        else:
            contents.gaps.append(Gap("a cell's picture or linked data", "it is not in the file"))
    add_links(sheet.part, contents, None)
    for comments in sheet.part.all("comments"):
        for comment in comments.root.iter("{*}comment"):
            contents.add(f"Comment on {comment.get('ref')}: {''.join(comment.itertext('{*}t'))}", kind="note")
    for drawing in sheet.part.all("drawing"):
        add_shapes(drawing.root, drawing, contents, None)
    for margin in dict.fromkeys(sheet.margins):
        contents.add(_MARGIN_CODE.sub(lambda code: _MARGIN_TEXT.get(code[0], ""), margin), kind="margin")


def _take_hidden(sheet: Sheet) -> list[str]:
    """Moves the cells of hidden rows and columns to the unseen text, and names those that were filled."""
    for number in sorted(sheet.hidden_rows):
        sheet.unseen += sheet.rows[number].values()
        sheet.rows[number] = {}
    columns = set()
    for cells in sheet.rows.values() if sheet.hidden_columns else ():
        for column in sheet.hidden_columns.intersection(cells):
            columns.add(column)
            sheet.unseen.append(cells.pop(column))
    names = [f"column {get_column_letter(column)}" for column in sorted(columns)]
    return names + [f"row {number}" for number in sorted(sheet.hidden_rows)]


def _lines(sheet: Sheet) -> Iterator[tuple[int, list[str]]]:
    """Rows without the columns that are empty throughout. One empty row stands for many."""
    rows = sheet.rows
    _carry_down(rows, sheet.merges)
    columns = sorted({column for cells in rows.values() for column in cells})
    for number, cells in rows.items():
        if number - 1 not in rows:
            yield number - 1, []
        if cells:
            used = columns[: bisect_right(columns, max(cells))]
            yield number, [cells.get(column, "") for column in used]


def _carry_down(rows: dict[int, Cells], merges: list[str]) -> None:
    numbers = sorted(number for number, cells in rows.items() if cells)
    for merged in merges:
        left, top, _, bottom = range_boundaries(merged)
        if left and top and bottom and (text := carried_down(rows.get(top, {}).get(left, ""))):
            for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                rows[number][left] = text
