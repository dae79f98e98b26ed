"""Lines joined into paragraphs, and paragraphs that stand side by side into rows, in the order of storage."""

import re

from .lines import Cell, Line, Row
from .pieces import MARKER, with_pieces_joined

_STARTS_ITEM = re.compile(MARKER + r"\s").match
_TALLEST_CELL = 15  # lines; anything taller is a column of the page
_TALLEST_STACK = 6
_FULL_LINE = 60  # characters

Paragraph = list[Line]


def stored_rows(lines: list[Line]) -> list[Row]:
    """A paragraph that stands alone is a row of one cell."""
    if not lines:
        return []
    rows = _rows(_with_stacks_joined(_paragraphs(with_pieces_joined(lines))))
    return [sorted(map(Cell, row), key=lambda cell: cell.lines[0].left) for row in _with_wraps_joined(rows)]


def _paragraphs(lines: list[Line]) -> list[Paragraph]:
    paragraphs = [[lines[0]]]
    left, top, right, bottom, text, size, bold, block = lines[0]
    for line in lines[1:]:
        x0, y0, x1, y1, new_text, new_size, new_bold, new_block = line
        height = bottom - top or 1
        if not (y0 > top + height / 2 and x0 < right and x1 > left and abs(new_size - size) < 1):
            # A sentence may run on at the top of the next column.
            goes_on = y1 < top and x0 > right and len(text) > 30 and len(new_text) > 30
            goes_on = goes_on and new_text[0].islower() and text[-1] not in ".!?"
        elif text[-1] not in ".!?:;" and (new_text[0].islower() or _runs_on(text, new_text, right - x1, height)):
            goes_on = y0 - bottom < (2.5 if len(text) > _FULL_LINE else 1.6) * height
            goes_on = goes_on and (new_bold == bold or new_text[0].islower())
        else:
            short_by = (x1 - right) / height
            ended = short_by > 10 or (text[-1] in ".!?:;" and (short_by > 4 or _STARTS_ITEM(new_text)))
            goes_on = new_block == block and new_bold == bold and not ended and new_text[0] != "•"
        if goes_on:
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
        left, top, right, bottom, text, size, bold, block = line
    return paragraphs


def _runs_on(text: str, following: str, longer_by: float, height: float) -> bool:
    """Whether a full line of prose goes on with a name. Widely spaced lines are stored as paragraphs."""
    is_full = len(text) > _FULL_LINE and longer_by > -4 * height and (text[-1].islower() or text[-1] == ",")
    return is_full and text.rpartition(" ")[2].islower() and following[0].isalpha() and not _STARTS_ITEM(following)


def _with_stacks_joined(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A header of several lines starts above the cell before it, and each line may be stored as a paragraph."""
    joined = [paragraphs[0]]
    index = 1
    while index < len(paragraphs):
        before, stack = joined[-1][-1], list(paragraphs[index])
        end = index = index + 1
        if stack[0].left > before.right:
            while end < len(paragraphs) and len(stack) < _TALLEST_STACK and stack[-1].bottom < before.middle:
                below = paragraphs[end][0]
                if not (below.is_over(stack[-1]) and 0 < below.top - stack[-1].top < 1.6 * below.height):
                    break
                stack += paragraphs[end]
                end += 1
        if end > index and abs(stack[-1].bottom - before.bottom) < before.height / 2:
            joined.append(stack)
            index = end
        else:
            joined.append(paragraphs[index - 1])
    return joined


def _rows(paragraphs: list[Paragraph]) -> list[list[Paragraph]]:
    rows = [[paragraphs[0]]]
    for cell, following in zip(paragraphs[1:], [*paragraphs[2:], None], strict=False):
        row = rows[-1]
        if not _stands_beside(cell, row):
            if len(row) > 1 and _ends_cell(cell, row, following):
                row[-1] += cell
            else:
                rows.append([cell])
        elif len(row) == 1 and _ends_with_own_row(row[0], cell[0]):
            rows.append([[row[0].pop()], cell])
        else:
            row.append(cell)
    return rows


def _with_wraps_joined(rows: list[list[Paragraph]]) -> list[list[Paragraph]]:
    """Where a table is printed line by line, the second lines of a row's cells look like a row."""
    joined = rows[:1]
    for row in rows[1:]:
        above = joined[-1]
        owners = [[cell for cell in above if _wraps(cell, rest)] for rest in row] if len(above) > len(row) else [[]]
        if all(len(found) == 1 for found in owners):
            for (cell,), rest in zip(owners, row, strict=True):
                cell += rest
        else:
            joined.append(row)
    return joined


def _wraps(cell: Paragraph, rest: Paragraph) -> bool:
    last, first = cell[-1], rest[0]
    is_under = first.is_over(last) and last.middle < first.top < last.bottom + first.height / 4
    return is_under and first.text[0].islower() and cell[0].text[0].isupper()


def _stands_beside(cell: Paragraph, row: list[Paragraph]) -> bool:
    first, last = cell[0], cell[-1]
    if first.top >= max(each[-1].bottom for each in row) - 2 or last.bottom < min(each[0].top for each in row) + 2:
        return False
    if len(row[-1]) + len(cell) > _TALLEST_CELL:
        return False
    if first.left >= row[-1][-1].right - 2 and first.left > row[0][0].left:
        return first.top < row[-1][-1].bottom - 2 or len(row) > 1
    # Drawn in another order. The next row may reach a little into this one, so a line must be level with it.
    is_level = any(first.top < each[-1].middle and each[0].middle < last.bottom for each in row)
    return is_level and not any(line.is_over(other) for line in cell for each in row for other in each)


def _ends_cell(paragraph: Paragraph, row: list[Paragraph], following: Paragraph | None) -> bool:
    """Whether it is a further paragraph of the row's last cell: another cell of the row reaches down to it."""
    first, above = paragraph[0], row[-1][-1]
    if not (first.is_over(above) and above.middle < first.top < above.bottom + first.height):
        return False
    if len(row[-1]) + len(paragraph) > _TALLEST_CELL or any(first.is_over(each[-1]) for each in row[:-1]):
        return False
    after = following[0] if following else first
    goes_back_up = after.left > first.right and row[-1][0].top - 2 < after.middle < first.top
    return goes_back_up or any(first.middle < each[-1].bottom for each in row[:-1])


def _ends_with_own_row(paragraph: Paragraph, cell: Line) -> bool:
    """Whether the lines above a row's label are a caption rather than the label's beginning."""
    last = paragraph[-1]
    return len(paragraph) > 1 and abs(last.bottom - cell.bottom) < 2 and not last.text[0].islower()
