"""What the model reads for some of a step's questions. What requests share comes first, so that servers cache it."""

from itertools import chain
from typing import Any

from switch_tasks import Budget
from switch_tasks.toolkit.threads import in_thread

from ..passages.excerpts import Excerpt
from ..passages.inventory import LETTERS
from .asking import Check
from .case import Case
from .packing import Showing
from .plan import Plan
from .state import Grading
from .turns import as_shown, context_within, task_within

TASK_SHARE = 0.2
"""Of a view, what the passages must leave for the task, and again for a transcript's other turns."""
_ORDER = "".join(LETTERS.values())
_FIELDS = {"reference": "reference", "source": "sources"}


async def view(case: Case, state: Grading, asked: list[str], budget: Budget) -> dict[str, Any]:
    plan = Plan.of(case, state)
    if asked[0] not in plan.check_of:
        return plan.fixed_view(asked[0])
    checks = [plan.check_of[id] for id in asked]
    if any(case.parts[id].is_image for id in checks[0].showing.parts):  # Rendering blocks.
        return await in_thread(_view, case, checks, budget)
    return _view(case, checks, budget)


def basis(case: Case, state: Grading, id: str) -> Any:
    """In a request that items share, the part of the view that one question rests on."""
    plan = Plan.of(case, state)
    if not plan.questions[id].group.startswith("shared"):
        return None
    passages = {id: _text(case, case.parts[id]) for id in plan.check_of[id].showing.parts}
    context = as_shown(list(case.context.values()))
    return [case.judge.rules, case.judge.task_words, as_shown(case.materials.task), context, passages]


def sent(showing: Showing, view: dict[str, Any]) -> list[str]:
    """A view that had to shrink may have left parts out."""
    answer = view["answer"]
    if isinstance(answer, str):
        return [*showing.parts, *(id for id in showing.beside if _is_beside(id, view))]
    return [id for id in (*showing.parts, *showing.beside) if id in answer or _is_beside(id, view)]


def _is_beside(id: str, view: dict[str, Any]) -> bool:
    return any(id in view.get(name, ()) for name in _FIELDS.values())


def _view(case: Case, checks: list[Check], budget: Budget) -> dict[str, Any]:
    judge, showing = case.judge, checks[0].showing
    shown: dict[str, Any] = {"rules": budget.spend(judge.rules)} if judge.rules else {}
    if showing.sentence:
        return shown | {"answer": showing.sentence}
    has_context = bool(case.context) and not showing.alone
    least = int(budget.tokens * TASK_SHARE)
    kept = min(least, case.task_tokens) + least * has_context
    budget.tokens -= kept
    entries = _entries(case, checks, budget)
    budget.tokens += kept
    if case.materials.task:
        # Beside a long answer's passages, the same cut in every request keeps their start the same.
        room = max(least, budget.tokens // (1 + has_context)) if case.is_short else least
        shown["task"] = task_within(case.materials.task, judge.task_words, room, budget)
    if has_context:
        near = {turn for id in entries if (turn := case.parts[id].turn) is not None}
        shown["context"] = context_within(case.context, near, budget)
    answer: dict[str, Any] = {}
    for id in sorted(entries, key=lambda id: (_ORDER.index(id[0]), int(id[1:]))):
        part = case.parts[id]
        group = shown.setdefault(_FIELDS[part.kind], {}) if part.kind in _FIELDS else answer
        group[id] = [entries[id], case.image(part)] if part.is_image else entries[id]
    if _may_be_one_text(case, showing, answer):
        facts = [text for id, text in answer.items() if case.parts[id].kind != "text"] + list(showing.notes)
        return shown | {"answer": _as_one_text(case, answer)} | ({"facts_by_code": facts} if facts else {})
    return shown | {"answer": answer | ({"note": "\n".join(showing.notes)} if showing.notes else {})}


def _entries(case: Case, checks: list[Check], budget: Budget) -> dict[str, str]:
    """What an item has not yet been checked against is the last to be cut, and what it sees again the first."""
    budget.spend(checks[0].showing.notes)
    new = [id for check in checks for id in check.new]
    ids = chain(new[:1], checks[0].showing.beside, new, *(check.showing.parts for check in checks))
    entries = [(id, _text(case, case.parts[id])) for id in dict.fromkeys(ids)]
    # The first is sent whatever the budget, so that every step gets on.
    return dict([budget.spend(entries[0]), *budget.take("passages", entries[1:])])


def _may_be_one_text(case: Case, showing: Showing, answer: dict[str, Any]) -> bool:
    """Passages need their ids only if a question names them, or if they come from several places."""
    if case.judge.questions.where or not case.is_short or len(answer) < len(showing.parts):
        return False
    parts = [case.parts[id] for id in answer]
    places = {(part.file, part.turn) for part in parts if part.kind == "text"}
    return len(places) == 1 and not case.context and not any(part.is_image for part in parts)


def _as_one_text(case: Case, ids: dict[str, Any]) -> str:
    if case.is_plain and not case.suspects and all(id in ids for id in case.passages):
        return "\n\n".join(each.text for each in [*case.parts.turns.values(), *case.documents] if each.blocks)
    parts = (case.parts[id] for id in ids if case.parts[id].kind == "text")
    return "".join((" " if part.continues else "\n") + part.text for part in parts).lstrip()


def _text(case: Case, part: Excerpt) -> str:
    place = f"[{part.place}]" if case.judge.name_places or part.turn is not None else ""
    return "\n".join(filter(None, [place, part.header, part.text]))
