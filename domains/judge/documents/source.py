"""A file's bytes, and the format that they are in."""

import io
import zipfile
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import PurePosixPath
from typing import Protocol, cast

from . import limits
from .contents import Contents, UnreadableError

_BY_SUFFIX = {
    "html": ".html .htm .xhtml",
    "mail": ".eml .mht .mhtml",
    "outlook": ".msg",
    "image": ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .avif .heic .heif",
    "notebook": ".ipynb",
    "converted": ".doc .dot .rtf .odt .xls .xlsb .ods .ppt .pps .odp",
}
_BY_FOLDER = {"word": "word", "xl": "sheets", "ppt": "slides"}
_ZIPPED = (".docx", ".docm", ".xlsx", ".xlsm", ".pptx", ".pptm", ".zip")
_IMAGES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OLD_OFFICE_STREAMS = ("WordDocument", "Workbook", "Book", "PowerPoint Document")


class Format(Protocol):
    """A module in `formats`. Only one that lists pictures or attachments needs `part`."""

    def read(self, source: "Source") -> Contents: ...

    def part(self, source: "Source", key: str) -> bytes: ...


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)
    password: str | None = field(default=None, repr=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def format(self) -> Format:
        return cast(Format, import_module(f".formats.{self.format_name}", __package__))

    @cached_property
    def format_name(self) -> str:
        """The bytes outrank the name, since files get renamed."""
        data, suffix = self.data, self.suffix
        named = next((name for name, all_ in _BY_SUFFIX.items() if suffix in all_.split()), None)
        if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
            return "pdf"
        if data.startswith(_IMAGES):
            return "image"
        if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return self._zipped_format(named)
        if data.startswith(_OLD_OFFICE) and named != "outlook":
            return self._old_office_format()
        if data.startswith(b"{\\rtf") or (named == "converted" and b"<?mso-application" in data[:200]):
            return "converted"
        if suffix == ".pdf" or suffix in _ZIPPED:
            raise UnreadableError(f"it is damaged, or not a real {suffix} file")
        if named == "converted":  # web programs export HTML and text under Office's names
            return "mail" if data.startswith(b"MIME-") else "html" if b"<" in data[:20] else "plain"
        return named or "plain"

    def _old_office_format(self) -> str:
        if "EncryptedPackage".encode("utf-16-le") in self.data:
            raise UnreadableError("it is protected by a password; save a copy without one")
        if not any(stream.encode("utf-16-le") in self.data for stream in _OLD_OFFICE_STREAMS):
            raise UnreadableError(f"it is damaged, or there is no reader for {self.suffix} files")
        return "converted"

    @cached_property
    def archive(self) -> zipfile.ZipFile:
        archive = zipfile.ZipFile(io.BytesIO(self.data))
        # zipfile never yields more than a member's stated size, so the sum can be trusted.
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            raise too_large("unpacks to", limits.UNPACKED_BYTES)
        return archive

    def _zipped_format(self, named: str | None) -> str:
        names = self.archive.namelist()
        if "[Content_Types].xml" in names and "xl/workbook.bin" not in names:
            folders = {name.partition("/")[0] for name in names}
            for folder in _BY_FOLDER.keys() & folders:
                return _BY_FOLDER[folder]
        if named == "converted":
            return named
        if self.suffix not in (".zip", ".epub"):
            raise UnreadableError(f"it is damaged, or there is no reader for {self.suffix} files")
        return "archive"


def too_large(verb: str, limit: int) -> UnreadableError:
    return UnreadableError(f"it {verb} more than the limit of {limit // limits.MB:,} MB")
