"""Old Office formats, RTF and OpenDocument, which LibreOffice turns into current ones."""

from .. import libreoffice
from ..contents import Contents
from ..source import Source

_SHEETS = (".xls", ".xlsb", ".ods", ".xlsx", ".xlsm")


def read(source: Source) -> Contents:
    current = _current(source)
    return current.format.read(current)


def part(source: Source, key: str) -> bytes:
    current = _current(source)
    return current.format.part(current, key)


def _current(source: Source) -> Source:
    if source.suffix in libreoffice.SLIDES:
        return libreoffice.convert(source, "pptx")
    return libreoffice.convert(source, "xlsx" if source.suffix in _SHEETS else "docx")
