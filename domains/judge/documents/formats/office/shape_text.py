"""The words in a shape or a table cell (DrawingML)."""

import re
from collections.abc import Iterator

from ...contents import Contents
from ...numerals import numeral
from ...spans import SMALLEST_POINTS, Level, Span, joined
from ...symbols import in_font, private_in_font
from .equations import equation
from .package import Element, attribute, find, shown_children, tag

_SCHEME = re.compile(r"(alpha|roman)?(Lc|Uc)?.*?(ParenBoth|ParenR|Plain)?")
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}", None: "{}."}


def paragraphs(body: Element, contents: Contents) -> Iterator[str]:
    """Each with its number, if it has one. Text that cannot be seen goes to the hidden text of `contents`."""
    counts: dict[int, int] = {}
    for paragraph in body.iter("{*}p"):
        depth = int(attribute(find(paragraph, "pPr"), "lvl") or 0)
        holders = (find(paragraph, "pPr"), find(paragraph.getparent(), f"lstStyle/lvl{depth + 1}pPr"))
        defaults = [each for holder in holders if (each := find(holder, "defRPr")) is not None]
        text = joined(_span(child, defaults, contents) for child in shown_children(paragraph))
        yield _label(find(paragraph, "pPr/buAutoNum"), depth, counts) + text if text.strip() else ""


def _span(run: Element, defaults: list[Element], contents: Contents) -> Span:
    name = tag(run)
    if name not in ("r", "fld"):
        return Span(" " if name == "br" else equation(run) if name == "m" else "")
    text = run.findtext("{*}t") or ""
    holders = [*run.iterchildren("{*}rPr"), *defaults]

    def setting(key: str, default: str) -> str:
        return next(filter(None, (holder.get(key) for holder in holders)), default)

    own = find(run, "rPr")
    if float(setting("sz", "inf")) < 100 * SMALLEST_POINTS or _is_transparent(own):
        contents.hide(text)
        return Span(" ")
    raised = float(setting("baseline", "0").removesuffix("%"))
    level: Level = "superscript" if raised > 0 else "subscript" if raised < 0 else "baseline"
    text = private_in_font(text, attribute(find(own, "sym"), "typeface"))
    text = in_font(text, attribute(find(own, "latin"), "typeface"))
    return Span(text, level, struck=setting("strike", "noStrike") != "noStrike")


def _is_transparent(properties: Element | None) -> bool:
    if properties is None or not len(properties) or find(properties, "ln/solidFill") is not None:
        return False
    alpha = properties.find("{*}solidFill/*/{*}alpha")
    return find(properties, "noFill") is not None or attribute(alpha) in ("0", "0%")


def _label(numbering: Element | None, depth: int, counts: dict[int, int]) -> str:
    for ended in [level for level in counts if level > depth or (level == depth and numbering is None)]:
        del counts[ended]
    if numbering is None:
        return ""
    counts[depth] = counts.get(depth, 0) + 1
    scheme = _SCHEME.fullmatch(numbering.get("type", ""))
    letters, case, punctuation = scheme.groups() if scheme else (None, None, None)
    style = ("upper" if case == "Uc" else "lower") + {"alpha": "Letter", "roman": "Roman"}.get(letters or "", "")
    return _PUNCTUATION[punctuation].format(numeral(counts[depth] + int(numbering.get("startAt", 1)) - 1, style)) + " "
