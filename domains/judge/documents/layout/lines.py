"""Lines of text, and where they stand on a page."""

from itertools import pairwise
from typing import NamedTuple

Box = tuple[float, float, float, float]  # left, top, right, bottom

_LEAST_NUMBERED_LINES = 15


class Line(NamedTuple):
    """A line of a paragraph, or of one cell."""

    left: float
    top: float
    right: float
    bottom: float
    text: str
    size: float
    bold: bool
    paragraph: int  # as the file or OCR has it

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def is_over(self, other: Line) -> bool:
        """Whether the two share any of the page's width."""
        return self.left < other.right and other.left < self.right


class Cell(NamedTuple):
    """A paragraph, or a table's cell."""

    lines: list[Line]
    ruled: tuple[float, float] | None = None  # the rules on its left and right

    @property
    def left(self) -> float:
        return self.ruled[0] if self.ruled else min(line.left for line in self.lines)

    @property
    def right(self) -> float:
        return self.ruled[1] if self.ruled else max(line.right for line in self.lines)


Row = list[Cell]


class Found(NamedTuple):
    """A table that was found by where its lines stand, whatever the order in which they are stored."""

    indexes: list[int]
    rows: list[Row]


def upright(box: Box, dx: float, dy: float) -> Box:
    """`box`, with the page turned so that text which runs along (dx, dy) runs left to right."""
    left, top, right, bottom = box
    if abs(dx) >= abs(dy):
        return box if dx >= 0 else (-right, -bottom, -left, -top)
    return (top, -right, bottom, -left) if dy > 0 else (-bottom, left, -top, right)


def levels(lines: list[Line]) -> list[list[int]]:
    """The indexes of lines that are level with each other, from the top down."""
    middles = [line.top + line.bottom for line in lines]
    found: list[list[int]] = []
    reach = float("-inf")
    for index in sorted(range(len(lines)), key=middles.__getitem__):
        if middles[index] > reach:
            reach = middles[index] + 0.6 * (lines[index].bottom - lines[index].top)
            found.append([index])
        else:
            found[-1].append(index)
    return found


def without_line_numbers(lines: list[Line]) -> list[Line]:
    """Transcripts and manuscripts number their lines. A table's row numbers have cells beside."""
    numbers = [line for line in lines if len(line.text) < 5 and line.text.isdecimal()]
    if len(numbers) < _LEAST_NUMBERED_LINES:
        return lines
    margin = min(line.right for line in numbers) + 12
    numbers = [line for line in numbers if line.right <= margin]
    counts_up = all(int(b.text) == int(a.text) + 1 for a, b in pairwise(numbers))
    if len(numbers) < _LEAST_NUMBERED_LINES or not counts_up or len(lines) > 2.5 * len(numbers):
        return lines
    dropped = set(numbers)
    return [line for line in lines if line not in dropped]
