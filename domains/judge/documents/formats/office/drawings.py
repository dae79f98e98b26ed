"""Shapes, tables, pictures, charts and SmartArt (DrawingML)."""

import posixpath
import re
from collections.abc import Iterator

from ...contents import Contents, Gap, Kind, tidy
from ...tables import carried_down, table_blocks
from .charts import chart_rows, chart_titles
from .package import Element, PackagePart, attribute, find, is_true, shown_children, tag
from .shape_text import paragraphs

_PLACEHOLDERS: dict[str | None, Kind] = {
    "title": "heading",
    "ctrTitle": "heading",
    "ftr": "margin",
    "hdr": "margin",
    "dt": "margin",
    "sldNum": "margin",
}
_SHAPES = {  # with where each says that it is hidden
    **dict.fromkeys(("sp", "grpSp", "pic", "cxnSp", "graphicFrame"), "*/{*}cNvPr"),
    **dict.fromkeys(("anchor", "inline"), "{*}docPr"),
    "wsp": "{*}cNvPr",
}
_READABLE_OBJECT = re.compile(r".*\.((doc|xls|ppt)[xm]?|html?|mht|rtf|txt)", re.IGNORECASE)


def add_shapes(element: Element, part: PackagePart, contents: Contents, page: int | None) -> None:
    for child in shown_children(element):
        name = tag(child)
        if is_switched_off(child):
            contents.hide(" ".join(child.itertext("{*}t")))
        elif name == "txBody":
            for text in paragraphs(child, contents):
                contents.add(text, page, _PLACEHOLDERS.get(role(element), "paragraph"))
        elif name == "tbl":
            contents.blocks += table_blocks(_table_rows(child, contents), page)
        elif not add_graphic(child, part, contents, page):
            add_shapes(child, part, contents, page)


def add_graphic(element: Element, part: PackagePart, contents: Contents, page: int | None) -> bool:
    """Adds the element if it stands for something kept in another part, and says so."""
    name = tag(element)
    if name in ("docPr", "cNvPr") and (description := element.get("descr")):
        if not contents.blocks or contents.blocks[-1].text != tidy(f"Picture: {description}"):
            contents.add(f"Picture: {description}", page, "note")
    elif name in ("blip", "imagedata"):
        if picture := part.linked(element, "embed") or part.linked(element):
            contents.add_picture(picture.name, page)
        elif part.link(element, "link", "embed", "id"):
            contents.gaps.append(Gap("a linked picture", "it is not in the file", page))
    elif name == "chart" and (chart := part.linked(element)):
        contents.add(f"Chart: {'; '.join(chart_titles(chart.root))}".removesuffix(": "), page)
        contents.blocks += table_blocks(chart_rows(chart.root), page)
    elif name == "relIds" and (diagram := part.linked(element, "dm")):
        for text in paragraphs(diagram.root, contents):
            contents.add(text, page)
    elif name in ("OLEObject", "oleObj", "altChunk") and (embedded := part.linked(element)):
        file = posixpath.basename(embedded.name)
        if not _READABLE_OBJECT.fullmatch(file):
            contents.gaps.append(Gap(f"the embedded object {file}", "it has no reader", page))
        elif (file, embedded.name) not in contents.attachments:
            contents.attachments.append((file, embedded.name))
    else:
        return False
    return True


def add_links(part: PackagePart, contents: Contents, page: int | None) -> None:
    for link in part.links.values():
        if link.kind == "hyperlink" and link.external:
            contents.add_link(link.target, page=page)


def role(shape: Element) -> str | None:
    """The type of a placeholder, such as `title`."""
    return attribute(find(shape, "nvSpPr/nvPr/ph"), "type")


def is_switched_off(shape: Element) -> bool:
    """Whether a shape, a group or a drawing in Word has been made invisible."""
    name = tag(shape)
    if name in _SHAPES:
        return any(is_true(each, "hidden") for each in shape.iterfind(_SHAPES[name]))
    return name in ("shape", "rect", "group") and "visibility:hidden" in shape.get("style", "").replace(" ", "")


def _table_rows(table: Element, contents: Contents) -> Iterator[list[str]]:
    above: list[str] = []
    for row in table.iterchildren("{*}tr"):
        cells = [
            carried_down(above[column])
            if is_true(cell, "vMerge") and column < len(above)
            else ""
            if is_true(cell, "hMerge")
            else " ".join(paragraphs(cell, contents)).strip()
            for column, cell in enumerate(row.iterchildren("{*}tc"))
        ]
        yield (above := cells)
