"""The one place where bytes become text."""

from pathlib import Path

from ..errors import InputError

# With more candidates, a short Western file is taken for Baltic or Thai.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "gb18030", "cp949"),
)
_PRIORS: dict[str | None, float] = {"cp1250": 0.5}  # a lone Western word often fits it a little better


def encoding_of(data: bytes, examined: int) -> str:
    """The likeliest common encoding, by the first `examined` bytes."""
    import chardet

    found = chardet.detect_all(data, True, max_bytes=examined, include_encodings=_ENCODINGS, compat_names=False)
    best = max(found, key=lambda each: each["confidence"] * _PRIORS.get(each["encoding"], 1))
    return best["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    """The text in `data`, in whichever common encoding it was saved, without a byte-order mark."""
    return data.decode(encoding_of(data, len(data) + 1), errors="replace")


def read_text(path: Path | str) -> str:
    """The text of a file, with line ends as `\\n`. Raises `InputError` if it cannot be opened."""
    try:
        return decode(Path(path).read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
