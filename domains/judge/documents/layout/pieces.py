"""What only looks like cells: a bullet and its text, `$` and its figure, a loosely justified line."""

import re
from itertools import pairwise

from ..tables import is_amount
from .lines import Line

MARKER = r"(?:[•◦▪■●○‣·*–\-\uf0a7\uf0b7\uf0d8]|\(?(?:[a-zA-Z]|[ivxIVX]+|\d{1,2})[.)]|\d+(?:\.\d+)+\.?)"
_IS_MARKER = re.compile(MARKER).fullmatch


def with_pieces_joined(lines: list[Line]) -> list[Line]:
    levels = [[lines[0]]]
    for last, line in pairwise(lines):
        if line[0] >= last[2] - 2 and last[1] < (line[1] + line[3]) / 2 < last[3]:
            levels[-1].append(line)
        else:
            levels.append([line])
    for index, level in enumerate(levels):
        if len(level) > 1:
            neighbours = levels[max(index - 1, 0) : index + 2]
            levels[index] = _joined(level, is_prose=_is_justified(level, neighbours))
    return [line for level in levels for line in level]


def _is_justified(level: list[Line], neighbours: list[list[Line]]) -> bool:
    """Whether an unbroken line, above or below, ends at the same margin."""
    _, top, right, bottom = level[-1][:4]
    for other in neighbours:
        if len(other) == 1 and abs(other[0][2] - right) < 1.5 and other[0][0] < level[0][2]:
            is_close = all(b[0] - a[2] < 2.5 * (bottom - top) for a, b in pairwise(level))
            return is_close and not is_amount(level[-1][4])
    return False


def _joined(level: list[Line], *, is_prose: bool) -> list[Line]:
    cells = [level[0]]
    for piece in level[1:]:
        last, text = cells[-1], piece[4]
        gap = (piece[0] - last[2]) / (last[3] - last[1])
        if last[4].endswith(" $") and is_amount(text):  # set closer to the column before than to its own figure
            cells[-1:] = [(*last[:4], last[4][:-2].rstrip(), *last[5:]), (*piece[:4], "$" + text, *piece[5:])]
            continue
        if last[4] in "$€£" or text in (")", "%", ")%"):
            text = last[4] + text
        elif (
            is_prose
            or gap < 0.3
            or (gap < 1.1 and len(level) < 4 and last[4][-1] in ".?!:,;" and not text[0].isdigit())
            or (gap < 1 and text[0].islower())
            or (len(cells) == 1 and _IS_MARKER(last[4]) and not is_amount(text))
        ):
            text = f"{last[4]} {text}"
        else:
            cells.append(piece)
            continue
        cells[-1] = (last[0], piece[1], piece[2], piece[3], text, *piece[5:])
    return cells
