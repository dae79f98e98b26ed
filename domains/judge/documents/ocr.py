"""The text in scans and pictures, by Tesseract."""

import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import groupby
from statistics import mean, median
from typing import NamedTuple

from . import images, layout, limits, programs
from .contents import Block, Contents, Gap, Picture, UnreadableError

_MISSING = "Tesseract is not installed"
_LEAST_SIDE = 16  # pixels; below it a picture is a bullet or a rule
_ENLARGED_BELOW = 1200  # Tesseract misreads text at screen resolution
_LONGEST_SIDE = 32_000  # it refuses more
_LEAST_CONFIDENCE = 55


class _Word(NamedTuple):
    line: tuple[int, int, int]  # block, paragraph, line
    box: layout.Box
    confidence: float
    text: str


def languages() -> str | None:
    """What Tesseract is asked to read, or None without it."""
    return os.environ.get("SWITCH_TASKS_OCR", "eng") if shutil.which("tesseract") else None


def read(data: bytes, picture: Picture) -> list[Block]:
    """The text in a picture. Raises `UnreadableError` if it could not be looked for."""
    image = images.opened(data)
    if min(image.size) < _LEAST_SIDE:
        return []
    if not (wanted := languages()):
        raise UnreadableError(_MISSING)
    image = images.flattened(image).convert("L")
    if max(image.size) < _ENLARGED_BELOW:
        image = image.resize((image.width * 2, image.height * 2))
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    command = ["tesseract", "stdin", "stdout", "-l", wanted, "--psm", "1", "tsv"]
    table = programs.run("Tesseract", command, images.encoded(image, "PNG", compress_level=1))
    return layout.mend_hyphens(layout.Pages(headings=False).blocks(list(_lines(_words(table.decode()))), picture.page))


def add_text(contents: Contents, read_picture: Callable[[Picture], list[Block]]) -> None:
    """Puts the pictures' text among the blocks, or lists gaps."""
    context = copy_context()  # so that the threads see a stop

    def attempt(picture: Picture) -> list[Block] | UnreadableError:
        try:
            return context.copy().run(read_picture, picture)
        except UnreadableError as error:
            return error

    listed = {gap.what for gap in contents.gaps}
    wanted = {p.key: p for p in reversed(contents.pictures) if p.label not in listed}
    first = sorted(wanted.values(), key=lambda p: p.position)[: limits.OCR_PICTURES]
    with ThreadPoolExecutor(programs.CORES) as pool:
        results = dict(zip((p.key for p in first), pool.map(attempt, first), strict=True))
    too_many = UnreadableError(f"OCR stops after {limits.OCR_PICTURES:,} pictures")

    by_page = groupby(contents.blocks, key=lambda block: block.page)
    layers = {page: " ".join(block.text for block in group) for page, group in by_page if page}
    blocks: list[Block] = []
    done = 0
    for index, picture in enumerate(contents.pictures):
        blocks += contents.blocks[done : picture.position]
        done = picture.position
        picture = picture._replace(position=len(blocks))
        if picture.label not in listed:
            result = results.get(picture.key, too_many)
            if isinstance(result, list):
                layer = layers.get(picture.page or 0, "")  # a rendered page also shows the text that we have
                blocks += (block._replace(page=picture.page) for block in result if block.text not in layer)
                picture = picture._replace(ocr="text" if result else "no text")
            if isinstance(result, UnreadableError) or (picture.scan and not result):
                reason = str(result or "OCR found no text")
                reason = f"it has no text layer, and {reason}" if picture.scan else reason
                contents.gaps.append(Gap(picture.label, reason, picture.page))
        contents.pictures[index] = picture
    contents.blocks = blocks + contents.blocks[done:]


def _words(table: str) -> Iterator[_Word]:
    for row in table.splitlines()[1:]:
        *numbers, confidence, text = row.split("\t")
        if text.strip():
            _, _, block, paragraph, line, _, x, y, width, height = map(int, numbers)
            box = (x, y, x + width, y + height)
            yield _Word((block, paragraph, line), box, float(confidence), text)


def _lines(words: Iterator[_Word]) -> Iterator[layout.Line]:
    """Tesseract's lines, upright, cut at the wide gaps between a table's cells."""
    lines = [list(line) for _, line in groupby(words, key=lambda word: word.line)]
    lines = [line for line in lines if _is_text(line)]
    dx, dy = (sum(line[-1].box[axis] - line[0].box[axis] for line in lines) for axis in (0, 1))
    for line in lines:
        boxes = [layout.upright(word.box, dx, dy) for word in line]
        top, bottom = min(box[1] for box in boxes), max(box[3] for box in boxes)
        gap = 2 * median(box[3] - box[1] for box in boxes)
        cuts = [i for i in range(1, len(line)) if boxes[i][0] - boxes[i - 1][2] > gap]
        for start, end in zip([0, *cuts], [*cuts, len(line)], strict=True):
            text = " ".join(word.text for word in line[start:end])
            paragraph = hash(line[0].line[:2])
            yield layout.Line(boxes[start][0], top, boxes[end - 1][2], bottom, text, 0, False, paragraph)


def _is_text(line: list[_Word]) -> bool:
    """Tesseract also sees letters in photographs and drawings, with little confidence."""
    confidence = mean(word.confidence for word in line)
    letters = sum(character.isalnum() for word in line for character in word.text)
    return letters > 0 and confidence >= (_LEAST_CONFIDENCE if letters > 3 else 85)
