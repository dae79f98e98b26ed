"""Two runs side by side: which cases belong together, and the step at which a pair parts."""

from functools import lru_cache
from typing import Any

from ..authoring.hooks import Change, plain_headline
from ..authoring.viewed_case import ViewedCase
from ..runs.record import Result
from ..runs.trace import StepRecord
from .listing import Ended, Listing
from .steps import decision
from .viewed_run import ViewedRun


def shown_pairs(first: Listing, second: Listing) -> list[dict[str, Any]]:
    """Each case's id in both runs, and how many things differ. A fork renames its case, so sources are matched too."""
    first.refresh()
    second.refresh()
    ours, theirs = dict.fromkeys(first.run.info.cases), dict.fromkeys(second.run.info.cases)
    renamed = {(each.source, each.repeat): id for id, each in second.ended.items() if id not in ours}
    pairs: list[dict[str, Any]] = []
    for id in ours:
        a = first.ended.get(id)
        other = id if id in theirs else renamed.pop((a.source, a.repeat), None) if a else None
        b = second.ended.get(other or "")
        theirs.pop(other or "", None)
        pairs.append({"ids": [id, other], "changes": _change_count(first.run, a, second.run, b) if a and b else 0})
    return pairs + [{"ids": [None, id], "changes": 0} for id in theirs]


@lru_cache(maxsize=2**16)
def _change_count(first: ViewedRun, a: Ended, second: ViewedRun, b: Ended) -> int:
    return len(changes(first, first.folder.case(a.id).result(), second.folder.case(b.id).result()))


def changes(run: ViewedRun, first: Result | None, second: Result | None) -> list[Change]:
    """Empty unless both cases have an outcome: a failure is no change of verdict."""
    before, after = (result.outcome if result else None for result in (first, second))
    if before is None or after is None or before == after:
        return []
    domain = run.domain
    told = run.attempt(lambda: domain.changes(before, after)) if domain else None
    return [Change("outcome", plain_headline(before), plain_headline(after))] if told is None else told


def parting(first: ViewedCase, second: ViewedCase) -> dict[str, Any] | None:
    """The first step at which the cases differ in more than their probabilities."""
    for a, b in zip(first.steps, second.steps, strict=False):
        if why := _difference(a, b):
            return {"step": a.step, "why": why}
    if len(first.steps) != len(second.steps):
        return {"step": min(len(first.steps), len(second.steps)) + 1, "why": "only one run went on"}
    return None


def _difference(a: StepRecord, b: StepRecord) -> str | None:
    if _asked(a) != _asked(b):
        return "they were asked different questions"
    if any(decision(answer) != decision(b.answers[id]) for id, answer in a.answers.items()):
        return "they answered differently"
    return "the same answers led to different states" if _without_floats(a.edits) != _without_floats(b.edits) else None


def _asked(step: StepRecord) -> dict[str, Any]:
    # Wording is left out, or two definitions would always part at the first step.
    return {id: (question.type, set(getattr(question, "options", ()))) for id, question in step.questions.items()}


def _without_floats(value: Any) -> Any:
    """States keep probabilities, which differ between any two models."""
    if isinstance(value, dict):
        return {key: _without_floats(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_without_floats(each) for each in value]
    return None if isinstance(value, float) else value
