"""A workbook's cells, as Excel shows them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from lxml import etree
from openpyxl.formula.translate import Translator
from openpyxl.utils.cell import column_index_from_string, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from ... import limits
from ...source import too_large
from .cell_styles import CellStyle, Font, Run, cell_styles, rich_text, seen_and_unseen
from .number_formats import displayed, displayed_text
from .package import Element, PackagePart, find, is_true, tag

if TYPE_CHECKING:
    from .calculation import Results

Cells = dict[int, str]  # by column, from 1

_REFERENCE = re.compile(r"\b[A-Z]{1,3}\d+\b")
_LAST_COLUMN = 16_384
_USUAL_STYLE = CellStyle()


class Workbook:
    def __init__(self, book: PackagePart, *, values_only: bool = False, calculate: bool = True) -> None:
        """With `values_only`, numbers are not rounded by their format and come without their formulas."""
        self.part, self.values_only = book, values_only
        strings = book.first("sharedStrings")
        self.strings = [rich_text(item) for item in _stream(strings, "si")] if strings else []
        self.styles = cell_styles(book.first("styles"))
        if values_only:
            self.styles = [CellStyle(font=Font(struck=style.font.struck)) for style in self.styles]
        self.from_1904 = is_true(find(book.root, "workbookPr"), "date1904")
        # Scripts store 0 for a formula, and ask Excel to work it out on opening.
        self.is_stale = is_true(find(book.root, "calcPr"), "fullCalcOnLoad")
        self.size = 0
        self._calculates = calculate and not self.from_1904  # the engine counts days from 1900

    def sheets(self) -> Iterator[tuple[str, bool, PackagePart | None]]:
        """Each sheet's name, whether it is hidden, and its part."""
        for sheet in self.part.root.iterfind("{*}sheets/{*}sheet"):
            hidden = sheet.get("state", "visible") != "visible"
            yield sheet.get("name", ""), hidden, self.part.linked(sheet)

    @cached_property
    def results(self) -> Results | None:
        from .calculation import Results

        properties = PackagePart(self.part.source, "").first("core-properties")
        saved = properties.root.findtext("{*}modified") if properties else None
        return Results(self.part.source.data, saved or "") if self._calculates else None


