"""From a rubric file, of whichever type, to plain lists and dicts."""

import json
import re
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from switch_tasks import InputError
from switch_tasks.toolkit.tables import column_name, read_table, table_rows
from switch_tasks.toolkit.text import read_text

from ..documents import UnreadableError, libreoffice, read_document
from ..documents.source import Source
from .checklists import Lines, checklist_items, tables
from .fields import CRITERION, parsed_rubric
from .rows import table_items
from .scoring import Rubric

MAX_BYTES = 20_000_000


def read_rubric(path: Path | str) -> Rubric:
    """Raises `InputError`, which names the file, the item and the mend."""
    path = Path(path)
    parse = _PARSERS.get(path.suffix.lower())
    try:
        if parse is None:
            raise InputError(f"a rubric's name ends in one of {' '.join(_PARSERS)}.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over the limit of {MAX_BYTES // 10**6} MB.")
        if not path.read_bytes().strip():
            raise InputError("it is empty.")
        return parsed_rubric(parse(path), may_be_autorubric=parse in (_json, _yaml))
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
    raise InputError(message if str(path) in message else f"{path}: {message}")


def rubric_from(value: object, where: str) -> Rubric:
    """A rubric held in memory: items, a tree, JSON text or a checklist. `where` starts each error's message."""
    if isinstance(value, Rubric):
        return value
    try:
        if isinstance(value, str):
            is_json = re.match(r'\s*(\{|\[\s*[{"])', value)
            value = json.loads(value, parse_float=str) if is_json else list(checklist_items(value)) or [value]
        return parsed_rubric(value, may_be_autorubric=True)
    except (InputError, ValueError) as error:
        raise InputError(f"{where}: {error}") from None


def _json(path: Path) -> object:
    # Numbers stay as typed, since 1.10 is not the id 1.1.
    return json.loads(read_text(path), parse_float=str, strict=False)


def _json_lines(path: Path) -> object:
    lines = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            lines += [json.loads(line, parse_float=str)] if line.strip() else []
        except json.JSONDecodeError as error:
            error.lineno = number
            raise
    if sum(isinstance(line, dict) and "rubrics" in line for line in lines) > 1:
        raise InputError("it holds the rubrics of several tasks. Give each case its own line.")
    return lines[0] if len(lines) == 1 else lines


def _yaml(path: Path) -> object:
    import yaml

    class AsTyped(yaml.BaseLoader):
        """Keeps `no` and `1.10` as text, but knows an empty value."""

    AsTyped.add_implicit_resolver("null", re.compile("(~|null)$"), list("~n"))
    AsTyped.add_constructor("null", lambda *_: None)
    try:
        return yaml.load(read_text(path), AsTyped)
    except yaml.YAMLError as error:
        raise InputError(f"it is not valid YAML: {' '.join(str(error).split())}") from None


def _csv(path: Path) -> object:
    return table_items(read_table(path, [CRITERION]))


def _workbook(path: Path) -> object:
    from ..documents.formats.sheets import visible_tables

    source = Source(path.name, path.read_bytes())
    try:
        if source.format_name != "sheets":
            source = libreoffice.convert(source, "xlsx")
        sheets = [(name, lines) for name, lines in visible_tables(source) if _has_header(lines)]
    except (zipfile.BadZipFile, KeyError, SyntaxError):
        raise InputError("it is damaged. Save it again as .xlsx.") from None
    if not sheets:
        raise InputError("no sheet has a header row. Add one with a column named criterion.")
    return _from_tables(path, sheets)


def _from_tables(path: Path, named: Sequence[tuple[str | None, Lines]]) -> object:
    """Among several tables, each one's name is a category."""
    return [
        table_items(table_rows(lines, [CRITERION], source=str(path)), name if len(named) > 1 else None)
        for name, lines in named
    ]


def _has_header(lines: Lines) -> bool:
    return any(column_name(cell) in CRITERION for _, cells in lines for cell in cells)


def _checklist(path: Path, text: str | None = None) -> object:
    text = read_text(path) if text is None else text
    if named := [(heading, lines) for heading, lines in tables(text) if _has_header(lines)]:
        return _from_tables(path, named)
    if items := list(checklist_items(text)):
        return items
    raise InputError("it has no items. Start each with '- ', '1. ' or a weight such as '[+2]'.")


def _word(path: Path) -> object:
    document = read_document(path)
    if document.unreadable:
        raise UnreadableError(document.unreadable)
    marks = {"heading": "## ", "paragraph": "", "row": "| "}
    body = (marks[block.kind] + block.text for block in document.blocks if block.kind in marks)
    return _checklist(path, "\n\n".join(body))


_PARSERS: dict[str, Callable[[Path], object]] = {
    ".json": _json,
    ".jsonl": _json_lines,
    **dict.fromkeys((".yaml", ".yml"), _yaml),
    **dict.fromkeys((".csv", ".tsv"), _csv),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), _workbook),
    **dict.fromkeys((".md", ".markdown", ".txt"), _checklist),
    ".docx": _word,
}
