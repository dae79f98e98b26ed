"""What the model reads for some of a step's questions."""

import asyncio
from itertools import chain
from typing import Any

from switch_tasks import Budget

from ..passages.excerpts import Excerpt
from .case import Case
from .plan import Check, Plan
from .state import Grading


async def view(case: Case, state: Grading, asked: list[str], budget: Budget) -> dict[str, Any]:
    plan = Plan.of(case, state)
    if any(case.parts[id].is_image for id in plan.check_of[asked[0]].shown):  # Rendering blocks.
        return await asyncio.to_thread(_view, plan, asked, budget)
    return _view(plan, asked, budget)


def _view(plan: Plan, asked: list[str], budget: Budget) -> dict[str, Any]:
    case, judge = plan.case, plan.case.judge
    shown: dict[str, Any] = {"rules": budget.spend(judge.rules)} if judge.rules else {}
    if sentence := plan.check_of[asked[0]].sentence:
        return shown | {"answer": sentence}
    if judge.task_words and case.task:
        task = Budget(min(judge.task_words * 2, budget.tokens // 5), budget.cuts).clip("task", case.task)
        shown["task"] = budget.spend(task)
    ids = _most_needed_first([plan.check_of[id] for id in asked])
    entries = [(id, _text(case, case.parts[id])) for id in ids]
    # The first is sent whatever the budget, so that every step gets on.
    entries = [budget.spend(entries[0]), *budget.take("passages", entries[1:])]
    for id, text in sorted(entries, key=lambda entry: int(entry[0][1:])):
        part = case.parts[id]
        content = [text, case.image(part)] if part.is_image else text
        shown.setdefault("sources" if part.kind == "source" else "answer", {})[id] = content
    return shown


def ids_in(view: dict[str, Any]) -> set[str]:
    return {*view.get("answer", ()), *view.get("sources", ())}


def _most_needed_first(checks: list[Check]) -> list[str]:
    """What an item has not yet been checked against comes before what it sees again."""
    return list(dict.fromkeys(chain(*(check.new for check in checks), *(check.shown for check in checks))))


def _text(case: Case, part: Excerpt) -> str:
    place = f"[{part.place}]" if case.judge.name_places else ""
    return "\n".join(filter(None, [place, part.header, part.text]))
