"""Reading and writing the small files of a case."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ..errors import InputError
from .text import read_text
from .validation import first_fault

NewCase = tuple[str, Mapping[str, str | dict[str, Any]]]
"""A name, and the text or JSON of each file."""


def case_file(folder: Path, name: str) -> Path:
    """`folder / name`, in whichever letter case it was saved."""
    if (path := folder / name).exists() or not folder.is_dir():
        return path
    return next((found for found in sorted(folder.iterdir()) if found.name.lower() == name.lower()), path)


def read_json[M: BaseModel](path: Path, model: type[M]) -> M:
    """A JSON object as `model`, whatever the letter case of its keys, or an InputError that names the field."""
    if not path.is_file():
        raise InputError(f"{path} is missing.")
    try:
        fields = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise InputError(f"{path} must hold one JSON object, with {', '.join(model.model_fields)}.")
    return read_fields(fields, model, str(path))


def read_fields[M: BaseModel](fields: Mapping[str, Any], model: type[M], where: str) -> M:
    try:
        return model.model_validate({key.strip().lower(): value for key, value in fields.items() if value is not None})
    except ValidationError as error:
        fault = first_fault(error)
        known = f" The fields are {', '.join(model.model_fields)}." if fault.is_unknown_field else ""
        raise InputError(f"{where}: {fault}.{known}") from None


def write_cases(out: Path, cases: Iterable[NewCase]) -> list[Path]:
    """A folder for each name, with its files. Every case is checked first, and no file is ever overwritten."""
    folders: list[Path] = []
    contents: dict[Path, bytes] = {}
    uses = Counter[str]()
    for given, files in cases:
        name = re.sub(r"[\W_]+", "-", given)[:60].strip("-") or "case"
        uses[name.casefold()] += 1  # Some file systems ignore letter case.
        folders.append(out / (name if (use := uses[name.casefold()]) == 1 else f"{name}_{use}"))
        for file, content in files.items():
            text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False) + "\n"
            contents[folders[-1] / file] = text.encode()
    if not folders:
        raise InputError("That input holds nothing to make a case of.")
    if taken := next((path for path, data in contents.items() if path.exists() and path.read_bytes() != data), None):
        raise InputError(f"{taken} exists and holds something else. Choose another --out.")
    for path, data in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return folders
