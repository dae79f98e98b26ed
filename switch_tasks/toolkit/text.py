"""The one place where bytes become text."""

from pathlib import Path

from ..errors import InputError

# With more candidates, a short Western file is taken for Baltic, Thai or Polish.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "gb18030", "cp949"),
)


def decode(data: bytes) -> str:
    """The text in `data`, in whichever common encoding it was saved, without a byte-order mark."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return data.decode(found["encoding"] or "utf-8", errors="replace")


def read_text(path: Path | str) -> str:
    """The text of a file, with line ends as `\\n`. Raises `InputError` if it cannot be opened."""
    try:
        return decode(Path(path).read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
