"""The right answers for a case: its labels, and reviewers' corrections. No model is ever shown them."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from switch_tasks import CaseRecord, InputError
from switch_tasks.toolkit.text import read_text
from switch_tasks.toolkit.validation import first_fault

from ..rubric import Item, Verdict, read_rubric, rubric_from
from ..rubric.items import Points
from .items import earned

LABELS = "labels.json"
Graded = Mapping[str, Any]
"""An item of an outcome. For a case that has none, the rubric's item, with no verdict."""

_WORDS: dict[str, dict[str, bool | None]] = {
    **{word: {"met": True} for word in ("met", "pass")},
    **{word: {"met": False} for word in ("unmet", "not met", "fail")},
    **{word: {"applies": False} for word in ("not applicable", "n/a", "na")},
    **{word: {"met": None} for word in ("", "cannot assess")},
}


class Place(BaseModel):
    file: str | None = None
    page: int | None = None
    quote: str | None = None


class Label(BaseModel):
    met: bool = False
    """For an item with levels, whether it has the top one."""
    score: Points | None = None
    applies: bool = True
    evidence: list[Place] = []
    label_origin: str = ""
    corrected: bool = False
    """Whether a reviewer gave it, in the viewer."""

    @property
    def model_labelled(self) -> bool:
        return self.label_origin.lower().startswith("model")

    def verdict(self, item: Graded) -> Verdict:
        if not self.applies:
            return "not applicable"
        if self.score is not None and item.get("levels"):
            return rubric_item("", item).verdict_at(self.score)
        return "met" if self.met else "unmet"

    def agrees_with(self, item: Graded) -> bool:
        """For an item with levels, on the exact level."""
        return item.get("verdict") == self.verdict(item) and item.get("level") == self.score


def rubric_item(id: str, item: Graded) -> Item:
    """As much of the rubric's item as scoring needs."""
    kept = {name: item[name] for name in ("weight", "levels") if item.get(name) is not None}
    return Item(id=id, criterion=item.get("criterion", ""), **kept)


def given_labels(record: CaseRecord) -> dict[str, Label]:
    """By item id, those of a case's row or its labels.json. Raises InputError if they are malformed."""
    if (row := record.row()) is not None:
        return _labels(row.get("labels"), record, f"The labels of {record.id}")
    folder = case_folder(record)
    path = next((path for path in folder.iterdir() if path.name.lower() == LABELS), None) if folder else None
    return _labels(read_text(path), record, str(path)) if path else {}


def earned_by_labels(record: CaseRecord, items: Mapping[str, Graded]) -> dict[str, float]:
    """What each item earns by its given label. `score` is where malformed labels are named."""
    try:
        labels = {id: label for id, label in given_labels(record).items() if id in items}
    except InputError:
        return {}
    shares = {id: earned(items[id], label.verdict(items[id]), label.score) for id, label in labels.items()}
    return {id: share for id, share in shares.items() if share is not None}


def case_labels(record: CaseRecord) -> dict[str, Label]:
    """A recorded case's labels, with corrections in place of those they overrule. Its folder may be gone."""
    labels, corrections = given_labels(record), record.corrections()
    for id, said in corrected_labels(corrections, graded_items(record) if corrections else {}).items():
        evidence = labels[id].evidence if id in labels and labels[id].met == said.met else []
        labels[id] = said.model_copy(update={"evidence": evidence})
    return labels


def corrected_labels(corrections: Mapping[str, Any], items: Mapping[str, Graded]) -> dict[str, Label]:
    """Less those that no longer fit, as when the item's levels have been changed since."""
    labels = {}
    for id, entry in corrections.items():
        with suppress(InputError):
            if label := _label(entry, items.get(id, {})):
                labels[id] = label.model_copy(update={"corrected": True})
    return labels


def graded_items(record: CaseRecord) -> dict[str, Graded]:
    """A case's items: from its outcome, or else from its rubric."""
    result = record.result()
    if result and result.outcome:
        return dict(result.outcome["items"])
    if (row := record.row()) is None:
        return _folder_items(case_folder(record))
    with suppress(InputError):  # a bad rubric may be why the case failed
        return {item.id: item.model_dump() for item in rubric_from(row.get("rubric"), record.id).items}
    return {}


