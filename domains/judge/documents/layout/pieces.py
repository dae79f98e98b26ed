"""What only looks like cells: a bullet and its text, `$` and its figure, a loosely justified line."""

import re
from itertools import pairwise

from ..tables import is_amount
from .lines import Line

MARKER = r"(?:[•◦▪■●○‣·*–\-\uf0a7\uf0b7\uf0d8]|\(?(?:[a-zA-Z]|[ivxIVX]+|\d{1,2})[.)]|\d+(?:\.\d+)+\.?)"
_IS_MARKER = re.compile(MARKER).fullmatch
_SIGNS = ("$", "€", "£")


def with_pieces_joined(lines: list[Line]) -> list[Line]:
    levels = [[lines[0]]]
    for last, line in pairwise(lines):
        if line.left >= last.right - 2 and last.top < line.middle < last.bottom:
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
        if len(other) == 1 and abs(other[0].right - right) < 1.5 and other[0].left < level[0].right:
            is_close = all(b.left - a.right < 2.5 * (bottom - top) for a, b in pairwise(level))
            return is_close and not is_amount(level[-1].text)
    return False


def _joined(level: list[Line], *, is_prose: bool) -> list[Line]:
    cells = [level[0]]
    for piece in level[1:]:
        last, text = cells[-1], piece.text
        gap = (piece.left - last.right) / (last.height or 1)
        if last.text.endswith(" $") and is_amount(text):  # set closer to the column before than to its own figure
            cells[-1:] = [_without_sign(last), piece._replace(text="$" + text)]
            continue
        if last.text in _SIGNS or text in (")", "%", ")%"):
            text = last.text + text
        elif (
            is_prose
            or gap < 0.3
            or (gap < 1.1 and len(level) < 4 and last.text[-1] in ".?!:,;" and not text[0].isdigit())
            or (gap < 1 and text[0].islower())
            or (len(cells) == 1 and _IS_MARKER(last.text) and not is_amount(text))
        ):
            text = f"{last.text} {text}"
        else:
            cells.append(piece)
            continue
        cells[-1] = piece._replace(left=piece.left if last.text in _SIGNS else last.left, text=text)
    return cells


def _without_sign(line: Line) -> Line:
    return line._replace(text=line.text[:-2].rstrip(), right=max(line.left, line.right - line.height))
