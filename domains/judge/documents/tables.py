"""Rows of cells as blocks, each knowing its table's header."""

import re
from collections.abc import Iterable, Sequence

from .contents import Block, tidy

_AMOUNT = re.compile(r"[-+−(]?[$€£¥]? ?\(?\d[\d.,/: -]*[%)]*")
_YEAR = re.compile(r"(19|20)\d\d")
_LONGEST_REPEATED = 120
_LONGEST_HEADER = 1000


def is_amount(cell: str) -> bool:
    return _AMOUNT.fullmatch(cell) is not None


def could_be_header(cells: Sequence[str]) -> bool:
    """Headers hold words and years; other figures are data."""
    return not any(is_amount(cell) and not _YEAR.fullmatch(cell) for cell in cells)


def carried_down(cell: str) -> str:
    """What the later rows of a merged cell show: a label again, so that each row stands alone."""
    return cell if len(cell) <= _LONGEST_REPEATED and not (is_amount(cell) and len(cell) != 4) else ""


def row_text(cells: Sequence[str]) -> str:
    """Empty cells keep their place, and a bar inside a cell is escaped as in Markdown."""
    last = max((index for index, cell in enumerate(cells) if cell), default=-1)
    return " | ".join(cell.replace("|", "\\|") for cell in cells[: last + 1]).strip()


def table_blocks(rows: Iterable[Sequence[str]], page: int | None = None) -> list[Block]:
    """A block for each row. Lone cells above the header are titles, and become paragraphs."""
    blocks = []
    header: str | None = None
    width = 0
    after_empty_row = False
    for row in rows:
        cells = [tidy(cell) for cell in row]
        if not any(cells):
            after_empty_row = True
            continue
        text = row_text(cells)
        filled = len(cells) - cells.count("")
        starts_table = header is None or (
            could_be_header(cells) and (filled > 2 * width or (after_empty_row and filled > 1))
        )
        if header is None and filled == 1:
            blocks.append(Block(max(cells), page))
        elif starts_table:
            header, width = text[:_LONGEST_HEADER], filled
            blocks.append(Block(text, page, "row"))
        else:
            blocks.append(Block(text, page, "row", header))
        after_empty_row = after_empty_row and filled == 1
    return blocks
