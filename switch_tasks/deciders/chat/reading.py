"""From a completion to answers. Whatever is no option is left out, and never taken for a "no"."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic_core import from_json

from ...questions.answers import Answer
from ...questions.kinds import Question, ScoreQuestion
from ..prompts import label_in, labels, weighed
from ..remote.client import amount, dig
from .wire import Completion, Token

_ONE_WORD = re.compile(r"""[\s*_"'`(\[]*([^\W_]+)(?=[.,:;!*_"`)\]]|'?\s*$| *\n| +[-–—(])""")
"""A word that stands alone, so not the start of "No idea" or "I cannot"."""
_MARGIN = 1.01
"""Keeps a stated answer the likeliest, however unsure it is."""


def answers_in(completion: Completion, questions: Mapping[str, Question]) -> dict[str, Answer]:
    written = "".join(token.text for token in completion.tokens)
    given = _json_in(completion.text)
    answers = {}
    for number, (id, question) in enumerate(questions.items(), 1):
        said = dig(given, str(number))
        place = re.search(rf'"{number}"\s*:\s*"?', written)
        if given is None and len(questions) == 1:
            word = _ONE_WORD.match(completion.text)
            said, place = word and word[1], re.match(r"[\W_Ġ]*", written)
        if label := _label(said, question):
            token = _token_at(completion.tokens, place.end()) if place else None
            answers[id] = _measured(question, label, token) or _stated(question, label, amount(said, "confidence"))
    return answers


def _json_in(text: str) -> Any:
    try:
        return from_json(text[text.index("{") : text.rindex("}") + 1])
    except ValueError:
        return None


def _label(said: Any, question: Question) -> str | None:
    word = said.get("answer") if isinstance(said, dict) else said
    if isinstance(word, bool):
        word = "Yes" if word else "No"
    return label_in(str(word), labels(question))


def _token_at(tokens: list[Token], offset: int) -> Token | None:
    for token in tokens:
        offset -= len(token.text)
        if offset < 0:
            return token
    return None


def _measured(question: Question, label: str, token: Token | None) -> Answer | None:
    offered = labels(question)
    if token is None or label.isdigit() or label_in(token.text, offered) != label:  # A number may span tokens.
        return None
    weights: dict[str, float] = defaultdict(float)
    for text, probability in token.rivals:
        if rival := label_in(text, offered):
            weights[rival] += probability
    if not any(weights.values()):
        return None
    # An option past the listed tokens is not impossible. It has at most what is left, and less than the last of them.
    listed = [probability for _, probability in token.rivals]
    unlisted = [other for other in offered if other not in weights]
    for other in unlisted:
        weights[other] = min(min(listed) / 2, max(0, 1 - sum(listed)) / len(unlisted))
    return weighed(question, weights)


def _stated(question: Question, label: str, confidence: float | None) -> Answer:
    """The doubt goes to the other options, or to the nearest levels of a scale."""
    offered = labels(question)
    others = [other for other in offered if other != label]
    if isinstance(question, ScoreQuestion):
        others = [other for other in others if abs(offered.index(other) - offered.index(label)) == 1]
    sure = 1.0 if confidence is None else min(1.0, confidence / 100 if confidence > 1 else confidence)
    weights = {other: (1 - sure) / len(others) for other in others}
    weights[label] = max(sure, _MARGIN * max(weights.values(), default=1))
    return replace(weighed(question, weights), stated=True)
