"""Tables whose cells are marked out by rules."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..tables import carried_down, is_amount
from .lines import Cell, Found, Line, Row, levels
from .pieces import with_pieces_joined
from .scattered import rows_by_spacing

_SLACK = 3.5  # points by which rules may miss each other
_MOST_RULES = 400  # each way; more make a drawing
_TALLEST_CELL = 40  # lines; anything taller is a column of the page

Rule = tuple[float, float, float]
"""Where it lies, and where it starts and ends along its length."""


class Rules(NamedTuple):
    across: Sequence[Rule] = ()
    down: Sequence[Rule] = ()


def ruled_tables(lines: list[Line], rules: Rules) -> Iterator[Found]:
    if not (rules.across and rules.down):
        return
    taken: set[int] = set()
    for grid in _grids(Rules(_joined(rules.across), _joined(rules.down))):
        indexes = [index for index, line in enumerate(lines) if grid.holds(line) and index not in taken]
        if rows := grid.rows([lines[index] for index in indexes]):
            taken.update(indexes)
            yield Found(indexes, rows)


class _Grid:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._xs, self._ys = _edges(rules.down, rules.across), _edges(rules.across, rules.down)

    def holds(self, line: Line) -> bool:
        return self._ys[0] < line.middle < self._ys[-1] and self._xs[0] < (line.left + line.right) / 2 < self._xs[-1]

    def rows(self, lines: list[Line]) -> list[Row]:
        """Nothing if the rules frame something else, such as a page, a form or a chart."""
        if len(self._xs) < 3 or len(self._ys) < 3:
            return []
        bands: dict[int, list[Line]] = defaultdict(list)
        for line in lines:
            bands[bisect_right(self._ys, line.middle) - 1].append(line)
        self._merge_down(bands)
        rows = [row for number in sorted(bands) for row in self._band(bands[number])]
        cells = [cell.lines for row in rows for cell in row]
        side_by_side = sum(any(not a.is_over(b) and a.middle > b.top for a, b in pairwise(cell)) for cell in cells)
        is_table = 2 * sum(len(row) > 1 for row in rows) >= max(len(rows), 3) and side_by_side <= len(cells) / 8
        return rows if is_table and max(map(len, cells)) <= _TALLEST_CELL else []

    def _band(self, lines: list[Line]) -> list[Row]:
        """What lies between two rules is one row, unless only the columns and the header are ruled."""
        row = self._cells(lines)
        lists_figures = any(map(_lists_figures, row))
        is_all_of_it = len(self._ys) == 3 and len(lines) > 2 * len(row)
        if len(row) > 1 and len(row[0].lines) > 1 and (lists_figures or is_all_of_it):
            return [self._cells(each) for each in rows_by_spacing(lines)]
        return [row] if row else []

    def _cells(self, lines: list[Line]) -> Row:
        columns: dict[int, list[Line]] = defaultdict(list)
        for level in levels(lines):
            for line in sorted(lines[index] for index in level):
                columns[self._column(line)].append(line)
        return [Cell(with_pieces_joined(columns[n]), (self._xs[n], self._xs[n + 1])) for n in sorted(columns)]

    def _column(self, line: Line) -> int:
        """Of a cell that spans several, the first."""
        column = bisect_right(self._xs, min(line.left + line.height / 2, (line.left + line.right) / 2)) - 1
        while column > 0 and not _is_ruled(self._rules.down, self._xs[column], line.middle):
            column -= 1
        return max(column, 0)

    def _merge_down(self, bands: dict[int, list[Line]]) -> None:
        """A cell that spans several rows goes to the first, and a label in it to each."""
        spanning: dict[tuple[int, int, int], list[tuple[int, Line]]] = defaultdict(list)
        for number, lines in bands.items():
            for line in lines:
                top, bottom, x = number, number + 1, (line.left + line.right) / 2
                while top > 0 and not _is_ruled(self._rules.across, self._ys[top], x):
                    top -= 1
                while bottom < len(self._ys) - 1 and not _is_ruled(self._rules.across, self._ys[bottom], x):
                    bottom += 1
                if bottom > top + 1:
                    spanning[top, bottom, self._column(line)].append((number, line))
        for (top, bottom, _), found in spanning.items():
            lines = sorted((line for _, line in found), key=lambda line: line.top)
            if all(b.top < a.bottom + 2 and not is_amount(a.text) for a, b in pairwise(lines)):
                for number, line in found:
                    bands[number].remove(line)
                repeats = carried_down(" ".join(line.text for line in lines))
                for number in range(top, bottom if repeats else top + 1):
                    if number == top or bands.get(number):
                        bands[number] += lines


def _lists_figures(cell: Cell) -> bool:
    return sum(is_amount(line.text) for line in cell.lines) > max(1, len(cell.lines) / 2)


def _is_ruled(rules: Sequence[Rule], place: float, along: float) -> bool:
    near = rules[bisect_left(rules, (place - _SLACK,)) : bisect_left(rules, (place + 2 * _SLACK,))]
    return any(start <= along <= end for _, start, end in near)


def _joined(pieces: Sequence[Rule]) -> list[Rule]:
    """Each cell may draw its own borders, and a double rule is one."""
    snapped = []
    last = float("-inf")
    for place, start, end in sorted(pieces):
        last = last if place < last + _SLACK else place
        snapped.append((last, start, end))
    rules: list[Rule] = []
    for place, start, end in sorted(snapped):
        if rules and rules[-1][0] == place and start < rules[-1][2] + _SLACK:
            rules[-1] = (place, rules[-1][1], max(end, rules[-1][2]))
        else:
            rules.append((place, start, end))
    return rules


def _grids(rules: Rules) -> list[_Grid]:
    """The sets of rules that touch each other, from the smallest, since a frame may hold a table."""
    if max(map(len, rules)) > _MOST_RULES:
        return []
    groups: list[tuple[set[Rule], set[Rule]]] = []
    for upright in rules.down:
        x, top, bottom = upright
        level = rules.across[bisect_left(rules.across, (top - _SLACK,)) : bisect_left(rules.across, (bottom + _SLACK,))]
        across = {(y, left, right) for y, left, right in level if left - _SLACK < x < right + _SLACK}
        touched = [group for group in groups if group[0] & across]
        groups = [group for group in groups if not group[0] & across]
        if across:
            groups.append((across.union(*(g[0] for g in touched)), {upright}.union(*(g[1] for g in touched))))
    groups.sort(key=lambda group: max(end - start for _, start, end in group[1]))
    return [_Grid(Rules(sorted(across), sorted(down))) for across, down in groups]


def _edges(rules: Sequence[Rule], crossing: Sequence[Rule]) -> list[float]:
    """Where the rules lie, and where the table ends if it has no outer border."""
    places = sorted({place for place, _, _ in rules})
    start, end = min(rule[1] for rule in crossing), max(rule[2] for rule in crossing)
    return [start] * (start < places[0] - 2 * _SLACK) + places + [end] * (end > places[-1] + 2 * _SLACK)
