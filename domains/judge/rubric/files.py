"""Reading a rubric from a file of any type, or from memory."""

import ast
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from switch_tasks import InputError
from switch_tasks.toolkit.tables import read_table, split_table
from switch_tasks.toolkit.text import read_text

from ..documents import Block, UnreadableError, libreoffice, read_document
from ..documents.source import Source
from .checklists import checklist_items
from .levels.drafts import level_heading
from .levels.scales import title_of_scale
from .markup import is_json, json_data, json_lines, yaml_data
from .names import CRITERION, KNOWN, OVERALL, field_name, quoted
from .scoring import Rubric
from .tables.finding import grid_of
from .tables.rows import grid_items, row_items, table_items
from .trees import parsed_rubric

MAX_BYTES = 20_000_000
_DATA = (".json", ".yaml", ".yml")
_YAML = re.compile(r"^[- ]*(criterion|requirement|levels|items|rubric):", re.MULTILINE)


def is_named_as_rubric(path: Path) -> bool:
    has_the_word = re.search(r"rubric|criteria|checklist|(?<![a-z])grid(?![a-z])", path.stem.lower())
    return bool(has_the_word) and path.is_file() and path.suffix.lower() in _PARSERS


def read_rubric(path: Path | str) -> Rubric:
    """Raises `InputError`, which names the file, the item and the remedy."""
    path, notes = Path(path), list[str]()
    parse = _PARSERS.get(path.suffix.lower())
    with _naming(str(path)):
        if parse is None:
            raise InputError(f"a rubric's name ends in one of {' '.join(_PARSERS)}.")
        _check_size(path.stat().st_size)
        if not path.read_bytes().strip():
            raise InputError("it is empty.")
        return parsed_rubric(parse(path, notes), notes, may_be_autorubric=path.suffix.lower() in _DATA)


def rubric_from(value: object, where: str) -> Rubric:
    """A rubric held in memory: items, a tree, or text of any kind. `where` starts each error's message."""
    if isinstance(value, Rubric):
        return value
    notes: list[str] = []
    with _naming(where):
        return parsed_rubric(_text(value, notes) if isinstance(value, str) else value, notes, may_be_autorubric=True)


@contextmanager
def _naming(where: str) -> Iterator[None]:
    try:
        yield
        return
    except InputError as error:
        message = str(error)
    except json.JSONDecodeError as error:
        message = f"line {error.lineno} is not valid JSON ({error.msg}). Look for a comment, a code fence or a comma."
    except RecursionError:
        message = "it is nested too deeply."
    except OSError as error:
        message = f"{error.strerror}."
    except (UnreadableError, ValueError) as error:
        message = f"{error}."
    raise InputError(message if message.startswith((where, f"Cannot read {where}")) else f"{where}: {message}")


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"it is over the limit of {MAX_BYTES // 10**6} MB.")


def _text(text: str, notes: list[str]) -> object:
    """A cell of a dataset. With no marks of a list, each line is an item, unless it is a wrapped sentence."""
    _check_size(len(text))
    if re.match(r"\s*(\[\s*)?\{?\s*'", text):  # a list or a dict, as pandas writes it into CSV
        with suppress(ValueError, SyntaxError, TypeError, MemoryError):
            if isinstance(value := ast.literal_eval(text.strip()), list | dict):
                return value
    if is_json(text):
        return json_data(text)
    if _YAML.search(text):
        return yaml_data(text, notes)
    found: list[str] = []
    if items := checklist_items(text, found):
        notes += found
        return items
    return [line for line in re.split(r"\n(?!\s*[a-z])", text) if line.strip()]


def _csv(path: Path, notes: list[str]) -> object:
    if grid := grid_of(list(enumerate(split_table(read_text(path)), 1)), OVERALL):
        return grid_items(grid, notes)
    return row_items(read_table(path, [CRITERION]), notes)


def _workbook(path: Path, notes: list[str]) -> object:
    from ..documents.formats.sheets import visible_tables

    source = Source(path.name, path.read_bytes())
    try:
        if source.format_name != "sheets":
            source = libreoffice.convert(source, "xlsx")
        sheets = dict(visible_tables(source))
    except zipfile.BadZipFile, KeyError, SyntaxError:
        raise InputError("it is damaged. Save it again as .xlsx.") from None
    found = {}
    for name, lines in sheets.items():
        if (items := table_items(lines, title_of_scale(name), notes)) is not None:
            found[name] = items
        elif sum(len(cells) > 1 for _, cells in lines) > 1:
            notes.append(f"The sheet {quoted(name)} was not read, as it has no column named criterion.")
    if not found:
        raise InputError("no sheet has a header row. Add one with a column named criterion.")
    return [{"category": name if len(found) > 1 else None, "items": items} for name, items in found.items()]


def _checklist(path: Path, notes: list[str], text: str | None = None) -> object:
    if items := checklist_items(read_text(path) if text is None else text, notes):
        return items
    raise InputError("it has no items. Start each with '- ', '1. ' or a weight such as '[+2]'.")


def _word(path: Path, notes: list[str]) -> object:
    document = read_document(path)
    if document.unreadable:
        raise UnreadableError(document.unreadable)
    notes += (f"Hidden text was not read: {quoted(text)}." for text in document.hidden)
    lines = []
    for before, block in zip([None, *document.blocks], document.blocks, strict=False):
        if block.kind == "row":
            starts_table = block.header is None and not (before and _continues_table(before, block))
            lines += [f"| {block.text}", *(["|-|"] if starts_table else [])]
        elif block.kind in ("heading", "paragraph"):
            lines += ["", f"## {block.text}" if block.kind == "heading" else block.text, ""]
    return _checklist(path, notes, "\n".join(lines))


def _continues_table(before: Block, row: Block) -> bool:
    """After an empty row, a document's reader takes the next for a header, whatever it holds."""
    cells = row.text.split(" | ")
    is_header = any(field_name(cell) in KNOWN for cell in cells) or sum(map(bool, map(level_heading, cells))) > 1
    return before.kind == "row" and len(before.text.split(" | ")) == len(cells) and not is_header


_PARSERS: dict[str, Callable[[Path, list[str]], object]] = {
    ".json": lambda path, _: json_data(read_text(path)),
    ".jsonl": lambda path, _: json_lines(read_text(path)),
    **dict.fromkeys((".yaml", ".yml"), lambda path, notes: yaml_data(read_text(path), notes)),
    **dict.fromkeys((".csv", ".tsv"), _csv),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), _workbook),
    **dict.fromkeys((".md", ".markdown", ".txt"), _checklist),
    ".docx": _word,
}
