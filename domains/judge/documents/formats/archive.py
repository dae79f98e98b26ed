"""A ZIP archive. Its files are read in memory, as attachments."""

from switch_tasks.toolkit.files import is_leftover

from .. import limits
from ..contents import Contents, UnreadableError
from ..source import Source, too_large

_ENCRYPTED = 0x1


def read(source: Source) -> Contents:
    names = [
        member.filename
        for member in source.archive.infolist()
        if not member.is_dir() and not any(map(is_leftover, member.filename.split("/")))
    ]
    if len(names) > limits.FILES:
        raise UnreadableError(f"it holds more than the limit of {limits.FILES:,} files")
    return Contents(attachments=[(name, name) for name in dict.fromkeys(names)])


def part(source: Source, key: str) -> bytes:
    member = source.archive.getinfo(key)
    if member.flag_bits & _ENCRYPTED:
        raise UnreadableError("it is protected by a password; unpack it first")
    if member.file_size > limits.FILE_BYTES:
        raise too_large("is", limits.FILE_BYTES)
    return source.archive.read(member)
