"""The one place where bytes become text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TextIO, cast

from ..errors import InputError

MAX_FILE_BYTES = 1_500_000_000
_CHUNK_BYTES = 1_000_000
# With more candidates, a short Western file is taken for Baltic or Thai.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "gb18030", "cp949"),
)
_PRIORS: dict[str | None, float] = {"cp1250": 0.5}  # a lone Western word often fits it a little better


def _encoding_of(data: bytes, examined: int) -> str:
    """The likeliest common encoding, by the first `examined` bytes."""
    import chardet

    found = chardet.detect_all(data, True, max_bytes=examined, include_encodings=_ENCODINGS, compat_names=False)
    best = max(found, key=lambda each: each["confidence"] * _PRIORS.get(each["encoding"], 1))
    return best["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    """The text in `data`, in whichever common encoding it was saved, without a byte-order mark."""
    return data.decode(_encoding_of(data, len(data) + 1), errors="replace")


def read_text(path: Path | str) -> str:
    """The text of a file, with line ends as `\\n`. Raises `InputError` if it cannot be opened."""
    try:
        return decode(Path(path).read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def open_text(path: Path | str) -> Iterator[TextIO]:
    """A file of any size, plain or gzipped, to be read line by line with its own line ends. Raises `InputError`."""
    encoding = _file_encoding(Path(path))
    with _opened(Path(path)) as binary, io.TextIOWrapper(binary, encoding, errors="replace", newline="") as file:
        yield file


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield cast(IO[bytes], file)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', 0) or error}.") from None


def _file_encoding(path: Path) -> str:
    """Told from the parts that are not ASCII, however late they come."""
    sample = b""
    with _opened(path) as file:
        for chunk in iter(partial(file.read, _CHUNK_BYTES), b""):
            if file.tell() > MAX_FILE_BYTES:
                raise InputError(f"{path} is over {MAX_FILE_BYTES // 10**6:,} MB. Split it.")
            if not sample or (len(sample) <= 3 * _CHUNK_BYTES and not chunk.isascii()):
                sample += chunk
    return _encoding_of(sample, 3 * _CHUNK_BYTES)