def case_folder(record: CaseRecord) -> Path | None:
    with suppress(InputError):
        return record.case_folder()
    return None


def rubric_files(folder: Path | None) -> Iterator[Path]:
    return (path for path in (folder.iterdir() if folder else ()) if path.stem.lower() == "rubric")


def _folder_items(folder: Path | None) -> dict[str, Graded]:
    for path in rubric_files(folder):
        with suppress(InputError):
            return {item.id: item.model_dump() for item in read_rubric(path).items}
    return {}


def _labels(stored: Any, record: CaseRecord, where: str) -> dict[str, Label]:
    if not stored:
        return {}
    items, labels = graded_items(record), {}
    for id, entry in _by_id(stored, list(items), where).items():
        try:
            label = _label(entry, items.get(id, {}))
        except InputError as error:
            raise InputError(f"{where}: item {id}, {error}.") from None
        if label:
            labels[id] = label
    return labels


def _by_id(stored: Any, ids: list[str], where: str) -> dict[str, Any]:
    """From an object, a list of objects with ids, or a list in the rubric's order."""
    try:
        stored = json.loads(stored) if isinstance(stored, str) else stored
    except json.JSONDecodeError as error:
        raise InputError(f"{where}: line {error.lineno} is not valid JSON: {error.msg}.") from None
    except RecursionError:
        raise InputError(f"{where}: it is nested too deeply.") from None
    if isinstance(stored, dict):
        return {str(id): entry for id, entry in stored.items()}
    if not isinstance(stored, list):
        raise InputError(f'{where} should look like {{"ITEM_ID": {{"met": true}}}}.')
    if all(isinstance(entry, dict) and "id" in entry for entry in stored):
        return {str(entry["id"]): entry for entry in stored}
    if ids and len(ids) != len(stored):
        raise InputError(f"{where}: the list has {len(stored)} for {len(ids)} items. Give null for an item with none.")
    return dict(zip(ids or map(str, range(1, len(stored) + 1)), stored, strict=True))


def _label(entry: object, item: Graded) -> Label | None:
    """None for an item that is not labelled yet."""
    fields = _fields(entry, item)
    if not fields.keys() & {"met", "score", "applies"}:
        raise InputError('give "met", "score" or "applies"')
    if fields.get("met") is None and fields.get("score") is None and fields.get("applies") in (None, True):
        return None
    try:
        label = Label.model_validate({name: value for name, value in fields.items() if value is not None})
    except ValidationError as error:
        raise InputError(str(first_fault(error))) from None
    return _on_its_scale(label, item)


def _fields(entry: object, item: Graded) -> dict[str, Any]:
    """A bare value or a word stands for the field that it means."""
    fields = dict(entry) if isinstance(entry, dict) else {"met": entry}
    said, levels = fields.get("met"), item.get("levels") or ()
    if said is None or isinstance(said, bool):
        return fields
    word = str(said).strip().casefold()
    named = {(level.get("label") or level["description"]).casefold(): level["score"] for level in levels}
    del fields["met"]
    if word in named and isinstance(said, str):
        return fields | {"score": named[word]}
    if word.replace("_", " ") in _WORDS or word.startswith("n/a"):
        return fields | _WORDS.get(word.replace("_", " "), _WORDS["n/a"])
    return fields | {"score" if levels or (not item and isinstance(said, int | float)) else "met": said}


def _on_its_scale(label: Label, item: Graded) -> Label:
    """With `met` and `score` saying the same."""
    if not label.applies:
        return label.model_copy(update={"met": False, "score": None})
    if not item:
        return label.model_copy(update={"met": label.met or label.score == 1})
    levels = [level["score"] for level in item.get("levels") or ()]
    scale = levels or [0, 1]
    score = scale[-1 if label.met else 0] if label.score is None else label.score
    if score not in scale:
        raise InputError(f"the score {score:g} is not one of {', '.join(f'{each:g}' for each in scale)}")
    return label.model_copy(update={"met": score == scale[-1], "score": score if levels else None})
