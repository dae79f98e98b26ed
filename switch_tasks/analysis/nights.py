"""A folder that holds a run for each night, and the trend over them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, ValidationError

from ..authoring.registry import domain_of
from ..errors import InputError
from ..runs.folder import Run
from ..runs.locations import open_folder
from ..runs.record import CaseRecord
from ..toolkit.intervals import Interval, Mean
from ..toolkit.numbers import percent, points
from .digests import ALL
from .history import History, Scores
from .pairing import cases_by_candidate
from .regressions import TaskScore, task_score
from .sections import Section

NIGHT, HISTORY, PRUNED = "night.json", "history.json", "pruned.jsonl"
NAME = re.compile(r"\d{4}-\d\d-\d\dT\d{6}Z")


class Night(BaseModel):
    """A point of the trend. It outlasts the night's folder."""

    format: Literal[1] = 1
    name: str
    scores: dict[str, Interval | None] = {}
    """By candidate, with the corrections that were known when the night ended."""
    cases: int = 0
    """Counting a case's repeats as one."""
    finished: int = 0
    stopped: str | None = None
    """Why it ended early, or cannot be read."""
    alerts: list[str] = []
    change: Interval | None = None
    """From each task's last result, for the candidate that fell most."""
    compared_with: str | None = None
    """The night that most of those results are from."""
    pinned: str | None = None
    """The baseline that it was held to."""
    pruned: bool = False


def nights(location: str | os.PathLike[str]) -> list[Run]:
    """Oldest first. None, if this is no folder of nights."""
    folder = open_folder(location)
    return [Run((folder / name).location) for name in folder.names() if NAME.fullmatch(name)]


def trend(location: str | os.PathLike[str], latest: int | None = None) -> list[Night]:
    """Oldest first, pruned nights too."""
    pruned, runs = _pruned(location), {run.name: run for run in nights(location)}
    names = sorted(pruned | runs)[-latest if latest else 0 :]
    return [pruned.get(name) or stored_night(runs[name]) or measure_night(runs[name]) for name in names]


def stored_night(run: Run) -> Night | None:
    """None for a night that was never checked, such as one that was cancelled."""
    with suppress(ValidationError):
        return Night.model_validate_json(run.folder.read(NIGHT) or b"")
    return None


def stored_history(run: Run) -> History | None:
    """As it stood after this night."""
    with suppress(ValueError):
        return History.read(run.folder.read(HISTORY) or b"")
    return None


def measure_night(run: Run) -> Night:
    means = defaultdict[str, Mean](Mean)
    try:
        night = Night(name=run.name, stopped=run.info.stopped)
        for candidate, _, score in _task_scores(run, corrected=True):
            mean = means[candidate]
            night.cases += 1
            night.finished += score.finished
            if score.value is not None:
                mean.add(score.value)
    except InputError:
        return Night(name=run.name, stopped="Its run folder cannot be read.")
    night.scores = {candidate: mean.as_score() for candidate, mean in means.items()}
    return night


def scores_of(run: Run, *, corrected: bool) -> Scores:
    scores: dict[str, dict[str, TaskScore]] = {}
    for candidate, task, score in _task_scores(run, corrected=corrected):
        scores.setdefault(candidate, {})[task] = score
    return scores


def _task_scores(run: Run, *, corrected: bool) -> Iterator[tuple[str, str, TaskScore]]:
    domain = domain_of(run)
    read = domain.reviewed if corrected else CaseRecord.result
    for candidate, tasks in cases_by_candidate(run).items():
        for task, ids in tasks.items():
            yield candidate, task, task_score(domain, [read(run.case(id)) for id in ids])


def remove_night(location: str, run: Run) -> None:
    """Deletes its folder, and keeps its point in the trend."""
    folder, pruned = open_folder(location), _pruned(location)
    pruned.setdefault(run.name, (stored_night(run) or measure_night(run)).model_copy(update={"pruned": True}))
    folder.write(PRUNED, "".join(f"{night.model_dump_json()}\n" for night in pruned.values()).encode(), sync=True)
    folder.remove(run.name)


def trend_section(shown: Sequence[Night]) -> Section:
    rows = [
        {"night": night.name}
        | {"score" if name == ALL else name: _with_bar(score) for name, score in night.scores.items()}
        | {
            "change": points(night.change and night.change.value),
            "finished": f"{night.finished:,} of {night.cases:,}" + " (stopped)" * bool(night.stopped),
            "alerts": " ".join(night.alerts),
        }
        for night in reversed(shown)
    ]
    return Section("Nights, latest first", rows)


def _with_bar(score: Interval | None) -> str:
    if score is None:
        return ""
    filled = round(20 * score.within(0, 1).value)
    return f"{'█' * filled}{'░' * (20 - filled)} {percent(score.value)}"


def _pruned(location: str | os.PathLike[str]) -> dict[str, Night]:
    pruned = {}
    for line in (open_folder(location).read(PRUNED) or b"").splitlines():
        with suppress(ValidationError):
            night = Night.model_validate_json(line)
            pruned[night.name] = night
    return pruned
