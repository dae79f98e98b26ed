"""The lines that a PDF's page shows, and its rules. Few lines have anything drawn on them; those get a closer look."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import pymupdf

from ..layout import Box, Line, Rule, Rules, upright
from ..spans import SMALLEST_POINTS, Level, Span, joined
from ..symbols import private_in_font

Piece = dict[str, Any]  # a line, a span or a letter, as PyMuPDF gives it

_TYPED_CELL = re.compile(r"\S+(?: \S+)*")
_TEXT, _DRAWING = 0, 3
_THICKEST_RULE = 3.5  # points
_LEVEL = 0.99  # the cosine of a line's slope
_PALEST = 0xF0F0F0
_LEAST_ALPHA = 16
_SAME_SHADE = 12  # of 255
_RENDERED_SIDE = 1400  # pixels


class _Stored(NamedTuple):
    line: Piece
    paragraph: int
    order: int  # among all that is drawn


class _Fill(NamedTuple):
    box: Box
    colour: int
    order: int


@dataclass
class _Marks:
    """What is drawn on a line."""

    strikes: list[Rule] = field(default_factory=list)
    cuts: list[float] = field(default_factory=list)  # where upright rules cross it
    covers: list[Box] = field(default_factory=list)  # fills that may hide some of it


class PageText:
    def __init__(self, page: Any) -> None:
        self._page = page
        self._text = page.get_textpage(flags=pymupdf.TEXTFLAGS_TEXT | pymupdf.TEXT_COLLECT_VECTORS)
        blocks = self._text.extractDICT()["blocks"]
        self._stored = _stored_lines(blocks)
        self._across: list[Rule] = []
        self._down: list[Rule] = []
        self._fills: list[_Fill] = []
        for order, block in enumerate(blocks):
            if block["type"] == _DRAWING and block["alpha"] >= _LEAST_ALPHA:
                self._add_drawing(block, order)
        self.hidden: list[str] = []
        self.lines = self._lines()

    @property
    def rules(self) -> Rules:
        """Turned as the lines are."""
        directions = [stored.line["dir"] for stored in self._stored]
        dx, dy = directions[len(directions) // 2] if directions else (1, 0)
        if dx >= 0.7:
            return Rules(self._across, self._down)
        flat = [upright((start, y, end, y), dx, dy) for y, start, end in self._across]
        flat += (upright((x, start, x, end), dx, dy) for x, start, end in self._down)
        across = [(top, left, right) for left, top, right, bottom in flat if top == bottom]
        return Rules(across, [(left, top, bottom) for left, top, right, bottom in flat if left == right])

    def _add_drawing(self, block: Piece, order: int) -> None:
        left, top, right, bottom = box = block["bbox"]
        if bottom - top <= min(_THICKEST_RULE, right - left):
            self._across.append(((top + bottom) / 2, left, right))
        elif right - left <= _THICKEST_RULE:
            self._down.append(((left + right) / 2, top, bottom))
        elif not block["stroked"]:
            self._fills.append(_Fill(box, block["color"], order))
        elif block["isrect"]:
            self._across += ((top + 1, left, right), (bottom - 1, left, right))
            self._down += ((left + 1, top, bottom), (right - 1, top, bottom))

    def _lines(self) -> list[Line]:
        marks = self._marks()
        lines: dict[object, Line] = {}
        for index, (line, paragraph, _) in enumerate(self._stored):
            spans = line["spans"]
            if index in marks or any(map(self._is_faint, spans)):
                parts = self._by_letter(self._lettered[index].line, marks.get(index, _Marks()))
            elif len(spans) == 1 and spans[0]["flags"] & pymupdf.TEXT_FONT_MONOSPACED and line["dir"][0] > _LEVEL:
                parts = _typed_cells(line["bbox"], spans[0]["text"])
            elif len(spans) == 1:
                parts = [(line["bbox"], _shown(spans[0], spans[0]["text"]))]
            else:
                text = joined(Span(_shown(span, span["text"]), level) for span, level in _levels(line))
                parts = [(line["bbox"], text)]
            bold = spans[0]["flags"] & spans[-1]["flags"] & pymupdf.TEXT_FONT_BOLD > 0
            for box, text in parts:
                text = text.strip()
                if text and (len(text) > 1 or text >= " "):  # a tick's font may map to a control code
                    box = upright(box, *line["dir"]) if line["dir"][0] < 0.7 else box
                    # Bold type and shadows are sometimes faked by printing a line twice.
                    lines[text, box[0] // 3, box[1] // 3] = Line(*box, text, spans[0]["size"], bold, paragraph)
        return list(lines.values())

    def _marks(self) -> dict[int, _Marks]:
        """By the index of a line."""
        if not (self._across or self._down or self._fills):
            return {}
        marks: dict[int, _Marks] = defaultdict(_Marks)
        places = sorted(
            (_waist(line["spans"][0]), index, line["bbox"][0], line["bbox"][2])
            for index, (line, _, _) in enumerate(self._stored)
            if line["dir"][0] > _LEVEL
        )

        def within(left: float, top: float, right: float, bottom: float) -> list[int]:
            level = places[bisect_left(places, (top,)) : bisect_left(places, (bottom,))]
            return [index for _, index, start, end in level if start < right - 1 and left + 1 < end]

        for y, left, right in self._across:
            for index in within(left, y - 4, right, y + 4):
                span = self._stored[index].line["spans"][0]
                if abs(y - _waist(span)) < 0.2 * span["size"]:
                    marks[index].strikes.append((y, left, right))
        for x, top, bottom in self._down:
            for index in within(x - 1, top, x + 1, bottom) if bottom - top > 6 else ():
                marks[index].cuts.append(x)
        for box, colour, order in self._fills:
            for index in within(*box):
                stored = self._stored[index]
                if order > stored.order or any(span["color"] == colour for span in stored.line["spans"]):
                    marks[index].covers.append(box)
        return marks

    def _by_letter(self, line: Piece, marks: _Marks) -> list[tuple[Box, str]]:
        """The line's part in each cell, less its hidden words, and with those that are struck out marked."""
        strikes = [(left, right) for _, left, right in marks.strikes if self._is_strike(left, right, line)]
        cells: dict[int, list[tuple[Box, Span]]] = defaultdict(list)
        for span, level in _levels(line):
            for word in _words(span["chars"]):
                middle = (word[0]["bbox"][0] + word[-1]["bbox"][2]) / 2
                text = "".join(letter["c"] for letter in word)
                is_suspect = self._is_faint(span) or any(box[0] < middle < box[2] for box in marks.covers)
                if is_suspect and text.strip() and not self._shows(span, word):
                    self.hidden.append(text)
                    continue
                cell = cells[sum(cut < middle for cut in marks.cuts)]
                for letter in word:
                    struck = any(left < _middle(letter) < right for left, right in strikes)
                    cell.append((letter["bbox"], Span(_shown(span, letter["c"]), level, struck)))
        parts = []
        for cell in cells.values():
            if inked := [box for box, span in cell if span.text.strip()]:
                left, right = min(box[0] for box in inked), max(box[2] for box in inked)
                parts.append(((left, line["bbox"][1], right, line["bbox"][3]), joined(span for _, span in cell)))
        return parts

    def _is_strike(self, left: float, right: float, line: Piece) -> bool:
        """Not a raised sign's underline, nor a chart's grid or a rule behind a title, which run on past the words."""
        letters = (letter for span, level in _levels(line) if level == "baseline" for letter in span["chars"])
        if not any(left < _middle(letter) < right for letter in letters):
            return False
        waist, size = _waist(line["spans"][0]), line["spans"][0]["size"]
        row = [each["bbox"] for each, _, _ in self._stored if abs(_waist(each["spans"][0]) - waist) < size / 2]
        return all(any(box[0] - size < end < box[2] + size for box in row) for end in (left, right))

    def _is_faint(self, span: Piece) -> bool:
        if span["alpha"] < _LEAST_ALPHA:
            return not self._is_scan
        is_faint = span["color"] & _PALEST == _PALEST or span["size"] < SMALLEST_POINTS
        return is_faint and not span.get("text", "").isspace()

    def _shows(self, span: Piece, word: list[Piece]) -> bool:
        """Whether the rendered page has any ink where the word is."""
        if span["size"] < SMALLEST_POINTS and span["bbox"][3] - span["bbox"][1] < 2 * SMALLEST_POINTS:
            return False
        box = pymupdf.Rect(word[0]["bbox"]) | word[-1]["bbox"]
        if span["alpha"] < _LEAST_ALPHA:  # as is the text that OCR puts over a picture
            return self._is_drawn_otherwise(box)
        if word[0]["origin"][1] == word[-1]["origin"][1]:  # without the lines above and below
            box.y0, box.y1 = word[0]["origin"][1] - 0.6 * span["size"], word[0]["origin"][1] - 0.05 * span["size"]
        is_word = any(letter["c"].isalnum() for letter in word)
        inset = span["size"] * (0.1 if is_word else -1)  # a full stop may miss that strip: it goes by its neighbours
        return self._has_ink(pymupdf.Rect(box.x0 + inset, box.y0, box.x1 - inset, box.y1))

    def _is_drawn_otherwise(self, box: Any) -> bool:
        behind = [*self._pictures, *(fill.box for fill in self._fills if fill.box[3] - fill.box[1] < 2 * box.height)]
        return any(box.intersects(each) for each in behind) and self._has_ink(box)

    def _has_ink(self, box: Any) -> bool:
        image, matrix = self._rendered
        area = (box * matrix).round() & (0, 0, *image.size)
        return bool(area.is_empty) or any(
            high - low > _SAME_SHADE for low, high in image.crop(tuple(area)).getextrema()
        )

    @cached_property
    def _lettered(self) -> list[_Stored]:
        return _stored_lines(self._text.extractRAWDICT()["blocks"])

    @cached_property
    def _pictures(self) -> list[Box]:
        return [image["bbox"] for image in self._page.get_image_info()]

    @cached_property
    def _is_scan(self) -> bool:
        """Then its text layer is invisible as a matter of course."""
        return any(abs(pymupdf.Rect(box)) > abs(self._page.rect) * 0.6 for box in self._pictures)

    @cached_property
    def _rendered(self) -> tuple[Any, Any]:
        scale = _RENDERED_SIDE / max(self._page.rect.width, self._page.rect.height)
        matrix = pymupdf.Matrix(scale, scale)
        return self._page.get_pixmap(matrix=matrix).pil_image(), self._page.rotation_matrix * matrix


