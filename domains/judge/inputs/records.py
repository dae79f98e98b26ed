"""A dataset file as records, read one at a time: JSON Lines, JSON, CSV or Excel."""

import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from switch_tasks import InputError, local_copy
from switch_tasks.toolkit.tables import Row, column_name, read_table, table_rows
from switch_tasks.toolkit.text import open_text

from .turns import conversation_in

JSON_CHARS = 500_000_000
"""A JSON file is read whole. JSON Lines has no such limit."""
LINE_CHARS = 50_000_000
_LISTS = ("items", "rows", "data", "examples", "samples", "tasks", "cases", "records", "answers", "results")
_WORKBOOKS = (".xlsx", ".xlsm")
_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", *_WORKBOOKS)


@dataclass(frozen=True)
class Record:
    where: str
    """Its file and line."""
    number: int
    fields: dict[str, Any]
    """Under their `column_name`, without empty ones."""
    fault: str = ""


def is_dataset_name(path: Path) -> bool:
    return _suffix(path) in _SUFFIXES


def read_records(location: str, columns: tuple[str, ...]) -> Iterator[Record]:
    """A table's header is the row that names any of `columns`."""
    path = local_copy(location)
    if not path.is_file():
        raise InputError(f"{location} is not a file. Check the path.")
    if not is_dataset_name(path):
        raise InputError(f"{location} is not a dataset. Save it as JSON Lines, JSON, CSV or .xlsx.")
    if _suffix(path) in _WORKBOOKS:
        return _workbook(path, location, columns)
    if _suffix(path) in (".csv", ".tsv"):
        return _table(read_table(path, [columns], lenient=True), f"{location}, line")
    return _json_lines(path, location) if _has_a_row_a_line(path) else _json(path, location)


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _has_a_row_a_line(path: Path) -> bool:
    """Either form turns up under either name."""
    with open_text(path) as file:
        lines = filter(str.strip, iter(lambda: file.readline(JSON_CHARS), ""))
        first, second = next(lines, "").strip(), next(lines, "").strip()
    if _suffix(path) == ".json":
        return first.endswith("}") and second.startswith("{")
    return first not in ("[", "{")


def _json_lines(path: Path, location: str) -> Iterator[Record]:
    with open_text(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(LINE_CHARS), ""), 1):
            where = f"{location}, line {number}"
            if len(line) == LINE_CHARS:
                raise InputError(f"{where} is over {LINE_CHARS // 10**6} million characters. Put its answer in a file.")
            try:
                value = _parsed(line) if line.strip() and not line.startswith("```") else []
            except json.JSONDecodeError as error:
                yield Record(where, number, {}, f"it is not valid JSON ({error.msg}). A row takes exactly one line.")
            else:
                yield from (_record(where, number, row) for row in (value if isinstance(value, list) else [value]))


def _json(path: Path, location: str) -> Iterator[Record]:
    with open_text(path) as file:
        text = file.read(JSON_CHARS)
    if len(text) == JSON_CHARS:
        raise InputError(f"{location} is over {JSON_CHARS // 10**6} MB. Save it as JSON Lines.")
    try:
        value = _parsed(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{location}, line {error.lineno} is not valid JSON ({error.msg}).") from None
    return (_record(f"{location}, row {number}", number, row) for number, row in enumerate(_rows_in(value), 1))


def _parsed(text: str) -> Any:
    try:
        value = json.loads(text, strict=False, parse_constant=lambda _: None)
        if re.search(r"\\u[dD][89a-fA-F]", text):  # Half an emoji, from a reply that was cut, cannot be stored.
            return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        return value
    except RecursionError:
        raise json.JSONDecodeError("it is nested too deeply", "", 0) from None


def _rows_in(value: Any) -> Iterable[Any]:
    """A list of rows; an object with such a list, whose other fields they share; rows by id; or one row."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    for name, rows in value.items():
        if column_name(name) in _LISTS and isinstance(rows, list):
            shared = {key: each for key, each in value.items() if key not in (name, "id")}
            return (shared | _filled(row) if isinstance(row, dict) else row for row in rows)
    if all(isinstance(row, dict) for row in value.values()):
        return ({"id": id} | row for id, row in value.items())
    return [value]


def _record(where: str, number: int, row: object) -> Record:
    if not isinstance(row, dict):
        return Record(where, number, {}, 'it is not a JSON object. A row looks like {"id": ..., "answer": ...}.')
    return Record(where, number, {column_name(name): value for name, value in _filled(row).items()})


def _filled(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in row.items() if value is not None}


def _workbook(path: Path, location: str, columns: tuple[str, ...]) -> Iterator[Record]:
    from ..documents import UnreadableError
    from ..documents.formats.sheets import visible_tables
    from ..documents.source import Source

    try:
        sheets = list(visible_tables(Source(path.name, path.read_bytes())))
    except (zipfile.BadZipFile, KeyError, SyntaxError, UnreadableError) as error:
        raise InputError(f"{location} cannot be read ({error}). Save it again as .xlsx, or as CSV.") from None
    for name, lines in sheets:
        if any(column_name(cell) in columns for _, cells in lines[:100] for cell in cells):
            rows = table_rows(lines, [columns], source=location, lenient=True)
            yield from _table(rows, f"{location}, sheet {name}, row")


def _table(rows: Iterable[Row], place: str) -> Iterator[Record]:
    for row in rows:
        yield Record(
            f"{place} {row.line}", row.line, {name: _cell(text) for name, text in row.items() if text}, row.fault
        )


def _cell(text: str) -> Any:
    """A cell is text, unless it spells out turns or files."""
    if re.match(r'\{\s*"files"\s*:', text):
        with suppress(ValueError):
            return _parsed(text)
    return conversation_in(text) or text
