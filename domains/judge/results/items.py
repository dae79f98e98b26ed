"""An outcome's items and labels in the terms that every domain shares, for reports and comparisons."""

from collections.abc import Mapping
from typing import Any

from switch_tasks import GradedItem, Outcome

_MET = {"met": 1.0, "unmet": 0.0}


def graded(outcome: Outcome) -> list[GradedItem]:
    applicable = [item for item in outcome["items"].values() if item["verdict"] != "not applicable"]
    whole = outcome["points_possible"] or -sum(item["weight"] for item in applicable) or 1
    return [
        GradedItem(
            id=id,
            text=item["criterion"],
            verdict=item["verdict"],
            earned=earned(item, item["verdict"], item.get("level")),
            weight=item["weight"] / whole,
            category=item.get("category"),
            tags=item.get("tags") or (),
            applies=item["verdict"] != "not applicable",
            corrected=bool(item.get("corrected")),
            p=item["p"],
        )
        for id, item in outcome["items"].items()
    ]


def earned(item: Mapping[str, Any], verdict: str, level: float | None) -> float | None:
    """From 0, the worst, to 1, the best."""
    if verdict in ("undecided", "not applicable"):
        return None
    levels = item.get("levels")
    if levels and level is None and verdict == "unmet":
        level = levels[0]["score"]
    share = level / levels[-1]["score"] if levels and level is not None else _MET.get(verdict)
    return 1 - share if share is not None and item["weight"] < 0 else share
