"""PowerPoint decks. A slide is a page."""

from ..contents import Contents, Gap
from ..source import Source
from .office.drawings import add_links, add_shapes, paragraphs
from .office.package import Element, Part, attribute, find, part

__all__ = ["part", "read"]


def read(source: Source) -> Contents:
    deck = Part.main(source)
    slides = [deck.linked(entry) for entry in deck.root.iterfind("{*}sldIdLst/{*}sldId")]
    contents = Contents(page_count=len(slides))
    for page, slide in enumerate(slides, 1):
        if slide is None:
            contents.gaps.append(Gap(f"page {page}", "it is missing from the file", page))
        else:
            _add_slide(slide, contents, page)
    return contents


def _add_slide(slide: Part, contents: Contents, page: int) -> None:
    if slide.root.get("show") in ("0", "false"):
        contents.add("This slide is hidden.", page, "note")
    for shapes in slide.root.iterfind("{*}cSld/{*}spTree"):
        # Shapes are stored from back to front, so the title may come anywhere.
        shapes[:] = sorted(shapes, key=lambda shape: _role(shape) not in ("title", "ctrTitle"))
        add_shapes(shapes, slide, contents, page)
    add_links(slide, contents, page)
    for notes in slide.all("notesSlide"):
        boxes = (s for s in notes.root.iter("{*}sp") if _role(s) in ("body", None))
        if text := " ".join(text for shape in boxes for text in paragraphs(shape)).strip():
            contents.add(f"Speaker notes: {text}", page, "note")
    for comments in slide.all("comments"):
        for comment in comments.root:
            text = comment.findtext("{*}text") or " ".join(paragraphs(comment))
            contents.add(f"Comment: {text}", page, "note")


def _role(shape: Element) -> str | None:
    return attribute(find(shape, "nvSpPr/nvPr/ph"), "type")
