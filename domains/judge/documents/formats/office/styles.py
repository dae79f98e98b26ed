"""Word's styles, and how they make a run of text look."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ...spans import SMALLEST_POINTS, Level, is_white
from .package import OFF, Element, PackagePart, attribute, by_id, find, is_true, tag, value

Settings = dict[str, str]

_TOGGLES = ("vanish", "strike", "dstrike")
_VALUES = dict.fromkeys(("rStyle", "color", "sz", "vertAlign", "highlight"), "val") | {"shd": "fill", "rFonts": "ascii"}
_LEVELS: dict[str | None, Level] = {"superscript": "superscript", "subscript": "subscript"}


class Look(NamedTuple):
    hidden: bool
    unseen: bool  # too small, or the colour of what is behind it
    struck: bool
    level: Level
    font: str | None


class Styles:
    def __init__(self, document: PackagePart) -> None:
        part = document.first("styles")
        self._document = document
        self._styles = by_id(part, "style", "styleId")
        self._defaults = _settings(find(part.root, "docDefaults/rPrDefault")) if part else {}
        defaults = {attribute(style, "type"): id for id, style in self._styles.items() if is_true(style, "default")}
        self._ordinary = defaults.get("paragraph")
        self._combined: dict[tuple[str | None, str | None], Settings] = {}
        self._last: tuple[Element | None, str | None] = (None, None)  # a paragraph and its style

    def named(self, id: str | None) -> Element | None:
        return self._styles.get(id)

    def inherited(self, paragraph: Element, path: str) -> str | None:
        """A property of the paragraph itself, or else of its style, or of the styles that this builds on."""
        holders = (paragraph, *self._lineage(self._style_of(paragraph)))
        return next(filter(None, (value(each, path) for each in holders)), None)

    def is_heading(self, paragraph: Element) -> bool:
        name = self.inherited(paragraph, "name") or self._style_of(paragraph) or ""
        level = self.inherited(paragraph, "pPr/outlineLvl")
        return name.lower().startswith(("heading", "title")) or level not in (None, "9")

    def look(self, run: Element, paragraph: Element) -> Look:
        own = _settings(run)
        styles = (self._style_of(paragraph), own.get("rStyle"))
        if styles not in self._combined:
            self._combined[styles] = self._combine(*styles)
        settings = self._combined[styles] | own
        size = settings.get("sz", "")
        is_tiny = size.isdecimal() and int(size) < 2 * SMALLEST_POINTS
        return Look(
            hidden=settings.get("vanish") == "on",
            unseen=is_tiny or self._blends_in(settings, paragraph),
            struck="on" in (settings.get("strike"), settings.get("dstrike")),
            level=_LEVELS.get(settings.get("vertAlign"), "baseline"),
            font=settings.get("rFonts"),
        )

    def _style_of(self, paragraph: Element) -> str | None:
        if self._last[0] is not paragraph:
            self._last = (paragraph, value(paragraph, "pPr/pStyle") or self._ordinary)
        return self._last[1]

    def _lineage(self, id: str | None) -> Iterator[Element]:
        for _ in range(20):  # a damaged file's styles may form a ring
            if (style := self._styles.get(id)) is None:
                return
            yield style
            id = value(style, "basedOn")

    def _combine(self, paragraph_style: str | None, run_style: str | None) -> Settings:
        outer, inner = (
            {name: setting for style in reversed(list(self._lineage(id))) for name, setting in _settings(style).items()}
            for id in (paragraph_style, run_style)
        )
        # Between these two kinds of style, a switch that is on twice is off.
        toggled = {n: "on" if (outer.get(n) == "on") != (inner[n] == "on") else "off" for n in _TOGGLES if n in inner}
        return self._defaults | outer | inner | toggled

    def _blends_in(self, settings: Settings, paragraph: Element) -> bool:
        colour = settings.get("color", "auto").upper()
        if colour == "AUTO" or settings.get("highlight", "none") != "none":
            return False
        if (behind := settings.get("shd", "auto").upper()) != "AUTO":
            return colour == behind
        return is_white(colour) and not self._has_backdrop and not self._is_shaded(paragraph)

    def _is_shaded(self, paragraph: Element) -> bool:
        """Whether anything that holds the paragraph may give it a colour."""
        holders = list(self._lineage(self._style_of(paragraph)))
        for each in (paragraph, *paragraph.iterancestors()):
            if tag(each) == "txbxContent":
                return True
            holders += each.iterchildren("{*}pPr", "{*}tcPr", "{*}tblPrEx", "{*}tblPr")
            holders += self._lineage(value(each, "tblPr/tblStyle")) if tag(each) == "tbl" else ()
        shadings = (shading for holder in holders for shading in holder.iter("{*}shd"))
        return any(map(_has_colour, shadings))

    @cached_property
    def _has_backdrop(self) -> bool:
        """Whether the page has a colour, or a picture or shape may lie behind the text."""
        parts = [part.root for part in (self._document, *self._document.all("header"))]
        anchors = (anchor for part in parts for anchor in part.iter("{*}anchor"))
        shapes = (shape for part in parts for shape in part.iter("{*}shape", "{*}rect"))
        return (
            find(self._document.root, "background") is not None
            or any(is_true(anchor, "behindDoc") for anchor in anchors)
            or any("z-index:-" in shape.get("style", "") for shape in shapes)
        )


def _has_colour(shading: Element) -> bool:
    fill = attribute(shading, "fill") or "auto"
    return attribute(shading) not in ("clear", "nil", None) or not (fill == "auto" or is_white(fill))


def _settings(holder: Element | None) -> Settings:
    settings = {}
    properties = find(holder, "rPr")
    for child in properties if properties is not None else ():
        name = tag(child)
        if name in _TOGGLES:
            settings[name] = "off" if attribute(child) in OFF else "on"
        elif name in _VALUES and (setting := attribute(child, _VALUES[name])):
            settings[name] = setting
    return settings
