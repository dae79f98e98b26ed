"""Two runs side by side: which cases belong together, and the step at which a pair parts."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from ..analysis.pairing import moved_ids
from ..authoring.hooks import Change, plain_headline
from ..authoring.viewed_case import ViewedCase
from ..runs.record import Result
from ..runs.trace import StepRecord
from .listing import Listing
from .steps import decision
from .viewed_run import ViewedRun


class _Counted(NamedTuple):
    stamp: int
    changes: int


class Pairs:
    def __init__(self, first: Listing, second: Listing) -> None:
        self._first, self._second = first, second
        self._counted: dict[str, _Counted] = {}

    def shown(self) -> dict[str, Any]:
        """Each case's id in both runs, and how many things differ."""
        partners, ours = self._partners(), self._first.run.info.cases
        counts = self._first.each(lambda id: self._change_count(id, partners.get(id)), ours)
        pairs = ({"ids": [id, partners.get(id)], "changes": count} for id, count in zip(ours, counts, strict=True))
        paired = set(partners.values())
        alone = ({"ids": [None, id], "changes": 0} for id in self._second.run.info.cases if id not in paired)
        return {"pairs": chain(pairs, alone)}

    def _partners(self) -> dict[str, str]:
        """The second run's ids by the first's. A fork renames its case."""
        ours, theirs = self._first.run.info, self._second.run.info
        if len(theirs.cases) == 1 and theirs.forked_from in ours.cases:
            return {str(theirs.forked_from): theirs.cases[0]}
        if len(ours.cases) == 1 and ours.forked_from in theirs.cases:
            return {ours.cases[0]: str(ours.forked_from)}
        earlier, later = set(ours.cases), set(theirs.cases)
        partners = {id: id for id in earlier & later} | {old: new for new, old in moved_ids(earlier, later).items()}
        # The same folder has another id when it is run alone.
        paired = set(partners.values())
        left = {self._second.source(id): id for id in reversed(theirs.cases) if id not in paired}
        for id in ours.cases:
            if id not in partners and (source := self._first.source(id)) and source in left:
                partners[id] = left.pop(source)
        return partners

    def _change_count(self, id: str, other: str | None) -> int:
        a, b = self._first.stamps.get(id), self._second.stamps.get(other or "")
        if a is None or b is None or other is None:
            return 0
        if id not in self._counted or self._counted[id].stamp != hash((a, b)):
            self._counted[id] = _Counted(hash((a, b)), len(changes((self._first.run, self._second.run), (id, other))))
        return self._counted[id].changes


def shown_pair(runs: Sequence[ViewedRun], first: ViewedCase, second: ViewedCase) -> dict[str, Any]:
    return {
        "parting": parting(first, second),
        "changes": changes(runs, (first.id, second.id)),
        "progress": [
            {"steps": len(case.steps), "ended": case.result and case.result.ended} for case in (first, second)
        ],
    }


def changes(runs: Sequence[ViewedRun], ids: Sequence[str]) -> list[Change]:
    """Empty until both cases have ended. A failure is one change, and none of any verdict."""
    first, second = (run.read(id).counted for run, id in zip(runs, ids, strict=True))
    if first is None or second is None:
        return []
    ending = [Change("ended", first.ended, second.ended)] if first.ended != second.ended else []
    return ending + _changed_outcome(runs[1], first, second)


def _changed_outcome(run: ViewedRun, first: Result, second: Result) -> list[Change]:
    before, after, domain = first.outcome, second.outcome, run.domain
    if before is None or after is None or before == after:
        return []
    told = run.attempt(lambda: domain.changes(before, after)) if domain else None
    return [Change("outcome", plain_headline(before), plain_headline(after))] if told is None else told


def parting(first: ViewedCase, second: ViewedCase) -> dict[str, Any] | None:
    """The first step at which the cases differ in more than their probabilities."""
    for a, b in zip(first.steps, second.steps, strict=False):
        if why := _difference(a, b):
            return {"step": a.step, "why": why}
    shorter, longer = sorted((first, second), key=lambda case: len(case.steps))
    if shorter.result and len(shorter.steps) < len(longer.steps):  # One that has not ended is merely behind.
        return {"step": len(shorter.steps) + 1, "why": "only one run went on"}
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
