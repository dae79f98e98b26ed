"""Lines joined into paragraphs, and paragraphs that stand side by side into rows."""

import re

from ..contents import Block, Kind, tidy
from ..tables import could_be_header
from .lines import Line, in_reading_order
from .pieces import MARKER, with_pieces_joined

_STARTS_ITEM = re.compile(MARKER + r"\s").match
_TALLEST_CELL = 15  # lines; anything taller is a column of the page
_LONGEST_HEADING = 120
_FULL_LINE = 60  # characters

Paragraph = list[Line]


def page_blocks(lines: list[Line], page: int | None, *, headings: bool = True) -> list[Block]:
    if not lines:
        return []
    body_size = max(lines, key=lambda line: len(line[4]))[5]
    blocks = []
    header: str | None = None
    since_row = 0
    for row in _rows(_paragraphs(with_pieces_joined(in_reading_order(lines)))):
        if len(row) == 1:
            text = _text(row[0], lines)
            is_heading = headings and _is_heading(row[0], text, body_size)
            kind: Kind = "heading" if is_heading else "paragraph"
            since_row += 1
            # A table goes on past the short labels of its sections.
            if since_row > 2 or len(text) > _LONGEST_HEADING:
                header = None
            blocks.append(Block(text, page, kind))
            continue
        cells = [_text(cell, lines) for cell in row]
        text = " | ".join(cells)
        is_header = (header is None or since_row > 0 or not blocks[-1].header) and could_be_header(cells)
        blocks.append(Block(text, page, "row", None if is_header else header))
        header, since_row = text if is_header else header, 0
    return [block for block in blocks if block.text]


def _paragraphs(lines: list[Line]) -> list[Paragraph]:
    paragraphs = [[lines[0]]]
    left, top, right, bottom, text, size, bold, block = lines[0]
    for line in lines[1:]:
        x0, y0, x1, y1, new_text, new_size, new_bold, new_block = line
        height = bottom - top
        if not (y0 > top + height / 2 and x0 < right and x1 > left and abs(new_size - size) < 1):
            # A sentence may run on at the top of the next column.
            goes_on = y1 < top and x0 > right and len(text) > 30 and len(new_text) > 30
            goes_on = goes_on and new_text[0].islower() and text[-1] not in ".!?"
        elif text[-1] not in ".!?:;" and (new_text[0].islower() or _runs_on(text, new_text, right - x1, height)):
            goes_on = y0 - bottom < (2.5 if len(text) > _FULL_LINE else 1.6) * height
            goes_on = goes_on and (new_bold == bold or new_text[0].islower())
        else:
            short_by = (x1 - right) / height
            ended = short_by > 10 or (text[-1] in ".!?:;" and (short_by > 4 or _STARTS_ITEM(new_text)))
            goes_on = new_block == block and new_bold == bold and not ended and new_text[0] != "•"
        if goes_on:
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
        left, top, right, bottom, text, size, bold, block = line
    return paragraphs


def _runs_on(text: str, following: str, longer_by: float, height: float) -> bool:
    """Whether a full line of prose goes on with a name. Widely spaced lines are stored as paragraphs."""
    is_full = len(text) > _FULL_LINE and longer_by > -4 * height and (text[-1].islower() or text[-1] == ",")
    return is_full and text.rpartition(" ")[2].islower() and following[0].isalpha() and not _STARTS_ITEM(following)


def _rows(paragraphs: list[Paragraph]) -> list[list[Paragraph]]:
    rows = [[paragraphs[0]]]
    for cell in paragraphs[1:]:
        row = rows[-1]
        before, first = row[-1], cell[0]
        beside = first[0] >= before[-1][2] - 2 and first[1] < before[-1][3] - 2
        if not beside or cell[-1][3] < row[0][0][1] + 2 or len(before) + len(cell) > _TALLEST_CELL:
            rows.append([cell])
        elif len(row) == 1 and _ends_with_own_row(before, first):
            rows.append([[before.pop()], cell])
        else:
            row.append(cell)
    return rows


def _ends_with_own_row(paragraph: Paragraph, cell: Line) -> bool:
    """Whether the lines above a row's label are a caption rather than the label's beginning."""
    last = paragraph[-1]
    return len(paragraph) > 1 and abs(last[3] - cell[3]) < 2 and not last[4][0].islower()


def _text(paragraph: Paragraph, page: list[Line]) -> str:
    parts = [line[4] for line in paragraph]
    for index, part in enumerate(parts[:-1]):
        if part[-1] not in "-\xad‐" or not part[-2:-1].isalnum():
            is_unspaced = "\u3000" <= part[-1] <= "\u9fff"  # Chinese and Japanese
            parts[index] = part if is_unspaced else part + " "
        elif _is_split_word(part, parts[index + 1], page):
            parts[index] = part[:-1]
    return tidy("".join(parts))


def _is_split_word(line: str, following: str, page: list[Line]) -> bool:
    """A hyphen at a line's end goes, unless the page has the same word with it elsewhere."""
    word = line.rpartition(" ")[2] + following.partition(" ")[0].rstrip(".,;:)")
    is_compound = word.count("-") > 1 or any(word in other[4] for other in page)
    return following[0].islower() and line[-2].isalpha() and not is_compound


def _is_heading(paragraph: Paragraph, text: str, body_size: float) -> bool:
    if not 2 < len(text) <= _LONGEST_HEADING or text[-1] in ",;" or text[0].islower():
        return False
    stands_out = paragraph[0][5] > body_size * 1.15 or all(line[6] for line in paragraph)
    return (stands_out or text.isupper()) and any(map(str.isalpha, text))
