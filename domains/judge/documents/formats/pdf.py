"""PDF, through PyMuPDF."""

import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pymupdf

from .. import layout, limits
from ..contents import Block, Contents, Gap, Picture, UnreadableError
from ..source import Source, too_large

_lock = threading.Lock()  # PyMuPDF is not thread-safe
pymupdf.TOOLS.mupdf_display_errors(False)  # it would print them to standard output

_SCAN_TEXT = 150  # characters: a stamp or a page number is no text layer
_OUTLINED_TEXT = 3000  # bytes of drawing, on a page without text
_LEAST_PICTURE = 40  # points
_ALL_PICTURES_UP_TO = 30  # pages; beyond, OCR of figures would take far longer than the text
_RENDERED_SIDE = 2800  # pixels: 240 dpi on A4
_GARBLED = re.compile("[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")
_DIGITS = re.compile(r"\d+")


def read(source: Source) -> Contents:
    with _opened(source) as document:
        if not 0 < document.page_count <= limits.PAGES:
            raise UnreadableError(f"it has no pages, or more than the limit of {limits.PAGES:,}")
        contents = Contents(page_count=document.page_count)
        for index in range(document.page_count):
            try:
                _read_page(document[index], index + 1, contents)
            except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase):
                contents.gaps.append(Gap(f"page {index + 1}", "it is damaged", index + 1))
        if document.is_repaired and b"%%EOF" not in source.data[-2048:]:
            contents.gaps.append(Gap("the end of the file", "it is missing"))
        for index in range(document.embfile_count()):
            contents.attachments.append((document.embfile_info(index)["filename"], f"file {index}"))
    _mark_margins(contents.blocks, contents.page_count or 0)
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


def render(source: Source, number: int, *, side: int, box: tuple[float, ...] = ()) -> bytes:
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
    with _lock, pymupdf.open(stream=source.data, filetype="pdf") as document:
        if document.needs_pass and not document.authenticate(source.password or ""):
            wrong = source.password is not None
            raise UnreadableError("the password is wrong" if wrong else "it needs a password")
        yield document
        pymupdf.TOOLS.reset_mupdf_warnings()  # they pile up in memory


def _read_page(page: Any, number: int, contents: Contents) -> None:
    blocks = layout.page_blocks(_lines(page), number)
    text = " ".join(block.text for block in blocks)
    boxes = _picture_boxes(page)
    if _is_scan(page, text, boxes):
        label = f"page {number}"
        contents.pictures.append(Picture(label, number, label, len(contents.blocks), scan=True))
        contents.blocks += [block for block in blocks if not _GARBLED.search(block.text)]
    else:
        contents.blocks += blocks
        for box in boxes:
            if _covers(box, page) > 0.9:  # a background, or a scan under its own text layer
                continue
            contents.add_picture(f"page {number} {' '.join(map(str, box))}", number)
            if (contents.page_count or 0) > _ALL_PICTURES_UP_TO:
                reason = "in a long PDF, OCR reads a figure only on request"
                contents.gaps.append(Gap(contents.pictures[-1].label, reason, number))
    for note in _notes(page, text):
        contents.add(note, number, "note")


def _lines(page: Any) -> list[layout.Line]:
    lines: dict[object, layout.Line] = {}
    blocks = page.get_textpage(flags=pymupdf.TEXTFLAGS_TEXT).extractDICT()["blocks"]
    for number, block in enumerate(blocks):
        for line in block.get("lines", ()):
            spans = line["spans"]
            text = (spans[0]["text"] if len(spans) == 1 else _joined(spans)).strip()
            if not text or (len(text) == 1 and text < " "):  # a tick's font may map to a control code
                continue
            box: layout.Box = line["bbox"]
            if line["dir"][0] < 0.7:
                box = layout.upright(box, *line["dir"])
            bold = spans[0]["flags"] & spans[-1]["flags"] & pymupdf.TEXT_FONT_BOLD > 0
            # Bold type and shadows are sometimes faked by printing a line twice.
            lines[text, box[0] // 3, box[1] // 3] = (*box, text, spans[0]["size"], bold, number)
    return list(lines.values())


def _joined(spans: list[dict[str, Any]]) -> str:
    """A raised digit after a figure is kept apart from it: 10² is not 102."""
    text = ""
    for span in spans:
        raised = span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT and span["text"][:1].isdigit()
        text += "^" + span["text"] if raised and text[-1:].isdigit() else span["text"]
    return text


def _picture_boxes(page: Any) -> list[layout.Box]:
    if not page.get_images():
        return []
    boxes = dict.fromkeys(tuple(map(round, image["bbox"])) for image in page.get_image_info())
    visible = (pymupdf.Rect(box) & (page.rect * page.derotation_matrix) for box in boxes)
    return [tuple(box) for box in visible if min(box.width, box.height) >= _LEAST_PICTURE]


def _covers(box: layout.Box, page: Any) -> float:
    return float((box[2] - box[0]) * (box[3] - box[1]) / math.prod(page.rect[2:]))


def _is_scan(page: Any, text: str, pictures: list[layout.Box]) -> bool:
    """Whether the page shows words that its text layer lacks."""
    if not text:
        return bool(page.get_image_info()) or len(page.read_contents()) > _OUTLINED_TEXT
    if len(_GARBLED.findall(text, 0, 300)) > min(len(text), 300) / 3:
        return True
    return len(text) < _SCAN_TEXT and sum(_covers(box, page) for box in pictures) > 0.6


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


def _mark_margins(blocks: list[Block], page_count: int) -> None:
    """Marks what repeats, but for its numbers, at the start or end of most pages."""
    last = len(blocks) - 1
    edges = {
        index: _DIGITS.sub("#", block.text)
        for index, block in enumerate(blocks)
        if blocks[max(index - 2, 0)].page != blocks[min(index + 2, last)].page or not 1 < index < last - 1
        if len(block.text) < 200 and not block.header
    }
    counts = Counter(edges.values())
    for index, shape in edges.items():
        if counts[shape] >= max(4, page_count / 2):
            blocks[index] = Block(blocks[index].text, blocks[index].page, "margin")
