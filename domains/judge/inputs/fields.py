"""A row's fields, under whichever of their usual names."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from switch_tasks import InputError
from switch_tasks.toolkit.tables import column_name

NAMES = {
    "id": "id prompt_id task_id question_id sample_id example_id case_id item_id instance_id custom_id uid uuid",
    "task": "task prompt question input instruction query request messages conversation conversations",
    "system": "system system_prompt system_message",
    "rubric": "rubric rubrics rubric_json rubric_pretty criteria checklist",
    "answer": "answer completion response output submission prediction generation model_answer model_response "
    "model_output actual_output transcript deliverable_text",
    "files": "answer_files deliverable_files",
    "reference": "reference reference_answer reference_submission ideal ideal_answer ideal_completion "
    "ideal_completions_data.ideal_completion expected expected_answer expected_output gold gold_answer target "
    "ground_truth",
    "documents": "documents reference_files",
    "candidate": "candidate model model_name model_id generator",
    "tags": "tags example_tags category sector occupation",
    "labels": "labels ground_truth",
}
_ONE_ONLY = ("task", "answer")
"""With two of their names in a row, such as a right `answer` beside a model's `response`, a guess could be wrong."""

Steps = tuple[str, ...]


class Fields:
    def __init__(self, options: Sequence[str]) -> None:
        """`options` are those of --field, each NAME=PATH."""
        self._named: dict[str, Steps] = {}
        for option in options:
            name, _, path = option.partition("=")
            if name.strip().lower() not in NAMES or not path.strip():
                raise InputError(f"--field takes NAME=PATH, not {option!r}. The names are {', '.join(NAMES)}.")
            self._named[name.strip().lower()] = _steps(path)
        self._usual = {
            name: {each: _steps(each) for each in usual.split() if _steps(each) not in self._named.values()}
            for name, usual in NAMES.items()
        }

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that mark a table's header."""
        usual = [steps for name in ("task", "rubric", "answer", "files") for steps in self._usual[name].values()]
        return tuple(dict.fromkeys(steps[0] for steps in (("answer",), *usual, *self._named.values())))

    def all(self, row: dict[str, Any], name: str) -> dict[str, Any]:
        """The values under each of a field's names, likeliest first."""
        if name in self._named:
            found = {name: _value_at(row, self._named[name])}
        else:
            found = {each: _value_at(row, steps) for each, steps in self._usual[name].items() if steps[0] in row}
        return {each: value for each, value in found.items() if value is not None and value != []}

    def get(self, row: dict[str, Any], name: str) -> Any:
        found = self.all(row, name)
        if name in ("labels", "reference") and "ground_truth" in found:
            # autorubric keeps its verdicts there, and most other tools a model answer.
            are_verdicts = isinstance(_unpacked(found["ground_truth"]), list | dict)
            if are_verdicts != (name == "labels"):
                del found["ground_truth"]
        if name == "task" and found.keys() == {"instruction", "input"} and {*map(type, found.values())} == {str}:
            return f"{found['instruction']}\n\n{found['input']}".strip()  # as Alpaca has them
        if name in _ONE_ONLY and len(found) > 1:
            found = {each: value for each, value in found.items() if value != ""} or found
            first, *others = found
            if other := next((each for each in others if found[each] != found[first]), None):
                raise InputError(f"both {first} and {other} could be the {name}. Say which: --field {name}={other}.")
        return next(iter(found.values()), None)

    def text(self, row: dict[str, Any], name: str) -> str | None:
        return as_name(self.get(row, name))

    def tags(self, row: dict[str, Any]) -> list[str]:
        tags: list[Any] = []
        for value in self.all(row, "tags").values():
            value = _unpacked(value)
            if isinstance(value, dict):
                value = [f"{name}:{each}" for name, each in value.items()]
            tags += re.split("[,;]", value) if isinstance(value, str) else value if isinstance(value, list) else [value]
        return list(dict.fromkeys(filter(None, map(as_name, tags))))


def as_name(value: object) -> str | None:
    """A table library writes the id 7 as 7.0 once its column has a gap."""
    return None if value is None else re.sub(r"^(\d+)\.0$", r"\1", str(value).strip()) or None


def as_list(value: Any) -> list[Any]:
    value = _unpacked(value)
    return value if isinstance(value, list) else [] if value is None else [value]


def _steps(path: str) -> Steps:
    return tuple(step if step == "-1" else column_name(step) for step in re.findall(r"[^.\[\]]+", path))


def _value_at(row: dict[str, Any], steps: Steps) -> Any:
    if (whole := "".join(steps)) in row:  # A table's column may be named a.b.
        return row[whole]
    value: Any = row
    for step in steps:
        value = _unpacked(value)
        if isinstance(value, dict):
            value = next((each for name, each in value.items() if column_name(name) == step), None)
        elif isinstance(value, list) and (step.isdecimal() or step == "-1") and -len(value) <= int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def _unpacked(value: Any) -> Any:
    """A table holds lists and objects as JSON text."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value
