"""PDF, through PyMuPDF, which is not thread-safe: all of this runs in a reader process."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pymupdf

from .. import layout, limits
from ..contents import Contents, Gap, Picture, UnreadableError
from ..faults import is_out_of_memory
from ..source import Source, too_large
from .pdf_text import PageText

pymupdf.TOOLS.mupdf_display_errors(False)  # it would print them to standard output

_SCAN_TEXT = 150  # characters between the margins: a stamp is no text layer
_OUTLINED_TEXT = 3000  # bytes of drawing, on a page without text
_LEAST_PICTURE = 40  # points
_ALL_PICTURES_UP_TO = 30  # pages; beyond, OCR of figures would take far longer than the text
_RENDERED_SIDE = 2800  # pixels: 240 dpi on A4
_GARBLED = re.compile("[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")


def read(source: Source) -> Contents:
    with _opened(source) as document:
        if not 0 < document.page_count <= limits.PAGES:
            raise UnreadableError(f"it has no pages, or more than the limit of {limits.PAGES:,}")
        contents = Contents(page_count=document.page_count)
        seen: set[object] = set()
        pages = layout.Pages()
        for index in range(document.page_count):
            try:
                _read_page(document[index], index + 1, contents, pages, seen)
            except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
                if is_out_of_memory(error):
                    raise
                contents.gaps.append(Gap(f"page {index + 1}", "it is damaged", index + 1))
        if document.is_repaired and b"%%EOF" not in source.data[-2048:]:
            contents.gaps.append(Gap("the end of the file", "it is missing"))
        for index in range(document.embfile_count()):
            contents.attachments.append((document.embfile_info(index)["filename"], f"file {index}"))
    contents.blocks = layout.mend_hyphens(contents.blocks)
    layout.mark_margins(contents.blocks, contents.page_count or 0)
    return contents


def part(source: Source, key: str) -> bytes:
    kind, number, *box = key.split()
    if kind == "page":
        return render(source, int(number), side=_RENDERED_SIDE, box=tuple(map(float, box)))
    with _opened(source) as document:
        if document.embfile_info(int(number))["size"] > limits.FILE_BYTES:
            raise too_large("is", limits.FILE_BYTES)
        return bytes(document.embfile_get(int(number)))


def page_count(source: Source) -> int:
    with _opened(source) as document:
        return int(document.page_count)


def render(source: Source, number: int, side: int, box: tuple[float, ...] = ()) -> bytes:
    """A page, or a box on it, as PNG, at the scale that makes the page's longer side `side`."""
    with _opened(source) as document:
        if not 1 <= number <= document.page_count:
            raise UnreadableError(f"it has no page {number}")
        page = document[number - 1]
        scale = min(side, _RENDERED_SIDE) / max(page.rect.width, page.rect.height)
        clip = pymupdf.Rect(box) * page.rotation_matrix if box else None
        return bytes(page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=clip).tobytes())


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    with pymupdf.open(stream=source.data, filetype="pdf") as document:
        if document.needs_pass and not document.authenticate(source.password or ""):
            wrong = source.password is not None
            raise UnreadableError("the password is wrong" if wrong else "it needs a password")
        yield document
        pymupdf.TOOLS.reset_mupdf_warnings()  # they pile up in memory


def _read_page(page: Any, number: int, contents: Contents, pages: layout.Pages, seen: set[object]) -> None:
    shown = PageText(page)
    lines = shown.lines
    blocks = pages.blocks(lines, number, shown.rules)
    contents.hide(" ".join(shown.hidden))
    text = " ".join(block.text for block in blocks)
    boxes = _picture_boxes(page)
    if _is_scan(page, text, lines, boxes):
        label = f"page {number}"
        contents.pictures.append(Picture(label, number, label, len(contents.blocks), scan=True))
        contents.blocks += [block for block in blocks if not _GARBLED.search(block.text)]
    else:
        contents.blocks += blocks
        for box, identity in boxes.items():
            # Not a background, a scan under its own text layer, or the same logo again.
            if _covers(box, page) > 0.9 or (box, identity) in seen:
                continue
            seen.add((box, identity))
            contents.add_picture(f"page {number} {' '.join(map(str, box))}", number)
            if (contents.page_count or 0) > _ALL_PICTURES_UP_TO:
                reason = "in a long PDF, OCR reads a figure only on request"
                contents.gaps.append(Gap(contents.pictures[-1].label, reason, number))
    for note in _notes(page, text):
        contents.add(note, number, "note")
    for address in dict.fromkeys(link["uri"] for link in page.get_links() if "uri" in link) if page.first_link else ():
        contents.add_link(address, text, number)


def _picture_boxes(page: Any) -> dict[layout.Box, object]:
    """Where the pictures are, and what tells each from others without decoding it."""
    if not (objects := tuple(image[0] for image in page.get_images())):
        return {}
    whole = page.rect * page.derotation_matrix
    placed = ((pymupdf.Rect(image["bbox"]) & whole, image["size"]) for image in page.get_image_info())
    return {tuple(box.round()): (objects, size) for box, size in placed if min(box.width, box.height) >= _LEAST_PICTURE}


def _covers(box: layout.Box, page: Any) -> float:
    return float((box[2] - box[0]) * (box[3] - box[1]) / math.prod(page.rect[2:]))


def _is_scan(page: Any, text: str, lines: list[layout.Line], pictures: Iterable[layout.Box]) -> bool:
    """Whether the page shows words that its text layer lacks."""
    if not text:
        return bool(page.get_image_info()) or len(page.read_contents()) > _OUTLINED_TEXT
    if len(_GARBLED.findall(text, 0, 300)) > min(len(text), 300) / 3:
        return True
    if sum(_covers(box, page) for box in pictures) < 0.6:
        return False
    height = page.rect.height
    return sum(len(line.text) for line in lines if 0.1 * height < abs(line.top) < 0.88 * height) < _SCAN_TEXT


def _notes(page: Any, text: str) -> Iterator[str]:
    """Comments, and the values of form fields."""
    if not page.annot_xrefs():
        return
    for annotation in page.annots():
        comment = " ".join(annotation.info["content"].split())
        if comment not in text:
            yield f"Comment: {comment}"
    for field in page.widgets():
        value, name = field.field_value, field.field_label or field.field_name
        if field.field_type_string in ("CheckBox", "RadioButton"):
            yield f"Form field {name}: {'not ' if value in ('Off', '', False) else ''}ticked"
        elif value and " ".join(str(value).split()) not in text:
            yield f"Form field {name}: {value}"
