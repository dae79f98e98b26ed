"""A workbook's cells, as Excel shows them."""

import re
from collections.abc import Iterator

from lxml import etree
from openpyxl.formula.translate import Translator
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import column_index_from_string, get_column_letter

from ... import limits
from ...source import too_large
from .number_formats import displayed
from .package import Element, Part, attribute, find

Cells = dict[int, str]  # by column, from 1

# Excel shows these in the reader's own order of day and month; ISO is never misread.
_LOCAL_DATES = dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd")
_FORMATS = {**BUILTIN_FORMATS, **_LOCAL_DATES, 22: "yyyy-mm-dd h:mm"}
_FORMATS[44] = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
_ESCAPE = re.compile(r"_x(00[0-9A-F]{2})_")
_REFERENCE = re.compile(r"\b[A-Z]{1,3}\d+\b")


class Workbook:
    def __init__(self, book: Part, *, values_only: bool = False) -> None:
        """With `values_only`, numbers are not rounded by their format and come without their formulas."""
        self.part = book
        self._shows_formulas = not values_only
        strings = book.first("sharedStrings")
        self._strings = [_rich_text(item) for item in _stream(strings, "si")] if strings else []
        self._codes = [] if values_only else _format_codes(book.first("styles"))
        self._from_1904 = _is_true(find(book.root, "workbookPr"), "date1904")
        # Scripts store 0 for a formula, and ask Excel to work it out on opening.
        self._is_stale = _is_true(find(book.root, "calcPr"), "fullCalcOnLoad")
        self._shared: dict[str | None, Translator] = {}
        self._shapes: dict[int, str] = {}
        self._size = 0

    def sheets(self) -> Iterator[tuple[str, bool, Part | None]]:
        """Each sheet's name, whether it is hidden, and its part."""
        for sheet in self.part.root.iterfind("{*}sheets/{*}sheet"):
            hidden = sheet.get("state", "visible") != "visible"
            yield sheet.get("name", ""), hidden, self.part.linked(sheet)

    def rows(self, sheet: Part, merges: list[str]) -> dict[int, Cells]:
        """The filled cells by row number. The sheet's merged ranges are added to `merges`."""
        self._shapes.clear()
        rows = {}
        number = 0
        for row in _stream(sheet, "row", "mergeCell"):
            if merged := row.get("ref"):
                merges.append(merged)
                continue
            number, column, cells = int(row.get("r") or number + 1), 0, {}
            for cell in row:
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                if len(cell) and (text := self._cell(cell, column, number)).strip():
                    cells[column] = text
                    self._size += len(text)
            if cells:
                rows[number] = cells
            if self._size > limits.TEXT_BYTES:
                raise too_large("has text of", limits.TEXT_BYTES)
        return rows

    def _cell(self, cell: Element, column: int, row: int) -> str:
        stored, formula, kind = None, None, cell.get("t")
        for child in cell:
            name = str(child.tag)
            if name.endswith("}is"):
                return _rich_text(child)
            if name.endswith("}f"):
                formula = child
            elif name.endswith("}v"):
                stored = child.text or ("" if kind == "str" else None)
        text = "" if stored is None else self._shown(stored, kind, int(cell.get("s") or 0))
        if formula is None:
            return text
        address = f"{get_column_letter(column)}{row}"
        if formula.get("t") == "shared" and formula.text:
            self._shared[formula.get("si")] = Translator(f"={formula.text}", address)
        if stored is None or (stored == "0" and self._is_stale):
            shared = None if formula.text else self._shared.get(formula.get("si"))
            written = shared.translate_formula(address) if shared else f"={formula.text or ''}"
            return f"{written} (not calculated)"
        # A formula filled down a column is shown once.
        shape = _REFERENCE.sub("", formula.text or "")
        if not (self._shows_formulas and formula.text) or self._shapes.get(column) == shape:
            return text
        self._shapes[column] = shape
        return f"{text} (={formula.text})"

    def _shown(self, stored: str, kind: str | None, style: int) -> str:
        if kind == "s":
            return self._strings[int(stored)]
        if kind == "b":
            return "TRUE" if stored in ("1", "true") else "FALSE"
        if kind in ("str", "e", "d"):
            return stored.removesuffix("T00:00:00") if kind == "d" else stored
        code = self._codes[style] if style < len(self._codes) else "General"
        return displayed(stored, code, from_1904=self._from_1904)


def _stream(part: Part, *names: str) -> Iterator[Element]:
    """Elements one at a time, each forgotten after use, since a sheet can be very long."""
    with part.open() as file:
        tags = ["{*}" + name for name in names]
        for _, element in etree.iterparse(file, tag=tags, resolve_entities=False):
            yield element
            element.clear()


def _rich_text(item: Element) -> str:
    pieces = (*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t"))  # not the phonetic guide
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), "".join(t.text or "" for t in pieces))


def _format_codes(styles: Part | None) -> list[str]:
    if styles is None:
        return []
    own = styles.root.iterfind("{*}numFmts/{*}numFmt")
    codes = _FORMATS | {int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in own}
    used = (int(style.get("numFmtId", 0)) for style in styles.root.iterfind("{*}cellXfs/{*}xf"))
    return [codes.get(number) or "General" for number in used]


def _is_true(element: Element | None, name: str) -> bool:
    return attribute(element, name) in ("1", "true")
