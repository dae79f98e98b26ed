"""Tables without rules whose cells are not stored row by row."""

from collections.abc import Iterator
from itertools import pairwise

from ..tables import is_amount
from .lines import Cell, Found, Line, Row, levels
from .pieces import with_pieces_joined

_PROSE_WORDS = 6
_WIDEST_CELL = 0.6  # of its table


def scattered_tables(lines: list[Line]) -> Iterator[Found]:
    bands = levels(lines)
    free = 0  # the first band that is in no table yet
    level = [number for number, band in enumerate(bands) if len(band) > 1]
    astray = {number for pair in pairwise(level) if min(bands[pair[1]]) < max(bands[pair[0]]) for number in pair}
    for run in _runs([number for number in sorted(astray) if _is_row(lines, bands[number])]):
        rows = [bands[number] for number in run if number >= free]
        # Stored by row, with cells that wrap, the second row comes after all of the first.
        interleaved = sum(min(below) < max(above) for above, below in pairwise(rows))
        if len(rows) > 1 and interleaved >= 0.75 * (len(rows) - 1) and _has_even_rows(lines, rows):
            first, free = _extent(lines, bands, max(run[0], free), run[-1] + 1, free)
            indexes = [index for band in bands[first:free] for index in band]
            yield Found(indexes, [_cells(row) for row in rows_by_spacing([lines[index] for index in indexes])])


def rows_by_spacing(lines: list[Line]) -> list[list[Line]]:
    """A table's lines by row. Those of a cell that wraps stand closer together than rows do."""
    bands = [with_pieces_joined(sorted(lines[index] for index in band)) for band in levels(lines)]
    steps = [below[0].middle - above[0].middle for above, below in pairwise(bands)]
    between_rows = sorted(steps)[-2 if len(steps) > 4 else -1] if steps else 0  # the header may stand further off
    rows = [list(bands[0])]
    for band, step in zip(bands[1:], steps, strict=True):
        if _wraps(rows[-1], band, is_close=step < min(0.85 * between_rows, 1.3 * band[0].height)):
            rows[-1] += band
        else:
            rows.append(list(band))
    return rows


def _wraps(row: list[Line], band: list[Line], *, is_close: bool) -> bool:
    over_figures = [above for line in band if is_amount(line.text) for above in row if line.is_over(above)]
    if len(over_figures) > 1 or any(is_amount(above.text) for above in over_figures):
        return False
    is_lower_case = all(line.text[0].islower() for line in band)
    return is_close or (is_lower_case and any(line.text[0].isupper() for line in row) and len(band) < len(row))


def _cells(row: list[Line]) -> Row:
    cells: list[list[Line]] = []
    for line in sorted(row):
        if cells and any(line.is_over(other) for other in cells[-1]):
            cells[-1].append(line)
        else:
            cells.append([line])
    return [Cell(sorted(cell, key=lambda line: line.top)) for cell in cells]


def _extent(lines: list[Line], bands: list[list[int]], first: int, end: int, free: int) -> tuple[int, int]:
    """Grown by the bands around that are stored among the table's lines, and by a header that is stored apart."""
    inside = [index for band in bands[first:end] for index in band]
    low, high = min(inside), max(inside)
    widest = _WIDEST_CELL * (max(lines[i].right for i in inside) - min(lines[i].left for i in inside))

    def belongs(band: list[int], neighbour: list[int]) -> bool:
        line = lines[band[0]]
        is_near = abs(line.middle - lines[neighbour[0]].middle) < 2.5 * line.height
        is_prose = all(_is_prose(lines[i].text) for i in band) and len(band) > 1
        is_narrow = all(lines[i].right - lines[i].left < widest for i in band)
        return is_near and is_narrow and not is_prose and (len(band) > 1 or low - 1 <= band[0] <= high + 1)

    while first > free and belongs(bands[first - 1], bands[first]):
        first -= 1
        low, high = min(low, *bands[first]), max(high, *bands[first])
    while end < len(bands) and belongs(bands[end], bands[end - 1]):
        low, high = min(low, *bands[end]), max(high, *bands[end])
        end += 1
    return first, end


def _is_prose(text: str) -> bool:
    return text.count(" ") >= _PROSE_WORDS - 1 and not text[-1].isdigit()


def _is_row(lines: list[Line], band: list[int]) -> bool:
    """Whether level lines are cells, and not prose that happens to stand beside something."""
    texts = [lines[index].text for index in band]
    prose = sum(map(_is_prose, texts))
    if not prose:
        are_names = all(text[0].isalnum() and not text[0].islower() and text.count(" ") < 3 for text in texts)
        return len(band) > 2 or are_names or any(map(is_amount, texts))
    # One long label among figures is still a row, unless a shorter label stands before them.
    figures = sum(map(is_amount, texts))
    return prose == 1 and figures > 0 and (figures == len(band) - 1 or len(band) > 5)


def _runs(numbers: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number - runs[-1][-1] <= 3:
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs


def _has_even_rows(lines: list[Line], rows: list[list[int]]) -> bool:
    """Figures on several levels mean several rows; words alone may be one row that wraps."""
    with_figures = sum(any(is_amount(lines[index].text) for index in row) for row in rows)
    if with_figures > 1:
        return True
    texts = [lines[index].text for row in rows[1:] for index in row]
    return len(rows) > 2 and sum(text[0].islower() for text in texts) < len(texts) / 5
