"""A file's bytes, and the format that they are in."""

import hashlib
import io
import zipfile
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import PurePosixPath
from typing import Protocol, cast
from urllib.parse import unquote

from . import limits
from .contents import Contents, UnreadableError

_BY_SUFFIX = {
    "html": ".html .htm .xhtml",
    "mail": ".eml .mht .mhtml",
    "outlook": ".msg",
    "image": ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .avif .heic .heif .emf .wmf",
    "notebook": ".ipynb",
    "converted": ".doc .dot .rtf .odt .xls .xlsb .ods .ppt .pps .odp",
}
_NAMED = {suffix: name for name, suffixes in _BY_SUFFIX.items() for suffix in suffixes.split()}
_BY_FOLDER = {"word": "word", "xl": "sheets", "ppt": "slides"}
_ZIPPED = (".docx", ".docm", ".xlsx", ".xlsm", ".pptx", ".pptm", ".zip")
_IMAGES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OLD_OFFICE_STREAMS = ("WordDocument", "Workbook", "Book", "PowerPoint Document")


class Format(Protocol):
    """A module in `formats`. Only one that lists pictures or attachments needs `part`."""

    def read(self, source: Source) -> Contents: ...

    def part(self, source: Source, key: str) -> bytes: ...


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)
    password: str | None = field(default=None, repr=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def format(self) -> Format:
        return cast(Format, import_module(f".formats.{self.format_name}", __package__))

    @cached_property
    def format_name(self) -> str:
        """The bytes outrank the name, since files get renamed."""
        data, suffix = self.data, self.suffix
        named = _NAMED.get(suffix)
        if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
            return "pdf"
        if data.startswith(_IMAGES) or metafile_suffix(data):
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

    @cached_property
    def _members(self) -> dict[str, zipfile.ZipInfo]:
        return {_part_name(member.filename): member for member in self.archive.infolist()}

    def member(self, name: str) -> zipfile.ZipInfo | None:
        """A part of an Office file."""
        return self._members.get(_part_name(name))

    def _zipped_format(self, named: str | None) -> str:
        names = self._members
        if self.member("[Content_Types].xml") and not self.member("xl/workbook.bin"):
            folders = {name.partition("/")[0] for name in names}
            for folder in _BY_FOLDER.keys() & folders:
                return _BY_FOLDER[folder]
        if named == "converted":
            return named
        if self.suffix not in (".zip", ".epub"):
            raise UnreadableError(f"it is damaged, or there is no reader for {self.suffix} files")
        return "archive"


def metafile_suffix(data: bytes) -> str | None:
    """For a picture in one of Windows' drawing formats, as pasted charts and tables are."""
    if data[:4] == b"\1\0\0\0" and data[40:44] == b" EMF":
        return ".emf"
    return ".wmf" if data.startswith((b"\xd7\xcd\xc6\x9a", b"\1\0\x09\0\0\3")) else None


def _part_name(name: str) -> str:
    """Office opens parts whatever their letter case, slashes and percent signs."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def too_large(verb: str, limit: int) -> UnreadableError:
    return UnreadableError(f"it {verb} more than the limit of {limit // limits.MB:,} MB")
