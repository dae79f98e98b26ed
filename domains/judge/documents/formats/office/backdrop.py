"""What of a slide's text the audience cannot see: it is off the slide, or white on white."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...spans import is_white
from .package import Element, PackagePart, attribute, find, tag

_FILLS = ("{*}solidFill", "{*}gradFill", "{*}blipFill", "{*}pattFill", "{*}grpFill")


class _Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def meets(self, other: _Box) -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom


def unseen(sheets: Sequence[PackagePart], size: Element | None) -> Iterator[Element]:
    """Shapes and runs of the first of `sheets`: a slide, its layout and its master. In doubt, text counts as seen."""
    slide = sheets[0].root
    page = _Box(0, 0, int(attribute(size, "cx") or 0), int(attribute(size, "cy") or 0))
    can_move = slide.find(".//{*}animMotion") is not None or size is None
    for shape in slide.iterfind("{*}cSld/{*}spTree/*"):
        box = _box(shape)
        if box and not box.meets(page) and not can_move:
            yield shape
        elif tag(shape) == "sp":
            runs = [run for run in shape.iter("{*}r") if _is_white_fill(find(run, "rPr"), sheets)]
            if runs and _is_on_white(box or page, sheets):
                yield from (run for run in runs if find(run, "rPr/highlight") is None)


def _box(shape: Element) -> _Box | None:
    frame = shape.find("*/{*}xfrm") if find(shape, "xfrm") is None else find(shape, "xfrm")
    corner, extent = find(frame, "off"), find(frame, "ext")
    if corner is None or extent is None:
        return None
    left, top = (int(float(corner.get(axis, 0))) for axis in "xy")
    return _Box(left, top, left + int(float(extent.get("cx", 0))), top + int(float(extent.get("cy", 0))))


def _is_on_white(box: _Box, sheets: Sequence[PackagePart]) -> bool:
    backgrounds = (each for sheet in sheets if (each := find(sheet.root, "cSld/bg")) is not None)
    if (background := next(backgrounds, None)) is not None:
        plain = background.find("{*}bgRef[@idx='1001']")
        if not (_is_white_fill(find(background, "bgPr"), sheets) or _is_white_colour(plain, sheets)):
            return False
    shapes = (shape for sheet in sheets for shape in sheet.root.iterfind("{*}cSld/{*}spTree/*"))
    return not any(_has_colour(shape) and (_box(shape) or box).meets(box) for shape in shapes)


def _has_colour(shape: Element) -> bool:
    if tag(shape) != "sp":
        return tag(shape) in ("pic", "grpSp", "graphicFrame", "AlternateContent")
    filled = any(True for properties in shape.iterchildren("{*}spPr") for _ in properties.iterchildren(*_FILLS))
    return filled or (find(shape, "style") is not None and find(shape, "spPr/noFill") is None)


def _is_white_fill(properties: Element | None, sheets: Sequence[PackagePart]) -> bool:
    return _is_white_colour(find(properties, "solidFill"), sheets)


def _is_white_colour(holder: Element | None, sheets: Sequence[PackagePart]) -> bool:
    colour = next(iter(holder), None) if holder is not None else None
    if colour is None or len(colour):  # made darker, or the like
        return False
    if tag(colour) == "schemeClr" and sheets:
        maps = (each for sheet in sheets for each in sheet.root.iter("{*}overrideClrMapping", "{*}clrMap"))
        name = attribute(next(maps, None), colour.get("val", "")) or colour.get("val", "")
        theme = sheets[-1].first("theme")
        return theme is not None and _is_white_colour(find(theme.root, f"themeElements/clrScheme/{name}"), ())
    return is_white(colour.get("lastClr") or colour.get("val")) or colour.get("val") == "white"
