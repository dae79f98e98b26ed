"""The right answers for a case: its labels.json, and reviewers' corrections. No model is ever shown them."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError, field_validator

from switch_tasks import BoolAnswer, CaseRecord, ChoiceAnswer, ChoiceQuestion, Example, InputError, read_text

LABELS = "labels.json"
_VERDICTS = {"met": True, "unmet": False, "not met": False, "pass": True, "fail": False}
_SHARED_WORDS = 8  # so many in a row make two quotes the same place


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


def examples(record: CaseRecord, recorded: list[Example]) -> list[Example]:
    """`Domain.examples`. A label is about an item, and is passed on to those of its questions that it settles."""
    result, labels = record.result(), case_labels(record)
    items = result.outcome["items"] if result and result.outcome else {}
    by_key = {items[id]["key"] if id in items else id: label for id, label in labels.items()}
    asked = defaultdict(list)
    for example in recorded:
        asked[example.id.partition(".")[0]].append(example)
    return [each for key, own in asked.items() for each in (_mended(own, by_key[key]) if key in by_key else own)]


def _mended(asked: list[Example], label: Label) -> list[Example]:
    """One item's questions. A pass needs one check that supports it, and a breach one window that holds it."""
    roles = {_role(each) for each in asked}
    everywhere: tuple[str, ...]
    if label.met:
        everywhere, somewhere = ("breaks", "denies"), "meets"
    elif "breaks" not in roles:
        everywhere, somewhere = ("meets",), None
    elif "meets" not in roles:
        everywhere, somewhere = (), "breaks"
    else:  # The label does not say whether the claim or the ban failed.
        return [each for each in asked if _role(each) not in ("meets", "breaks")]
    candidates = [each for each in asked if _role(each) == somewhere]
    shown = [each for each in candidates if _quoted(each, label)] or sorted(candidates, key=_likelihood)[-1:]
    steps = {each.step for each in shown} if label.met else set()

    def right(each: Example) -> BoolAnswer | ChoiceAnswer | None:
        role = _role(each)
        if role in everywhere or (role == "misses" and each.step in steps):
            return BoolAnswer(0.0)
        if each in shown or (role == "addresses" and each.step in steps):
            return BoolAnswer(1.0)
        if role.endswith("where") and isinstance(each.question, ChoiceQuestion) and (ids := _quoted(each, label)):
            return ChoiceAnswer.likeliest({id: (id in ids) / len(ids) for id in each.question.options})
        return None

    return [replace(each, label=right(each)) for each in asked]


def _role(example: Example) -> str:
    return example.id.split(".")[1]


def _likelihood(example: Example) -> float:
    return example.teacher.p if isinstance(example.teacher, BoolAnswer) else 0


def _quoted(example: Example, label: Label) -> list[str]:
    """The passages that a question is about, and that the label quotes."""
    passages, question = example.state.get("answer"), example.question
    if not isinstance(passages, dict):
        return []
    named = question.options if isinstance(question, ChoiceQuestion) else question.instructions.split("`")
    ids = [id for id in passages if id in named or "answer" in named]
    return [id for id in ids if any(each.quote and overlap(each.quote, str(passages[id])) for each in label.evidence)]


def overlap(labelled: str, quoted: str) -> bool:
    """Whether two quotes are of the same place."""
    words, text = re.findall(r"\w+", labelled.casefold()), " ".join(["", *re.findall(r"\w+", quoted.casefold()), ""])
    starts = range(max(len(words) - _SHARED_WORDS, 0) + 1)
    return any(f" {' '.join(words[start : start + _SHARED_WORDS])} " in text for start in starts)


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
            first = error.errors()[0]
            raise InputError(f"{where}: item {id}, {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    return labels
