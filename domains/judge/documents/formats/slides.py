"""PowerPoint decks. A slide is a page."""

from collections.abc import Iterator
from itertools import pairwise

from ..contents import Contents, Gap
from ..source import Source
from .office.backdrop import unseen
from .office.drawings import add_links, add_shapes, is_switched_off, role
from .office.package import OFF, Element, PackagePart, find, part
from .office.shape_text import paragraphs

__all__ = ["part", "read"]


def read(source: Source) -> Contents:
    deck = PackagePart.main(source)
    slides = [deck.linked(entry) for entry in deck.root.iterfind("{*}sldIdLst/{*}sldId")]
    contents = Contents(page_count=len(slides))
    templates: dict[str, PackagePart] = {}
    for page, slide in enumerate(slides, 1):
        if slide is None:
            contents.gaps.append(Gap(f"page {page}", "it is missing from the file", page))
        else:
            sheets = _sheets(slide, templates)
            for element in list(unseen(sheets, find(deck.root, "sldSz"))):
                contents.hide(" ".join(element.itertext("{*}t")))
                element.clear()
            _add_slide(sheets, contents, page)
    return contents


def _sheets(slide: PackagePart, templates: dict[str, PackagePart]) -> list[PackagePart]:
    """The slide, its layout and its master. The last two are kept in `templates`, to be parsed once."""
    sheets = [slide]
    for kind in ("slideLayout", "slideMaster"):
        if found := sheets[-1].first(kind):
            sheets.append(templates.setdefault(found.name, found))
    return sheets


def _add_slide(sheets: list[PackagePart], contents: Contents, page: int) -> None:
    slide = sheets[0]
    if slide.root.get("show") in OFF:
        contents.add("This slide is hidden.", page, "note")
    for shapes in slide.root.iterfind("{*}cSld/{*}spTree"):
        # Shapes are stored from back to front, so the title may come anywhere.
        shapes[:] = sorted(shapes, key=lambda shape: role(shape) not in ("title", "ctrTitle"))
        add_shapes(shapes, slide, contents, page)
    for above, template in pairwise(sheets):
        if above.root.get("showMasterSp") in OFF:
            break
        for text in _standing_text(template.root):
            contents.add(text, page, "margin")
    add_links(slide, contents, page)
    for notes in slide.all("notesSlide"):
        boxes = (s for s in notes.root.iter("{*}sp") if role(s) in ("body", None))
        if text := " ".join(text for shape in boxes for text in paragraphs(shape, contents)).strip():
            contents.add(f"Speaker notes: {text}", page, "note")
    for comments in slide.all("comments"):
        for comment in comments.root:
            text = comment.findtext("{*}text") or " ".join(paragraphs(comment, contents))
            contents.add(f"Comment: {text}", page, "note")


def _standing_text(template: Element) -> Iterator[str]:
    """What a layout or a master writes on every slide. Its placeholders only prompt the author."""
    for shape in template.iter("{*}sp"):
        is_shown = not any(map(is_switched_off, (shape, *shape.iterancestors("{*}grpSp"))))
        if is_shown and find(shape, "nvSpPr/nvPr/ph") is None:
            yield from (text for text in paragraphs(shape, Contents()) if text.strip() != "‹#›")
