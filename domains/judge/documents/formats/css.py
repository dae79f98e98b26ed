"""How a page's own style sheets and `style` attributes make its text look, on a desktop screen."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import cssselect2  # type: ignore[import-untyped]
import tinycss2  # type: ignore[import-untyped]
from lxml.etree import _Element as Element
from tinycss2.color3 import parse_color  # type: ignore[import-untyped]

from ..spans import SMALLEST_POINTS, Level

Style = dict[str, str]

_SCREEN_WIDTH = 1280
_FAR = 999  # pixels off the page
_SAME_AS = {"background-color": "background", "text-decoration-line": "text-decoration", "max-height": "height"}
_SAME_AS |= {"animation-name": "animation", "overflow-y": "overflow", "max-width": "width"}
_RELEVANT = {
    *("display", "visibility", "content-visibility", "opacity", "animation", "font-size", "font-family", "color"),
    *("background", "background-image", "text-decoration", "vertical-align", "position", "left", "top", "text-indent"),
    *("height", "width", "overflow", "clip", "clip-path", "transform", "text-shadow", "-webkit-text-stroke"),
    "transition",
}
_LENGTH = re.compile(r"(-?[\d.]+)(px|pt|r?em|%|v[wh])?")
_PIXELS = {None: 1, "px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "%": 0.16, "vw": 12.8, "vh": 8}
_LEVELS: dict[str, Level] = {"sup": "superscript", "super": "superscript", "sub": "subscript"}


class Look(NamedTuple):
    """What an element passes on to those inside it. A colour is None where it is not known."""

    invisible: bool = False
    tiny: bool = False
    struck: bool = False
    level: Level = "baseline"
    font: str | None = None
    colour: Any = parse_color("black")
    background: Any = parse_color("white")

    @property
    def is_seen(self) -> bool:
        blends_in = self.colour and self.background and (self.colour == self.background or self.colour.alpha == 0)
        return not (self.invisible or self.tiny or blends_in)

    def inside(self, name: str, style: Style) -> Look:
        look = self
        if name in ("s", "del", "strike") or "line-through" in style.get("text-decoration", ""):
            look = look._replace(struck=True)
        if level := _LEVELS.get(style.get("vertical-align", name)):
            look = look._replace(level=level)
        if not style:
            return look
        if style.get("visibility", "inherit") != "inherit":
            look = look._replace(invisible=style["visibility"] in ("hidden", "collapse"))
        if style.get("font-size", "inherit") != "inherit":
            look = look._replace(tiny=_is_between(style["font-size"], -1, SMALLEST_POINTS * _PIXELS["pt"]))
        if style.get("color", "inherit") != "inherit":
            look = look._replace(colour=_colour(style["color"]))
        if style.get("background", "none") not in ("none", "transparent", "inherit"):
            look = look._replace(background=_colour(style["background"]))
        elif style.get("position", "static") != "static":  # anything may lie under it
            look = look._replace(background=None)
        if style.keys() & {"background-image", "text-shadow", "-webkit-text-stroke"}:
            look = look._replace(background=None)
        return look._replace(font=style.get("font-family", look.font or "").strip("'\""))


def is_removed(style: Style) -> bool:
    """Whether nothing of an element shows, whatever is inside it."""
    if not style:
        return False
    is_placed = style.get("position", "static") != "static"
    offsets = ("text-indent", "left", "top") if is_placed else ("text-indent",)
    is_flat = any(_is_between(style.get(side, ""), -1, 1.1) for side in ("height", "width"))
    is_faded = _is_between(style.get("opacity", ""), -1, 0.05) or style.get("transform") == "scale(0)"
    return (
        style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
        or (is_faded and not style.keys() & {"animation", "transition"})  # then it fades in
        or (is_flat and style.get("overflow") in ("hidden", "clip"))
        or any(_is_between(style.get(offset, ""), float("-inf"), -_FAR + 1) for offset in offsets)
        or re.fullmatch(r"rect\(([01](px)?[ ,]*){4}\)", style.get("clip", "")) is not None
        or style.get("clip-path") in ("inset(50%)", "inset(100%)")
    )


def styles(root: Element) -> dict[Element, Style]:
    """The properties that bear on what is read, for each element that has any."""
    matcher = cssselect2.Matcher()
    sheets = (sheet.text or "" for sheet in root.iter("style") if _is_for_screen(sheet.get("media", "")))
    rules = [rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet, True, True))]
    for selector, declarations in rules:
        matcher.add_selector(selector, declarations)
    matched: dict[Element, list[Any]] = {}
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if rules else ():
        matched[wrapper.etree_element] = [each for *_, found in matcher.match(wrapper) for each in found]
    found = {}
    for element in root.iter():
        own = element.get("style")
        declarations = [*matched.get(element, ()), *(_declarations(own) if own else ())]
        style = {each.name: each.value for each in sorted(declarations, key=lambda each: each.important)}
        if style := _from_attributes(element) | style:
            found[element] = style
    return found


class _Declaration(NamedTuple):
    name: str
    value: str
    important: bool


def _from_attributes(element: Element) -> Style:
    names = {"bgcolor": "background", "background": "background-image", "color": "color", "face": "font-family"}
    style = {names[name]: value for name, value in element.items() if name in names}
    return style | {"display": "none"} if "hidden" in element.attrib else style


def _rules(nodes: list[Any]) -> Iterator[tuple[Any, list[_Declaration]]]:
    for node in nodes:
        if node.type == "qualified-rule" and (declarations := _declarations(node.content)):
            with suppress(cssselect2.SelectorError):  # a browser skips it too
                selectors = cssselect2.compile_selector_list(node.prelude)
                yield from ((each, declarations) for each in selectors if each.pseudo_element is None)
        elif node.type == "at-rule" and node.content:
            applies = node.lower_at_keyword == "media" and _is_for_screen(tinycss2.serialize(node.prelude))
            if applies or node.lower_at_keyword == "layer":
                yield from _rules(tinycss2.parse_rule_list(node.content, True, True))


def _declarations(content: Any) -> list[_Declaration]:
    nodes = (node for node in tinycss2.parse_blocks_contents(content, True, True) if node.type == "declaration")
    named = ((_SAME_AS.get(node.lower_name, node.lower_name), node) for node in nodes)
    return [
        _Declaration(name, tinycss2.serialize(node.value).strip().lower(), node.important)
        for name, node in named
        if name in _RELEVANT
    ]


def _is_for_screen(queries: str) -> bool:
    def holds(condition: str) -> bool:
        if width := re.fullmatch(r"\((min|max)-width:(.*)\)", condition.replace(" ", "")):
            return _is_between(width[2], -1, _SCREEN_WIDTH) == (width[1] == "min")
        return condition.strip().removeprefix("only ") in ("", "all", "screen", "not print")

    return any(all(map(holds, query.split(" and "))) for query in queries.lower().split(","))


def _is_between(length: str, low: float, high: float) -> bool:
    """In pixels."""
    found = _LENGTH.fullmatch(length)
    with suppress(ValueError):
        return found is not None and low < float(found[1]) * _PIXELS[found[2]] < high
    return False


def _colour(value: str) -> Any:
    colour = parse_color(value)
    return colour if isinstance(colour, tuple) else None