@dataclass
class Sheet:
    """What one pass over a sheet finds."""

    book: Workbook
    name: str
    part: PackagePart
    rows: dict[int, Cells] = field(default_factory=dict)  # the filled cells, by row number
    merges: list[str] = field(default_factory=list)
    margins: list[str] = field(default_factory=list)  # print headers and footers, with their codes
    rich_values: list[int] = field(default_factory=list)  # of cells that hold a picture or the like
    hidden_rows: set[int] = field(default_factory=set)  # but not those in a group, which a click unfolds
    hidden_columns: set[int] = field(default_factory=set)
    unseen: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._shared: dict[str | None, tuple[str, str]] = {}  # a formula, and the address it was written for
        self._shapes: dict[int, str] = {}
        self._arrays: list[CellRange] = []
        self._number = 0
        is_filtered = False
        for element in _stream(self.part, "row", "col", "mergeCell", "headerFooter", "filterColumn"):
            name = tag(element)
            if name == "row":
                self._add_row(element)
            elif name == "mergeCell":
                self.merges.append(element.get("ref", "A1"))
            elif name == "headerFooter":
                self.margins += (each.text for each in element if each.text)
            elif name == "filterColumn":
                is_filtered = True
            elif _is_hidden(element):
                last = min(int(element.get("max", 0)), _LAST_COLUMN)
                self.hidden_columns.update(range(int(element.get("min", 1)), last + 1))
        if self.hidden_rows and (is_filtered or any(map(_has_filter, self.part.all("table")))):
            self.hidden_rows.clear()

    def _add_row(self, row: Element) -> None:
        self._number = number = int(row.get("r") or self._number + 1)
        column, cells = 0, {}
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            if len(cell) and (text := self._cell(cell, column)).strip():
                cells[column] = text
                self.book.size += len(text)
        if cells:
            self.rows[number] = cells
            if _is_hidden(row):
                self.hidden_rows.add(number)
        if self.book.size > limits.TEXT_BYTES:
            raise too_large("has text of", limits.TEXT_BYTES)

    def _cell(self, cell: Element, column: int) -> str:
        stored, formula, kind = None, None, cell.get("t")
        index = int(cell.get("s") or 0)
        style = self.book.styles[index] if index < len(self.book.styles) else _USUAL_STYLE
        for child in cell:
            name = str(child.tag)
            if name.endswith("}v"):
                stored = child.text or ("" if kind == "str" else None)
            elif name.endswith("}f"):
                formula = child
            elif name.endswith("}is"):
                return self._styled(rich_text(child), style)
        if kind == "e" and (rich_value := cell.get("vm")):
            self.rich_values.append(int(rich_value))
            return "[picture]"
        if formula is not None:
            return self._formula(formula, stored, kind, style, column)
        if self._arrays and self._is_in_array(column):
            return self._calculated("", style, column) or ""
        return "" if stored is None else self._shown(stored, kind, style)

    def _formula(self, formula: Element, stored: str | None, kind: str | None, style: CellStyle, column: int) -> str:
        text = formula.text or ""
        if text and formula.get("t") == "shared":
            self._shared[formula.get("si")] = (text, self._address(column))
        # A formula filled down a column is shown once.
        shape = _REFERENCE.sub("", text)
        is_new = bool(text) and self._shapes.get(column) != shape and not self.book.values_only
        self._shapes[column] = shape or self._shapes.get(column, "")
        if stored is None or (stored in ("0", "") and self.book.is_stale):
            self._arrays += [CellRange(formula.get("ref", "A1"))] if formula.get("t") == "array" else []
            calculated = self._calculated(text if is_new else "", style, column)
            return f"{self._written(formula, column)} (not calculated)" if calculated is None else calculated
        shown = self._shown(stored, kind, style)
        return f"{shown} (={text})" if is_new else shown

    def _calculated(self, formula: str, style: CellStyle, column: int) -> str | None:
        result = self.book.results and self.book.results.get(self.name, self._number, column)
        if not result:
            return None
        shown = self._shown(result.text, result.kind, style)
        if formula:
            return f"{shown} (={formula}, calculated by switch-tasks)"
        return f"{shown} (calculated)" if shown and not self.book.values_only else shown

    def _written(self, formula: Element, column: int) -> str:
        if formula.text or formula.get("si") not in self._shared:
            return f"={formula.text or ''}"
        text, origin = self._shared[formula.get("si")]
        return str(Translator(f"={text}", origin).translate_formula(self._address(column)))

    def _address(self, column: int) -> str:
        return f"{get_column_letter(column)}{self._number}"

    def _is_in_array(self, column: int) -> bool:
        self._arrays = [cells for cells in self._arrays if cells.max_row >= self._number]
        return any(cells.min_col <= column <= cells.max_col for cells in self._arrays)

    def _shown(self, stored: str, kind: str | None, style: CellStyle) -> str:
        if kind == "s":
            return self._styled(self.book.strings[int(stored)], style)
        if kind == "str":
            return self._styled(stored, style)
        if kind == "b":
            text = "TRUE" if stored in ("1", "true") else "FALSE"
        elif kind in ("e", "d"):
            text = stored.removesuffix("T00:00:00")
        else:
            text = displayed(stored, style.code, from_1904=self.book.from_1904)
        return text if style.font.is_plain else self._styled(text, style._replace(code="General"))

    def _styled(self, text: str | list[Run], style: CellStyle) -> str:
        if not (isinstance(text, str) and style.font.is_plain):
            runs = [Run(text, None)] if isinstance(text, str) else text
            is_white = any((run.font or style.font).white for run in runs)
            text, unseen = seen_and_unseen(runs, style, on_white=is_white and self._is_white)
            self.unseen += [unseen] if unseen else []
        return text if style.code == "General" else displayed_text(text, style.code)

    @cached_property
    def _is_white(self) -> bool:
        """Whether a cell with no fill is white for sure: tables, rules and pictures can colour it too."""
        return not any(True for _ in _stream(self.part, "tablePart", "conditionalFormatting", "picture"))


def _stream(part: PackagePart, *names: str) -> Iterator[Element]:
    """Elements one at a time, each forgotten after use, since a sheet can be very long."""
    with part.open() as file:
        tags = ["{*}" + name for name in names]
        for _, element in etree.iterparse(file, tag=tags, resolve_entities=False):
            yield element
            element.clear()


def _is_hidden(line: Element) -> bool:
    return line.get("hidden") in ("1", "true") and line.get("outlineLevel", "0") == "0"


def _has_filter(table: PackagePart) -> bool:
    return find(table.root, "autoFilter/filterColumn") is not None
