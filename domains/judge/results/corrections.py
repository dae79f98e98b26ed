"""An outcome in which reviewers' verdicts stand in place of the model's."""

from collections.abc import Mapping
from typing import Any

from switch_tasks import Outcome

from ..rubric import Rubric
from .labels import Graded, Label, corrected_labels, rubric_item


def corrected(outcome: Outcome, corrections: Mapping[str, Any]) -> Outcome:
    items = outcome["items"]
    labels = corrected_labels({id: said for id, said in corrections.items() if id in items}, items)
    changed = outcome | {"items": items | {id: _corrected(items[id], label) for id, label in labels.items()}}
    if unfit := [id for id in corrections if id in items and id not in labels]:
        note = f"A reviewer's correction no longer fits its item, and is not counted: item {', '.join(unfit)}."
        changed["notes"] = [*outcome.get("notes", ()), note]
    if all(label.agrees_with(items[id]) for id, label in labels.items()):
        return changed
    return _rescored(changed)


def _rescored(outcome: Outcome) -> Outcome:
    items = outcome["items"]
    # Outcomes of format 1 do not say whether their score stops at 0, but show it if it did.
    clamped = outcome.get("clamped", outcome["points"] < 0 == outcome["score"] < outcome["points_possible"])
    rubric = Rubric(items=tuple(rubric_item(id, item) for id, item in items.items()), clamped=clamped)
    verdicts = {id: item["verdict"] for id, item in items.items()}
    return outcome | rubric.score(verdicts, {id: item.get("level") for id, item in items.items()}).model_dump()


def _corrected(item: Graded, label: Label) -> dict[str, Any]:
    return {
        **item,
        "verdict": label.verdict(item),
        "level": label.score,
        "doubtful": False,
        "corrected": True,
        "model_verdict": item["verdict"],
        "model_level": item.get("level"),
    }
