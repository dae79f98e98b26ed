"""Tables as people save them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, repeat
from pathlib import Path
from typing import IO, TYPE_CHECKING

from ..errors import InputError
from .terminal import plain
from .text import open_text

if TYPE_CHECKING:
    import _csv

MAX_CELL_CHARS = 50_000_000
_SEPARATORS = ",\t;|"
_NOT_TEXT = (".zst", ".zip", ".bz2", ".xz", ".7z", ".xlsx", ".xls", ".ods", ".parquet")
_SAMPLE_CHARS = 200_000
_SPOOLED_CHARS = 10_000_000
_HEADER_WITHIN = 100  # rows
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)

Column = str | tuple[str, ...]
"""A column's name, or the names that it may go by."""


class Row(dict[str, str]):
    """A row's trimmed cells under their `column_name`."""

    line: int
    """The line on which it starts."""
    headers: Mapping[str, str]
    """Each column's header as it was typed, under its `column_name`."""
    fault: str
    """What is wrong with it, if anything."""


def column_name(header: str) -> str:
    """A header as rows are keyed: `Game URL`, `game-url` and `GameUrl` all give `gameurl`, and `#` gives `no`."""
    return re.sub(r"[\W_]+", "", re.sub(r"#\s*$", "no", header.casefold()))


def read_table(
    path: Path | str, required: Sequence[Column], *, quoted: bool = True, lenient: bool = False
) -> Iterator[Row]:
    """The rows of a CSV or TSV file, plain or gzipped, below the header that has `required`.

    The separator and encoding are found; title rows and empty rows are skipped. Rows are read as they are asked
    for. With `quoted=False` quotation marks are ordinary characters. Raises `InputError`; with `lenient`, a row
    with too many cells has a `fault` instead.
    """
    path = Path(path)
    if path.suffix.lower() in _NOT_TEXT:
        raise InputError(f"{path} is not a CSV or TSV file. Unpack it, or save it as CSV.")
    return table_rows(_numbered_lines(path, required, quoted), required, source=str(path), lenient=lenient)


def table_rows(
    lines: Iterable[tuple[int, Sequence[str]]], required: Sequence[Column], *, source: str, lenient: bool = False
) -> Iterator[Row]:
    """As `read_table`, for numbered rows of cells that came from somewhere else."""
    filled = ((number, cells) for number, cells in lines if any(map(str.strip, cells)))
    first = list(islice(filled, _HEADER_WITHIN))
    index = _header_index([cells for _, cells in first], required)
    if index is None:
        if not required:
            raise InputError(f"{source} is empty. Add a header row, and rows below it.")
        wanted = ", ".join(_names(column)[0] for column in required)
        raise InputError(f"{source} has no header row. Add one that names these columns: {wanted}.")
    header = first[index][1]
    names = [column_name(cell) for cell in header]
    headers = dict(zip(names, map(str.strip, header), strict=True))
    for name in (column_name(name) for column in required for name in _names(column)):
        if names.count(name) > 1:
            raise InputError(f"{source} has two columns named {name!r}. Rename one.")
    for number, cells in chain(first[index + 1 :], filled):
        fault = ""
        if any(map(str.strip, cells[len(names) :])):
            fault = (
                f"{source}, line {number} has more cells than the header's {len(names)}. "
                "Put quotation marks around text that holds the separator."
            )
        if fault and not lenient:
            raise InputError(fault)
        if cells == header:  # repeated where files were joined
            continue
        row = Row(zip(names, chain(map(str.strip, cells), repeat("")), strict=False))
        row.line, row.headers, row.fault = number, headers, fault
        yield row


def split_table(text: str) -> list[list[str]]:
    """The cells of a table with an unknown header, by the separator that gives the evenest rows."""
    text, separators = _without_hint(text)

    def evenness(separator: str) -> int:
        widths = Counter(len(cells) for cells in _sample(text, separator) if len(cells) > 1)
        return max(widths.values(), default=0)

    try:
        # In a tie the comma loses: it is also a decimal mark.
        return list(_reader(_lines(text), max(reversed(separators), key=evenness)))
    except csv.Error:
        return [[line] for line in text.splitlines()]


