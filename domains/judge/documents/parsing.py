"""What can be had from a file's bytes, with each step run in the process where it is safe."""

from . import images, isolation, libreoffice, limits, ocr
from .contents import Block, Contents, Picture, UnreadableError
from .faults import blaming
from .source import Source, metafile_suffix, too_large

_METAFILE_SIDE = 2800  # pixels, for the page on which it is drawn


def contents(source: Source) -> Contents:
    """All but the text of its pictures."""
    source = libreoffice.current_form(source)
    try:
        found: Contents = isolation.call(f"formats.{source.format_name}.read", source)
    except UnreadableError:
        if source.format_name != "sheets":
            raise
        found = isolation.call("formats.sheets.read_uncalculated", source)  # the formulas may be what was too much
    if sum(len(block.text) for block in found.blocks) > limits.TEXT_BYTES:
        raise too_large("has text of", limits.TEXT_BYTES)
    return found


def part(source: Source, key: str) -> bytes:
    """A picture or an attachment. Only a PDF's can take long: the others are just unpacked."""
    with blaming():
        source = libreoffice.current_form(source)
        if source.format_name == "pdf":
            return bytes(isolation.call("formats.pdf.part", source, key))
        return source.format.part(source, key)


def picture_image(source: Source, picture: Picture) -> bytes:
    """The picture in a format that Pillow reads."""
    data = part(source, picture.key)
    drawn = _metafile_as_pdf(data)
    return images.cropped(page_image(drawn, 1, _METAFILE_SIDE)) if drawn else data


def picture_text(source: Source, picture: Picture) -> list[Block]:
    data = part(source, picture.key)
    if drawn := _metafile_as_pdf(data):  # its words are stored as text, unless it only wraps a bitmap
        found = contents(drawn)
        if found.blocks and not found.pictures:
            return found.blocks
        data = picture_image(source, picture)
    with blaming():
        return ocr.read(data, picture)


def page_count(source: Source) -> int:
    return int(isolation.call("formats.pdf.page_count", _as_pdf(source)))


def page_image(source: Source, page: int, side: int) -> bytes:
    return bytes(isolation.call("formats.pdf.render", _as_pdf(source), page, side))


def _as_pdf(source: Source) -> Source:
    if source.format_name == "pdf":
        return source
    return libreoffice.convert(libreoffice.current_form(source), "pdf")  # a .doc itself would fetch linked pictures


def _metafile_as_pdf(data: bytes) -> Source | None:
    suffix = metafile_suffix(data)
    return libreoffice.convert(Source(f"picture{suffix}", data), "pdf") if suffix else None
