"""A case's outcome: the verdicts, their evidence, and an account of what was read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from switch_tasks import Outcome

from ..passages.excerpts import Excerpt
from ..passages.inventory import TRANSCRIPT
from .case import Case
from .obstacles import is_settled_by_code
from .plan import Plan
from .state import Grading, Progress
from .verdicts import Ruling, ruling

_FOLDERS = {"source": "documents/", "reference": "reference/"}
_CUTS = {
    "task": "The task is longer than the judge shows: {:,} words from its middle were left out.",
    "context": "The transcript's other turns did not all fit: up to {:,} characters of them were left out.",
}


def outcome(case: Case, state: Grading) -> Outcome:
    plan, progress, text = Plan.of(case, state), state.items, _Text(case)
    conditions = {case.criteria[item.number].condition_of: item for item in progress[len(case.rubric.items) :]}
    items = {
        own.id: _item(plan, item, ruling(plan, item, conditions.get(item.number)), text)
        for own, item in zip(case.rubric.items, progress, strict=False)
    }
    verdicts = {id: item["verdict"] for id, item in items.items()}
    score = case.rubric.score(verdicts, {id: item.get("level") for id, item in items.items()})
    if case.is_empty(progress[0]):  # Else it would have full marks under a rubric of penalties alone.
        score = score.model_copy(update={"score": 0.0, "score_max": 0.0})
    done = (did for item in progress for move in item.moves for did in move.did)
    files = [{"file": document.name, "pages": document.page_count} for document in case.documents]
    return {
        **score.model_dump(),
        "items": items,
        "files": [{"file": TRANSCRIPT, "pages": None}] * bool(case.materials.transcript) + files,
        "share_read": text.share({id for item in progress for id in (*item.read, *item.swept)}),
        "searched": sorted({did.removeprefix("search ") for did in done if did.startswith("search ")}),
        "unreadable": _unreadable(case, state),
        "left_out": [{"file": each.name, "reason": each.left_out} for each in case.materials.answer if each.left_out],
        "planted": _quotes(plan, state.injections),
        "task_cut": state.cuts.get("task", 0),
        "notes": [*case.rubric.notes, *(_CUTS[what].format(count) for what, count in state.cuts.items())],
    }


class _Text:
    """The answer's text, in characters. Scans that only an image shows count as a passage each."""

    def __init__(self, case: Case) -> None:
        self._sizes = {id: len(case.parts[id].text) for id in case.passages}
        usual = max(self._sizes.values(), default=1)
        self._sizes |= dict.fromkeys(case.parts.scans if case.passages else case.parts.unseen, usual)
        self._total = sum(self._sizes.values())

    def share(self, ids: Iterable[str]) -> float:
        return _share(sum(self._sizes.get(id, 0) for id in ids), self._total)


def _share(part: int, whole: int) -> float:
    """Rounded down, so that 1 means all."""
    return part * 10_000 // max(whole, 1) / 10_000


def _item(plan: Plan, item: Progress, ruling: Ruling, text: _Text) -> dict[str, Any]:
    case, criterion = plan.case, plan.case.criteria[item.number]
    broken, read = case.is_broken(item), {*item.read, *item.swept}
    if "images" in item.needs:
        images = case.whole(item)
        share = _share(len(read.intersection(images)), len(images))
    else:
        share = 1.0 if is_settled_by_code(item) else text.share(read)  # Code reads everything.
    is_found = ruling.by_model and ruling.verdict in ("met", "partial") and bool(item.evidence)
    return {
        "verdict": ruling.verdict,
        "p": round(ruling.p, 4),
        "doubtful": ruling.doubtful,
        "confidence": round(ruling.confidence, 4),
        **_levels_and_raw(case, item, ruling),
        "evidence": _quotes(plan, (item.breaches if broken else item.evidence)[: case.judge.evidence]),
        **criterion.item.model_dump(mode="json", include={"criterion", "weight", "category", "tags"}),
        **criterion.item.model_dump(include={"applies_if", "guidance"}, exclude_none=True),
        "reason": ruling.reason,
        "shown_by_evidence": broken or is_found,
        "share_read": share,
        "read": _pages(case, read),
        "spans": _spans(case, read),
        "moves": [{"step": m.step, "did": m.did, "read": _pages(case, m.read), "p": m.p} for m in item.moves],
        "key": criterion.key,
    }


def _levels_and_raw(case: Case, item: Progress, ruling: Ruling) -> dict[str, Any]:
    """The raw probabilities are the model's own, which `calibrate` fits."""
    levels = case.criteria[item.number].item.levels
    if not levels:
        return {"raw_p": round(item.p, 4)} if ruling.by_model else {}
    return {
        "level": ruling.level,
        "levels": [level.model_dump(mode="json") for level in levels],
        **({"raw_level_ps": [round(p, 4) for p in item.levels]} if ruling.by_model else {}),
    }


def _unreadable(case: Case, state: Grading) -> list[dict[str, Any]]:
    unread = case.parts.unread(figures_read=any(map(case.reads_figures, state.items)))
    listed = [{"file": each.file, "part": each.what or None, "reason": each.reason} for each in unread]
    compares = any({"sources", "reference"}.intersection(item.needs) for item in state.items)
    for kind, documents in ("source", case.parts.sources if compares else []), ("reference", case.materials.reference):
        faulty = (each for each in documents if each.unreadable)
        listed += ({"file": _FOLDERS[kind] + each.name, "part": None, "reason": each.unreadable} for each in faulty)
    return listed


def _quotes(plan: Plan, ids: Sequence[str]) -> list[dict[str, Any]]:
    return [_quote(plan.case.parts[id], plan.state.screened.get(id, False)) for id in ids]


def _quote(part: Excerpt, is_injection: bool) -> dict[str, Any]:
    place = {"file": part.file, "page": part.page, "turn": part.turn, "start": part.start}
    header = {"header": part.header} if part.header else {}
    return {**place, "quote": part.text, **header, "kind": "planted" if is_injection else part.kind}


def _name(part: Excerpt) -> str:
    return _FOLDERS.get(part.kind, "") + part.file


def _pages(case: Case, ids: Iterable[str]) -> dict[str, list[int]]:
    pages: dict[str, set[int]] = defaultdict(set)
    for part in (case.parts[id] for id in ids):
        pages[_name(part)].update([part.page] if part.page else [])
    return {file: sorted(pages[file]) for file in sorted(pages)}


def _spans(case: Case, ids: Iterable[str]) -> dict[str, list[list[int]]]:
    """What was read of the files that have no pages: each stretch's start and end and, in a transcript, its turn."""
    parts = (case.parts[id] for id in ids)
    worded = (part for part in parts if part.kind in ("text", *_FOLDERS) and not part.page)
    spans: dict[str, list[list[int]]] = {}
    for part in sorted(worded, key=lambda part: (_name(part), part.turn or 0, part.start)):
        own, turn = spans.setdefault(_name(part), []), [] if part.turn is None else [part.turn]
        if own and part.start <= own[-1][1] and own[-1][2:] == turn:
            own[-1][1] = max(own[-1][1], part.end)
        else:
            own.append([part.start, part.end, *turn])
    return spans
