"""Old Office formats, RTF and OpenDocument, which LibreOffice turns into current ones."""

from .. import libreoffice
from ..contents import Contents
from ..source import Source

_SHEETS = (".xls", ".xlsb", ".ods", ".xlsx", ".xlsm")


def read(source: Source) -> Contents:
    current = current_form(source)
    return current.format.read(current)


def part(source: Source, key: str) -> bytes:
    current = current_form(source)
    return current.format.part(current, key)


def current_form(source: Source) -> Source:
    """The file as .docx, .xlsx or .pptx."""
    if source.suffix in libreoffice.SLIDES:
        return libreoffice.convert(source, "pptx")
    return libreoffice.convert(source, "xlsx" if source.suffix in _SHEETS else "docx")
