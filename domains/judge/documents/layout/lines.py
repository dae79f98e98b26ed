"""The order of a page's lines. The stored order is the author's, except inside some tables."""

from itertools import pairwise

from ..tables import is_amount

Box = tuple[float, float, float, float]  # left, top, right, bottom
Line = tuple[float, float, float, float, str, float, bool, int]
"""Its box, text, font size, boldness and paragraph. A plain tuple, as there are very many."""

_LEAST_NUMBERED_LINES = 15
_PROSE_WORDS = 6


def upright(box: Box, dx: float, dy: float) -> Box:
    """`box`, with the page turned so that text which runs along (dx, dy) runs left to right."""
    left, top, right, bottom = box
    if abs(dx) >= abs(dy):
        return box if dx >= 0 else (-right, -bottom, -left, -top)
    return (top, -right, bottom, -left) if dy > 0 else (-bottom, left, -top, right)


def in_reading_order(lines: list[Line]) -> list[Line]:
    """Drops margin line numbers, and puts tables that are stored by column into rows."""
    lines = _without_line_numbers(lines)
    bands = _bands(lines)
    scattered = [
        number
        for number, band in enumerate(bands)
        if len(band) > 1 and max(band) - min(band) >= len(band) and _is_row(lines, band)
    ]
    moved: dict[int, list[int]] = {}  # a table's lines, at the place of its first
    for run in _runs(scattered):
        table = _table(lines, bands, run)
        moved |= {index: [] for index in table}
        if table:
            moved[min(table)] = table
    if not moved:
        return lines
    return [lines[index] for place in range(len(lines)) for index in moved.get(place, (place,))]


def _bands(lines: list[Line]) -> list[list[int]]:
    """The indexes of lines that are level with each other, from the top down."""
    middles = [line[1] + line[3] for line in lines]
    bands: list[list[int]] = []
    reach = float("-inf")
    for index in sorted(range(len(lines)), key=middles.__getitem__):
        if middles[index] > reach:
            reach = middles[index] + 0.6 * (lines[index][3] - lines[index][1])
            bands.append([index])
        else:
            bands[-1].append(index)
    return bands


def _is_row(lines: list[Line], band: list[int]) -> bool:
    """Whether level lines are cells, and not prose that happens to stand beside something."""
    texts = [lines[index][4] for index in sorted(band)]
    prose = [text.count(" ") >= _PROSE_WORDS - 1 and not text[-1].isdigit() for text in texts]
    if not any(prose):
        return len(band) > 2 or any(map(is_amount, texts))
    # One long label among figures is still a row, unless a shorter label stands before them.
    figures = sum(map(is_amount, texts))
    return sum(prose) == 1 and figures > 0 and (figures == len(band) - 1 or len(band) > 5)


def _runs(numbers: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number - runs[-1][-1] <= 3:
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs


def _table(lines: list[Line], bands: list[list[int]], run: list[int]) -> list[int]:
    """A run of scattered rows, with its header, row by row; nothing if it is stored by row."""
    if len(run) < 2:
        return []
    # Stored by row, with cells that wrap, the second row comes after all of the first.
    interleaved = sum(min(bands[b]) < max(bands[a]) for a, b in pairwise(run))
    if interleaved < 0.75 * (len(run) - 1) or not _has_even_rows(lines, [bands[n] for n in run]):
        return []
    first = run[0] - 1 if run[0] and len(bands[run[0] - 1]) == len(bands[run[0]]) else run[0]
    rows = bands[first : run[-1] + 1]
    return [index for band in rows for index in sorted(band, key=lambda index: lines[index][0])]


def _has_even_rows(lines: list[Line], rows: list[list[int]]) -> bool:
    """Figures on several levels mean several rows; words alone may be one row that wraps."""
    with_figures = sum(any(is_amount(lines[index][4]) for index in row) for row in rows)
    if with_figures > 1:
        return True
    texts = [lines[index][4] for row in rows[1:] for index in row]
    return len(rows) > 2 and sum(text[0].islower() for text in texts) < len(texts) / 5


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """Transcripts and manuscripts number their lines. A table's row numbers have cells beside."""
    numbers = [line for line in lines if len(line[4]) < 5 and line[4].isdecimal()]
    if len(numbers) < _LEAST_NUMBERED_LINES:
        return lines
    margin = min(line[2] for line in numbers) + 12
    numbers = [line for line in numbers if line[2] <= margin]
    counts_up = all(int(b[4]) == int(a[4]) + 1 for a, b in pairwise(numbers))
    if len(numbers) < _LEAST_NUMBERED_LINES or not counts_up or len(lines) > 2.5 * len(numbers):
        return lines
    dropped = set(numbers)
    return [line for line in lines if line not in dropped]
