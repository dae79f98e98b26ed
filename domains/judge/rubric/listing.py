"""A rubric as it was understood, for its author to check."""

import json
from collections.abc import Iterator
from itertools import groupby

from .items import Check, Item
from .scoring import Rubric


def listing(rubric: Rubric) -> str:
    has_categories = any(item.category for item in rubric.items)
    lines: list[str] = []
    for category, items in groupby(rubric.items, lambda item: item.category):
        heading = [category or "(no category)"] if has_categories else []
        lines += [*heading, *(line for item in items for line in _item(item)), ""]
    count, possible = len(rubric.items), rubric.score({}).points_possible
    lines.append(f"Items: {count:,}. Points possible: {possible:g}.")
    if rubric.clamped:
        lines.append("The score stops at 0.")
    if rubric.task:
        lines.append("It holds a prompt, which is the task of a case that has no other.")
    return "\n".join(lines)


def _item(item: Item) -> Iterator[str]:
    yield f"{item.id}. [{item.weight:+g}] {item.criterion}"
    for level in reversed(item.levels):
        yield f"    level {level.score:g}: {level.text}"
    settings = {
        "applies if": item.applies_if,
        "scope": item.scope,
        "needs": None if item.needs is None else ", ".join(item.needs) or "only the answer's text",
        "check": item.check and _as_written(item.check),
        "guidance": item.guidance and " ".join(item.guidance.split()),
        "tags": ", ".join(item.tags),
    }
    yield from (f"    {name}: {value}" for name, value in settings.items() if value)


def _as_written(check: Check) -> str:
    fields = check.model_dump(exclude_defaults=True)
    return json.dumps(fields.pop("counts", {}) | fields, ensure_ascii=False)
