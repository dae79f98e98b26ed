"""How a workbook's cells, and the runs of text in them, look."""

import re
from typing import NamedTuple

from openpyxl.styles.numbers import BUILTIN_FORMATS

from ...spans import SMALLEST_POINTS, Level, Span, is_white, joined
from ...symbols import has_signs, in_font
from .package import Element, PackagePart, attribute, find, is_on, tag, value

# Excel shows these in the reader's own order of day and month; ISO is never misread.
_LOCAL_DATES = dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd")
_FORMATS = {**BUILTIN_FORMATS, **_LOCAL_DATES, 22: "yyyy-mm-dd h:mm"}
_FORMATS[44] = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
_ESCAPE = re.compile(r"_x(00[0-9A-F]{2})_")


class Font(NamedTuple):
    name: str | None = None  # only of one that draws signs
    level: Level = "baseline"
    struck: bool = False
    tiny: bool = False
    white: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether a whole cell in this font reads as it is stored."""
        return not (self.struck or self.tiny or self.white or self.name)


class CellStyle(NamedTuple):
    code: str = "General"
    font: Font = Font()
    filled: bool = False


class Run(NamedTuple):
    text: str
    font: Font | None  # None for the cell's own


def cell_styles(part: PackagePart | None) -> list[CellStyle]:
    if part is None:
        return []
    own = part.root.iterfind("{*}numFmts/{*}numFmt")
    codes = _FORMATS | {int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in own}
    fonts = dict(enumerate(map(_font, part.root.iterfind("{*}fonts/{*}font"))))
    fills = dict(enumerate(map(_has_colour, part.root.iterfind("{*}fills/{*}fill"))))
    return [
        CellStyle(
            codes.get(int(style.get("numFmtId", 0))) or "General",
            fonts.get(int(style.get("fontId", 0)), Font()),
            fills.get(int(style.get("fillId", 0)), False),
        )
        for style in part.root.iterfind("{*}cellXfs/{*}xf")
    ]


def rich_text(item: Element) -> str | list[Run]:
    """A string's text, or its runs if they have fonts of their own. The phonetic guide is left out."""
    if len(item) == 1 and tag(item[0]) == "t":
        return _unescaped(item[0].text)
    holders = (item, *item.iterchildren("{*}r"))
    return [Run(_unescaped(each.findtext("{*}t")), _run_font(find(each, "rPr"))) for each in holders]


def seen_and_unseen(runs: list[Run], style: CellStyle, *, on_white: bool) -> tuple[str, str]:
    spans, unseen = [], ""
    for text, own in runs:
        font = own or style.font
        if font.tiny or (font.white and on_white and not style.filled):
            unseen += text
        else:
            spans.append(Span(in_font(text, font.name), font.level, font.struck))
    return joined(spans), unseen


def _unescaped(text: str | None) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if text and "_x" in text else text or ""


def _run_font(properties: Element | None) -> Font | None:
    return None if properties is None else _font(properties)


def _font(font: Element) -> Font:
    name, level = value(font, "name") or value(font, "rFont"), value(font, "vertAlign")
    return Font(
        name=name if has_signs(name) else None,
        level="superscript" if level == "superscript" else "subscript" if level == "subscript" else "baseline",
        struck=is_on(find(font, "strike")),
        tiny=0 < float(value(font, "sz") or 0) < SMALLEST_POINTS,
        white=_is_white(find(font, "color")),
    )


def _has_colour(fill: Element) -> bool:
    pattern = find(fill, "patternFill")
    if pattern is None:
        return len(fill) > 0
    return pattern.get("patternType", "none") != "none" and not _is_white(find(pattern, "fgColor"))


def _is_white(colour: Element | None) -> bool:
    if attribute(colour, "theme") == "0":
        return float(attribute(colour, "tint") or 0) >= 0
    return is_white(attribute(colour, "rgb")) or attribute(colour, "indexed") in ("1", "9")
