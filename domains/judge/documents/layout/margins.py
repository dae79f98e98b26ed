"""Running headers, footers and page numbers."""

import re
from collections import Counter

from ..contents import Block

_NUMBER = re.compile(r"\d{1,5}")
_LONGEST = 400


def mark_margins(blocks: list[Block], page_count: int) -> None:
    """Marks what stands at the start or end of many pages, the same but for a number that counts the pages."""
    pages = [None, None, *(block.page for block in blocks), None, None]
    edges = {
        index: _shapes(block)
        for index, block in enumerate(blocks)
        if pages[index] != pages[index + 4] and len(block.text) <= _LONGEST and not block.header
    }
    counts = Counter(shape for shapes in edges.values() for shape in shapes)
    least = max(4, min(page_count / 2, 10))
    headers = {block.header for block in blocks}  # a long table repeats its own on each page
    for index, shapes in edges.items():
        if blocks[index].text not in headers and any(counts[shape] >= least for shape in shapes):
            blocks[index] = blocks[index]._replace(kind="margin")


def _shapes(block: Block) -> list[object]:
    text, page = block.text, block.page or 0
    return [text, *((text[: n.start()], int(n[0]) - page, text[n.end() :]) for n in _NUMBER.finditer(text))]