def write_csv(out: IO[str], rows: Iterable[Mapping[str, object]]) -> None:
    """What a spreadsheet would run gets a leading apostrophe, and control characters are replaced."""
    columns: dict[str, None] = {}
    # The header needs every row, and there may be millions.
    with tempfile.SpooledTemporaryFile(_SPOOLED_CHARS, "w+") as spool:
        for row in rows:
            columns |= dict.fromkeys(row)
            print(json.dumps(dict(row), default=str), file=spool)
        spool.seek(0)
        writer = csv.writer(out)
        writer.writerow(map(_inert, columns))
        writer.writerows([_inert(row.get(column)) for column in columns] for row in map(json.loads, spool))


def csv_text(rows: Iterable[Mapping[str, object]]) -> str:
    write_csv(out := io.StringIO(), rows)
    return out.getvalue()


def _inert(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = plain(value.replace("\r\n", "\n"))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _numbered_lines(path: Path, required: Sequence[Column], quoted: bool) -> Iterator[tuple[int, list[str]]]:
    with open_text(path) as file:
        start, separators = _without_hint(file.read(_SAMPLE_CHARS) + file.readline())
        number = 1
        try:
            separator = _separator(start, separators, required, quoted)
            reader = _reader(chain(_lines(start), file), separator, quoted, strict=True)
            for cells in reader:
                yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{path}, line {number}: {error}. Check the quotation marks from there on: "
                'a quoted cell ends with ", and a mark inside it is written "".'
            ) from None


def _separator(text: str, candidates: str, required: Sequence[Column], quoted: bool) -> str:
    def header_width(separator: str) -> int:
        sample = _sample(text, separator, quoted)
        index = _header_index(sample, required)
        return 0 if index is None else len(sample[index])

    def first_even_rows(separator: str) -> tuple[int, int]:
        """The sooner and the wider, the better: later ones may be lines inside a quoted cell."""
        widths = enumerate(pairwise(map(len, _sample(text, separator, quoted))))
        return next(((-index, a) for index, (a, b) in widths if a == b > 1), (-_HEADER_WITHIN, 0))

    separator = max(candidates, key=header_width if required else first_even_rows)
    return "\x1f" if header_width(separator) == 1 else separator  # in a lone column, commas are text


def _without_hint(text: str) -> tuple[str, str]:
    """The text less Excel's `sep=;` line, and the separators worth trying."""
    hint = _EXCEL_HINT.match(text)
    return ("\n" + text[hint.end() :], hint[1]) if hint else (text, _SEPARATORS)


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def _reader(lines: Iterable[str], separator: str, quoted: bool = True, strict: bool = False) -> _csv.Reader:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARS))
    mark = '"' if quoted else None
    return csv.reader(lines, delimiter=separator, quotechar=mark, strict=strict, skipinitialspace=True)


def _sample(text: str, separator: str, quoted: bool = True) -> list[list[str]]:
    return list(islice(filter(any, _reader(_lines(text[:_SAMPLE_CHARS]), separator, quoted)), _HEADER_WITHIN))


def _header_index(rows: Sequence[Sequence[str]], required: Sequence[Column]) -> int | None:
    """A title may read like a header, so a fuller header that most rows after it bear out is preferred."""
    filled = [sum(map(bool, cells)) for cells in rows]
    if not required:
        return next((index for index, count in enumerate(filled) if 2 * count > max(filled)), None)
    found = [index for index, cells in enumerate(rows) if _is_header(cells, required)]
    borne_out = [n for n in found[1:] if 2 * sum(count > 1 for count in filled[n + 1 :]) >= len(rows) - n > 1]
    wanted = {column_name(name) for column in required for name in _names(column)}

    def rank(index: int) -> tuple[int, int]:
        named = wanted.intersection(map(column_name, rows[index]))
        return len(named), filled[index] + (not rows[index][0])  # pandas leaves the first header empty

    return max(found[:1] + borne_out, key=rank, default=None)


def _names(column: Column) -> tuple[str, ...]:
    return (column,) if isinstance(column, str) else column


def _is_header(cells: Sequence[str], required: Sequence[Column]) -> bool:
    names = set(map(column_name, cells))
    return all(names.intersection(map(column_name, _names(column))) for column in required)
