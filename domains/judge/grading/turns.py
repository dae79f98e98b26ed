"""Fitting a task, and a transcript's other turns, into a view."""

import re
from collections.abc import Mapping, Sequence, Set
from typing import Any

from switch_tasks import Budget, count_tokens

from ..inputs.materials import Turn

START_SHARE = 0.25
"""Of a task that is cut. Its start sets the scene, and its end holds the question."""
LEAST_TURN = 40
"""The fewest tokens of a turn that are worth showing."""


def as_shown(task: str | Sequence[Turn]) -> str | list[dict[str, str]]:
    return task if isinstance(task, str) else [{"role": turn.role, "content": turn.content} for turn in task]


def task_within(task: str | Sequence[Turn], words: int, tokens: int, budget: Budget) -> Any:
    """Whole if it fits. Otherwise its middle is left out, and the cut is recorded."""
    text = task if isinstance(task, str) else "\n\n".join(f"{turn.role}: {turn.content}" for turn in task)
    share = min(words / max(len(text.split()), 1), tokens / count_tokens(as_shown(task)))
    if share >= 1:
        return budget.spend(as_shown(task))
    kept = int(len(text) * share)
    start = re.sub(r"\s\S{0,30}\Z", "", text[: int(kept * START_SHARE)])
    end = re.sub(r"\A\S{0,30}\s", "", text[len(text) - kept + len(start) :])
    dropped = max(1, len(text[len(start) : len(text) - len(end)].split()))
    budget.note("task", dropped, "words")
    return budget.spend(f"{start}\n[{dropped:,} words are left out]\n{end}")


def context_within(turns: Mapping[int, Turn], near: Set[int], budget: Budget) -> list[dict[str, Any]]:
    """In their order. Where they do not all fit, those nearest to the assistant's turns `near` stay."""
    shown = {n: {"turn": n + 1, "role": turn.role, "content": turn.content} for n, turn in turns.items()}
    if count_tokens(list(shown.values())) <= budget.tokens:
        return budget.spend(list(shown.values()))
    kept, room = {}, Budget(budget.tokens)
    for n in sorted(turns, key=lambda n: min((abs(n - other) for other in near), default=-n)):
        if room.tokens < 2 * LEAST_TURN:
            break
        room.spend(shown[n] | {"content": ""})
        kept[n] = room.clip("context", turns[n].content, share=0.5)
    budget.note("context", sum(len(turn.content) - len(kept.get(n, "")) for n, turn in turns.items()), "characters")
    return budget.spend([shown[n] | {"content": kept[n]} for n in sorted(kept)])
