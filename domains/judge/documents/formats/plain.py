"""Text, Markdown, source code and CSV."""

import base64
import re
from collections.abc import Iterator

from switch_tasks.toolkit.tables import split_table
from switch_tasks.toolkit.text import decode

from .. import limits
from ..contents import Block, Contents, UnreadableError, plain
from ..credentials import without_keys
from ..source import Source, too_large
from ..spans import struck_out
from ..tables import table_blocks

_MARKDOWN = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
_PROSE = ("", ".txt", ".text", ".rst", *_MARKDOWN)
_BINARY = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f]")
_HEADING = re.compile(r" {0,3}#{1,6}\s")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_LIST_ITEM = re.compile(r"\s*([-*+•]|\d{1,3}[.)])\s")
_FENCE = re.compile(r"\s*(```|~~~)")
_TABLE_RULE = re.compile(r"(?=.*-)(?=.*\|)[ \t|:-]+")
_EMBEDDED = re.compile(r"(?<=[(<\"])data:image/(?!svg)\w+;base64,[\w+/=]{100,}")
_STRIKE = re.compile(r"`[^`\n]*`|(?<!~)~~(?![\s~])([^~]+)(?<!\s)~~(?!~)|<(?:s|del|strike)>([^<]+)</(?:s|del|strike)>")
_COLOURS = re.compile(r"\x1b\[[\d;]*[mK]")
_SAMPLE_BYTES = 4096
_WRAPPED_AT = 130  # a longer line that ends a sentence was not wrapped: it is a paragraph


def read(source: Source) -> Contents:
    text = text_of(source)
    contents = Contents(blocks=blocks_of(text, source.suffix))
    for address in _EMBEDDED.findall(text):
        contents.add_picture(address)
    return contents


def blocks_of(text: str, suffix: str) -> list[Block]:
    text = without_keys(_EMBEDDED.sub("embedded picture", text))
    if suffix in (".csv", ".tsv", ".xls"):
        return table_blocks(split_table(text))
    blocks = text_blocks(text, prose=suffix in _PROSE)
    return _with_strikes(blocks) if suffix in _MARKDOWN and _STRIKE.search(text) else blocks


def part(source: Source, key: str) -> bytes:
    """A picture that is written into the text, as a `data:` address."""
    try:
        return base64.b64decode(key.partition(",")[2])
    except ValueError:
        raise UnreadableError("it is damaged") from None


def text_of(source: Source) -> str:
    sample = decode(source.data[:_SAMPLE_BYTES])
    if len(_BINARY.findall(sample)) > max(len(sample) / 100, 1):
        raise UnreadableError(f"there is no reader for {source.suffix or 'such'} files")
    if len(source.data) > limits.TEXT_BYTES:
        raise too_large("is text of", limits.TEXT_BYTES)
    return sample if len(source.data) <= _SAMPLE_BYTES else decode(source.data)


def text_blocks(text: str, *, prose: bool = True) -> list[Block]:
    """Markup and indentation stay as typed, since a rubric may ask about them."""
    lines = [line.rstrip() for line in plain(_COLOURS.sub("", text)).splitlines()]
    if prose:
        return [block for block in _prose(lines) if block.text]
    parts = re.split(r"\n{2,}(?=\S)", "\n".join(lines).strip("\n"))
    return [Block(part) for part in parts if part]


def _with_strikes(blocks: list[Block]) -> list[Block]:
    """Markdown's `~~words~~` as other formats' struck-out words, but not in code."""

    def marked(found: re.Match[str]) -> str:
        words = found[1] or found[2]
        return struck_out(words) if words else found[0]

    result = []
    in_code = False
    for block in blocks:
        pieces = block.text.split("```")
        for index in range(in_code, len(pieces), 2):
            pieces[index] = _STRIKE.sub(marked, pieces[index])
        in_code ^= len(pieces) % 2 == 0
        result.append(block._replace(text="```".join(pieces)))
    return result


def _prose(lines: list[str]) -> Iterator[Block]:
    waiting: list[str] = []
    header: str | None = None
    fence: str | None = None

    def paragraph() -> Block:
        text = "\n".join(waiting)
        waiting.clear()
        return Block(text)

    for line in lines:
        if (mark := _FENCE.match(line)) and fence in (None, mark[1]) and line.count(mark[1]) < 2:
            fence = None if fence else mark[1]
        header = header if "|" in line else None
        if not line:
            yield paragraph()
        elif fence:
            waiting.append(line)
        elif header:
            yield Block(line.strip(), None, "row", header)
        elif waiting and "|" in waiting[-1] and _TABLE_RULE.fullmatch(line):
            header = waiting.pop().strip()
            yield from (paragraph(), Block(header, None, "row"))
        elif _HEADING.match(line):
            yield from (paragraph(), Block(line.strip(), None, "heading"))
        elif len(waiting) == 1 and _UNDERLINE.fullmatch(line):
            yield Block(waiting.pop(), None, "heading")
        else:
            ended = waiting and len(waiting[-1]) > _WRAPPED_AT and waiting[-1][-1] in ".!?:;"
            if ended or _LIST_ITEM.match(line):
                yield paragraph()
            waiting.append(line)
    yield paragraph()