def _stored_lines(blocks: list[Piece]) -> list[_Stored]:
    """Whatever is drawn between two words ends PyMuPDF's line and paragraph there. Here they go on."""
    lines: list[_Stored] = []
    for order, block in enumerate(blocks):
        if block["type"] != _TEXT:
            continue
        paragraph, own = order, block["lines"]
        if lines and own and blocks[order - 1]["type"] != _TEXT:
            last, first = lines[-1].line, own[0]
            size = first["spans"][0]["size"]
            drop = first["spans"][0]["origin"][1] - last["spans"][-1]["origin"][1]
            paragraph = lines[-1].paragraph if -size < drop <= 1.5 * size else order
            if abs(drop) < 0.6 * size and -0.2 * size < first["bbox"][0] - last["bbox"][2] < 0.15 * size:
                last["spans"] += first["spans"]
                last["bbox"] = (*last["bbox"][:2], *first["bbox"][2:])
                own = own[1:]
        lines += [_Stored(line, paragraph, order) for line in own]
    return lines


def _typed_cells(box: Box, text: str) -> list[tuple[Box, str]]:
    """In a typewriter's font, a table's columns are made with spaces."""
    if "   " not in text.strip():
        return [(box, text)]
    left, top, right, bottom = box
    width = (right - left) / len(text)
    cells = _TYPED_CELL.finditer(text)
    return [((left + width * cell.start(), top, left + width * cell.end(), bottom), cell[0]) for cell in cells]


def _middle(piece: Piece) -> float:
    return float(piece["bbox"][0] + piece["bbox"][2]) / 2


def _waist(span: Piece) -> float:
    """The height at which a line through its words is drawn."""
    return float(span["origin"][1] - 0.3 * span["size"])


def _levels(line: Piece) -> Iterator[tuple[Piece, Level]]:
    """Each span, and whether it is smaller than the one before it and raised or lowered."""
    base = line["spans"][0]
    dx, dy = line["dir"]
    for span in line["spans"]:
        rise = (span["origin"][0] - base["origin"][0]) * dy - (span["origin"][1] - base["origin"][1]) * dx
        least_rise = (0.08 if span["size"] < 0.9 * base["size"] else 0.25) * base["size"]
        if span["size"] > 1.05 * base["size"] or abs(rise) < least_rise:
            base = span
            yield span, "baseline"
        else:
            yield span, "superscript" if rise > 0 else "subscript"


def _shown(span: Piece, text: str) -> str:
    return text if text.isascii() else private_in_font(text, span["font"])


def _words(letters: list[Piece]) -> Iterator[list[Piece]]:
    """And the runs of spaces between them."""
    return (list(word) for _, word in groupby(letters, lambda letter: letter["c"].isspace()))
