"""The right answers for a case: its labels.json, and reviewers' corrections. No model is ever shown them."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError, field_validator

from switch_tasks import CaseRecord, InputError
from switch_tasks.toolkit.text import read_text
from switch_tasks.toolkit.validation import first_fault

LABELS = "labels.json"
_VERDICTS = {"met": True, "unmet": False, "not met": False, "pass": True, "fail": False}


class Place(BaseModel):
    file: str | None = None
    page: int | None = None
    quote: str | None = None


class Label(BaseModel):
    met: bool
    evidence: list[Place] = []
    label_origin: str = ""
    corrected: bool = False
    """Whether a reviewer gave it, in the viewer."""

    @field_validator("met", mode="before")
    @classmethod
    def _from_word(cls, value: object) -> object:
        return _VERDICTS.get(value.strip().lower(), value) if isinstance(value, str) else value

    @property
    def model_labelled(self) -> bool:
        return self.label_origin.lower().startswith("model")


def read_labels(folder: Path) -> dict[str, Label]:
    """By item id; none without the file. Raises InputError if it is malformed."""
    path = next((path for path in folder.iterdir() if path.name.lower() == LABELS), None)
    if path is None:
        return {}
    try:
        stored = json.loads(read_text(path))
        if isinstance(stored, list):
            stored = {str(entry["id"]): entry for entry in stored}
        return _parsed(stored, str(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: line {error.lineno} is not valid JSON: {error.msg}.") from None
    except (AttributeError, KeyError, TypeError, RecursionError):
        raise InputError(f'{path} should look like {{"ITEM_ID": {{"met": true}}}}.') from None


def case_labels(record: CaseRecord) -> dict[str, Label]:
    """A recorded case's labels, with corrections in place of those they overrule. Its folder may be gone."""
    folder = case_folder(record)
    labels = read_labels(folder) if folder else {}
    for id, said in _parsed(record.corrections(), f"The corrections of {record.id}").items():
        evidence = labels[id].evidence if id in labels and labels[id].met == said.met else []
        labels[id] = Label(met=said.met, evidence=evidence, corrected=True)
    return labels


def case_folder(record: CaseRecord) -> Path | None:
    with suppress(InputError):
        return record.case_folder()
    return None


def _parsed(stored: dict[str, Any], where: str) -> dict[str, Label]:
    labels = {}
    for id, entry in stored.items():
        fields = entry if isinstance(entry, dict) else {"met": entry}
        if fields.get("met", ...) is None:  # not labelled yet
            continue
        try:
            labels[id] = Label.model_validate({name: value for name, value in fields.items() if value is not None})
        except ValidationError as error:
            raise InputError(f"{where}: item {id}, {first_fault(error)}.") from None
    return labels
