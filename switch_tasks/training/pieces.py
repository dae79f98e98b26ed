"""A question and its view as short texts, so that the many that recur are encoded once."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic_core import to_json

from ..questions import BoolQuestion, ChoiceQuestion, Question

PIECE_CHARACTERS = 300
"""Sentences are joined up to this length. A longer one stays whole."""

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+")
_CLAUSE_END = re.compile(r"[,;]\s+|(?<=[.!?])\s+")


class Piece(NamedTuple):
    """Some of a view's text, and the path of the field that holds it."""

    field: str
    text: str


class Option(NamedTuple):
    key: str
    clauses: list[str]


def pieces(state: Any, question: Question) -> list[Piece]:
    """All that the options are compared with. A yes-or-no question is itself the option "yes"."""
    asked = [] if isinstance(question, BoolQuestion) else _pieces("question", question.instructions)
    return list(dict.fromkeys([*_pieces("", state), *asked]))


def options(question: Question) -> list[Option]:
    """In the order of `examples.shares`."""
    if isinstance(question, BoolQuestion):
        described = [("no", question.if_false), (question.instructions, question.if_true)]
    elif isinstance(question, ChoiceQuestion):
        described = list(question.options.items())
    else:
        described = [(level, f"level {number}") for number, level in enumerate(question.levels)]
    return [Option(key, _CLAUSE_END.split(text or key)) for key, text in described]


def _pieces(field: str, value: Any) -> Iterator[Piece]:
    if isinstance(value, dict) and value:
        for key, part in value.items():
            yield from _pieces(f"{field} {key}".strip(), part)
    elif isinstance(value, list) and value:
        for part in value[:-1]:
            yield from _pieces(field, part)
        yield from _pieces(f"{field} (last)", value[-1])
    else:
        text = value if isinstance(value, str) else to_json(value).decode()
        yield from (Piece(field, part) for part in _joined_sentences(text))


def _joined_sentences(text: str) -> Iterator[str]:
    held = ""
    for sentence in _SENTENCE_END.split(text):
        if held and len(held) + len(sentence) > PIECE_CHARACTERS:
            yield held
            held = ""
        held = f"{held} {sentence}".strip()
    yield held
