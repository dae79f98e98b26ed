"""A folder of nights as the page takes it."""

from typing import Any

from ..analysis.candidates import score_json
from ..analysis.nights import Night, trend


def shown_trend(location: str) -> dict[str, Any]:
    shown, comparable = [], list[str]()
    for night in trend(location):
        # What changed can be shown only between nights whose cases are still there.
        base = night.compared_with if night.compared_with in comparable else next(reversed(comparable), None)
        has_cases = night.cases > 0 and not night.pruned
        shown.append(_shown(night, location) | {"base": base if has_cases else None})
        if has_cases and night.finished and not night.stopped:
            comparable.append(night.name)
    return {"name": location.rpartition("/")[2], "nights": shown}


def _shown(night: Night, location: str) -> dict[str, Any]:
    return {
        "key": night.name,
        "scores": [{"name": name, **score_json(score)} for name, score in night.scores.items()],
        "change": score_json(night.change),
        "cases": night.cases,
        "finished": night.finished,
        "stopped": bool(night.stopped),
        "pruned": night.pruned,
        "alerts": [alert.replace(location, "RUNS") for alert in night.alerts],
    }
