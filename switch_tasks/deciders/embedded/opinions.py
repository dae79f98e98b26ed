"""What the default model asks its instruction model, which is slow: each prompt is short, and shares its start."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...questions.kinds import BoolQuestion, Question
from ..prompts import labels, question_text, state_text
from .hub import INSTRUCTOR
from .models import Replier, replier
from .premises import Asked, State, paragraphs

SYSTEM = "You are a careful and strict examiner. Answer from the given text alone."
CONTEXT_WORDS = 500
TEMPERATURE = 10.0
"""Turns its logits into log-odds."""


def instructor() -> Replier:
    return replier(INSTRUCTOR, SYSTEM)


async def holds(state: State, asked: Asked, evidence: Sequence[str], statement: str) -> float:
    """The log-odds that the evidence bears the statement out."""
    if len(asked.names) == 1:
        text = f"Criterion: {statement}{asked.notes}\nDoes the {asked.names[0]} clearly meet this criterion?"
    else:
        text = f"Is this true? {statement}{asked.notes}"
    yes, no = await _odds(_shown(state, asked, evidence), BoolQuestion(text))
    return yes - no


async def is_broken(state: State, asked: Asked, evidence: Sequence[str]) -> float:
    text = f"Criterion: {asked.text}{asked.notes}\nDoes anything above clearly break this criterion?"
    yes, no = await _odds(_shown(state, asked, evidence), BoolQuestion(text))
    return yes - no


async def option_odds(state: State, asked: Asked, evidence: Sequence[str], question: Question) -> list[float]:
    """For each option or level."""
    if asked.lead_in:
        text = f"Criterion: {asked.text}{asked.notes}\nWhich describes the {' and '.join(asked.names)} best?"
        question = replace(question, instructions=text)
    return await _odds(_shown(state, asked, evidence), question)


async def _odds(shown: dict[str, Any], question: Question) -> list[float]:
    [logits] = await instructor()([(f"{state_text(shown)}\n\n{question_text(question)}", tuple(labels(question)))])
    return [logit / TEMPERATURE for logit in logits]


def _shown(state: State, asked: Asked, evidence: Sequence[str]) -> dict[str, Any]:
    context = {name: _ends(paragraphs(value)) for name, value in state.beside(asked.names).items() if value}
    return context | {" and ".join(asked.names) or "text": "\n".join(evidence)}


def _ends(texts: list[str]) -> str:
    """A long field's start and end, as a task is mostly set in one or the other."""
    kept = list(texts)
    while len(kept) > 2 and sum(len(text.split()) for text in kept) > CONTEXT_WORDS:
        del kept[len(kept) // 3]
    return "\n".join(kept)
