"""One case as its screen takes it."""

import shlex
from collections.abc import Callable
from typing import Any

from ..authoring.viewed_case import ViewedCase
from ..deciders.finding import model_arguments
from ..runs.trace import TRACE
from .steps import timeline
from .trees import tree, with_data_urls
from .verdicts import shown_review, verdicts
from .viewed_run import ViewedRun

PART_FAILED = "The domain could not draw this, so this is the default view. The terminal says why."


def shown_case(run: ViewedRun, case: ViewedCase, *, exported: bool) -> dict[str, Any]:
    read = run.read(case.id)
    decisions = run.reviewable(case.result)
    counted = read.counted if case.result else None  # It may have ended since its steps were read.
    unfinished = {"status": run.unfinished(case.id) if case.trace else "not started"}
    return {
        "id": case.id,
        "task": run.folder.entry(case.id).task,
        "row": run.row(counted) if counted else unfinished,
        "outcome": tree(case.outcome),
        "steps": timeline(case),
        "stale": case.stale(),
        "faults": [*read.faults, *_lost_steps(case)],
        "verdicts": [verdict._asdict() for verdict in verdicts(run.items(counted), decisions, read.corrections, {})],
        "review": shown_review(decisions, read.corrections),
        "fork": _fork(run, case, exported),
        **(drawn(run, lambda: run.part.case(case)) if case.trace or case.outcome else {}),
    }


def drawn(run: ViewedRun, hook: Callable[[], Any]) -> dict[str, Any]:
    """What a part makes of something, or a notice that it failed."""
    return run.attempt(lambda: {"part": with_data_urls(hook())}) or {"notice": PART_FAILED}


def _lost_steps(case: ViewedCase) -> list[str]:
    if case.result is None or len(case.steps) >= case.result.steps:
        return []
    return [f"{TRACE} is damaged or gone. It holds {len(case.steps)} of the case's {case.result.steps} steps."]


def _fork(run: ViewedRun, case: ViewedCase, exported: bool) -> list[str]:
    """The command's words before and after its step count. An export is shared, so it names no folder or address."""
    row = case.record.case_row()
    source, folder, model = row.dataset if row else case.source, run.folder.location, model_arguments(run.info.model)
    if exported:
        source, folder = "CASE", "RUN"
        model = ["URL" if word.startswith(("http://", "https://")) else word for word in model]
    before = ["switch-tasks", "replay", source, f"{folder}/cases/{case.id}/{TRACE}", "--fork"]
    return [shlex.join(before), shlex.join([*model, "--out", f"{folder}-{case.id}-fork"])]
