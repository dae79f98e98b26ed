"""Fitting choices to a model's limits: cutting a pick by priority, or asking it in rounds."""

from collections.abc import Iterable
from dataclasses import replace
from math import ceil

from ..deciders.base import Limits
from ..questions.answers import ChoiceAnswer
from ..questions.kinds import ChoiceQuestion, Question, ScoreQuestion
from ..questions.picks import Choice, Pick
from ..questions.views import count_tokens

OVERHEAD = 8
"""The tokens that a service adds for each question, option and level."""
QUESTION_SHARE = 0.5
"""The most of a window that questions may take from the view."""


def question_tokens(question: Question) -> int:
    parts = 1
    if isinstance(question, ChoiceQuestion | ScoreQuestion):
        parts += len(question.options if isinstance(question, ChoiceQuestion) else question.levels)
    return count_tokens(question) + OVERHEAD * parts


def shown(pick: Pick, limits: Limits) -> ChoiceQuestion:
    """The choices that the model will see, in their original order."""
    choices = pick.choices.values()
    kept = set(pick.choices)
    if not pick.keep_all:
        ranked = sorted(choices, key=lambda choice: choice.priority)
        kept = {choice.key for choice in ranked[: _how_many_fit(ranked, pick.instructions, pick.limit, limits)]}
    options = {choice.key: choice.text or None for choice in choices if choice.key in kept}
    return ChoiceQuestion(pick.instructions, options, group=pick.group)


def rounds(question: ChoiceQuestion, limit: int | None, limits: Limits) -> list[ChoiceQuestion]:
    """Even parts of a question, each within the limits. Their winners meet in a final."""
    choices = [Choice(key, text or "") for key, text in question.options.items()]
    size = _how_many_fit(choices, question.instructions, limit, limits)
    if size == len(choices):
        return [question]
    longest_first = sorted(choices, key=lambda choice: -len(choice.key) - len(choice.text))
    size = _how_many_fit(longest_first, question.instructions, limit, limits)
    size = ceil(len(choices) / ceil(len(choices) / size))
    keys = list(question.options)
    return [narrowed(question, keys[start : start + size]) for start in range(0, len(keys), size)]


def narrowed(question: ChoiceQuestion, keys: Iterable[str]) -> ChoiceQuestion:
    return replace(question, options={key: question.options[key] for key in keys})


def combined(heats: Iterable[ChoiceAnswer], final: ChoiceAnswer) -> ChoiceAnswer:
    """An option's probability is that of its round's winner in the final, shared out as in its round."""
    return replace(
        final,
        probabilities={
            key: p * final.probabilities[heat.choice] for heat in heats for key, p in heat.probabilities.items()
        },
    )


def _how_many_fit(choices: list[Choice], instructions: str, limit: int | None, limits: Limits) -> int:
    most = min(len(choices), limit or limits.options, limits.options)
    room = limits.window * QUESTION_SHARE - count_tokens(instructions)
    for count, choice in enumerate(choices[:most]):
        room -= count_tokens((choice.key, choice.text)) + OVERHEAD
        if room < 0 and count >= 2:
            return count
    return most
