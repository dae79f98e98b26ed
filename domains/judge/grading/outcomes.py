"""A case's outcome: the verdicts, their evidence, and an account of what was read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from switch_tasks import Outcome

from .case import Case
from .plan import Plan
from .state import Grading, Progress
from .verdicts import verdict_of


def outcome(case: Case, state: Grading) -> Outcome:
    plan, progress, text = Plan.of(case, state), state.items, _Text(case)
    items = {case.criteria[item.number].item.id: _item(plan, item, text) for item in progress}
    score = case.rubric.score({id: item["verdict"] for id, item in items.items()})
    if case.is_empty:  # Else it would have full marks under a rubric of penalties alone.
        score = score.model_copy(update={"score": 0.0, "score_max": 0.0})
    done = (did for item in progress for move in item.moves for did in move.did)
    return {
        **score.model_dump(),
        "items": items,
        "files": [{"file": document.name, "pages": document.page_count} for document in case.documents],
        "share_read": text.share({id for item in progress for id in (*item.read, *item.swept)}),
        "searched": sorted({did.removeprefix("search ") for did in done if did.startswith("search ")}),
        "unreadable": _unreadable(case),
        "planted": _quotes(case, case.of_kind("planted")),
    }


class _Text:
    """The answer's text, in characters. Scans that only an image shows count as a passage each."""

    def __init__(self, case: Case) -> None:
        ids = [*case.of_kind("text"), *case.of_kind("planted")]
        self._sizes = {id: len(case.parts[id].text) for id in ids}
        usual = max(self._sizes.values(), default=1)
        self._sizes |= dict.fromkeys(case.inventory.scans if ids else case.inventory.unseen, usual)
        self._total = sum(self._sizes.values())

    def share(self, ids: Iterable[str]) -> float:
        return _share(sum(self._sizes.get(id, 0) for id in ids), self._total)


def _share(part: int, whole: int) -> float:
    """Rounded down, so that 1 means all."""
    return part * 10_000 // max(whole, 1) / 10_000


def _item(plan: Plan, item: Progress, text: _Text) -> dict[str, Any]:
    case, criterion = plan.case, plan.case.criteria[item.number]
    verdict, p, reason = verdict_of(case, item, unfinished=item.number in plan.checks)
    broken = item.is_broken(case.judge.threshold)
    read = {*item.read, *item.swept}
    if criterion.demands.visual:
        images = case.whole(criterion)
        share = _share(len(read.intersection(images)), len(images))
    else:
        share = 1.0 if any(criterion.counts) and not read else text.share(read)  # Counting reads everything.
    return {
        "verdict": verdict,
        "p": round(p, 4),
        "evidence": _quotes(case, (item.breaches if broken else item.evidence or item.breaches)[: case.judge.evidence]),
        **criterion.item.model_dump(exclude={"id"}),
        "reason": reason,
        "shown_by_evidence": broken or (verdict == "met" and bool(item.evidence)),
        "share_read": share,
        "read": _pages(case, read),
        "moves": [{"step": m.step, "did": m.did, "read": _pages(case, m.read), "p": m.p} for m in item.moves],
        "key": criterion.key,
    }


def _unreadable(case: Case) -> list[dict[str, Any]]:
    answer = [(each.file, each.what or None, each.reason) for each in case.inventory.unread]
    sources = [(f"documents/{each.name}", None, each.unreadable) for each in case.source_documents if each.unreadable]
    return [{"file": file, "part": part, "reason": reason} for file, part, reason in [*answer, *sources]]


def _quotes(case: Case, ids: Sequence[str]) -> list[dict[str, Any]]:
    parts = (case.parts[id] for id in ids)
    return [{"file": part.file, "page": part.page, "quote": part.text, "kind": part.kind} for part in parts]


def _pages(case: Case, ids: Iterable[str]) -> dict[str, list[int]]:
    """By file. A source's name starts with its folder."""
    pages: dict[str, set[int]] = defaultdict(set)
    for part in (case.parts[id] for id in ids):
        pages[f"documents/{part.file}" if part.kind == "source" else part.file].update([part.page] if part.page else [])
    return {file: sorted(pages[file]) for file in sorted(pages)}
