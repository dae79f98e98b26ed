"""A question and its view as short texts, so that the many that recur are encoded once."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic_core import to_json

from ...questions.kinds import BoolQuestion, ChoiceQuestion, Question
from ..embedded.premises import FIELD_NAME, paragraphs

_CLAUSE_END = re.compile(r"[,;]\s+|(?<=[.!?])\s+")
_NAMES = re.compile(r"`[^`\n]+`(?:[, ]+`[^`\n]+`)*")


class Piece(NamedTuple):
    """Some of a view's text, and the path of the field that holds it."""

    field: str
    text: str


class Option(NamedTuple):
    key: str
    clauses: list[str]


def take_apart(state: Any, question: Question) -> tuple[list[Piece], list[Option]]:
    """What the options are compared with, and the options in the order of `examples.shares`.

    Questions can share a view that has a table of parts, such as {"answer": {"p1": ..., "p2": ...}}. One that names
    parts in backticks is not about the table's other parts, and an option that names a part stands for its text.
    """
    tables = {key: each for key, each in state.items() if isinstance(each, dict)} if isinstance(state, dict) else {}
    parts = {name: (key, part) for key, table in tables.items() for name, part in table.items()}
    names = set(FIELD_NAME.findall(question.instructions))
    named = [parts[name] for name in parts if name in names or parts[name][0] in names]
    asked = _NAMES.sub(lambda found: _tables_of(found[0], parts), question.instructions)

    if isinstance(question, ChoiceQuestion) and all(key in parts for key in question.options):
        done = {parts[key][0] for key in question.options}
        options = [Option("", [*_texts(parts[key][1]), *_clauses(text)]) for key, text in question.options.items()]
    else:
        done, options = set(), _options(question, asked)
    done.update(key for key, _ in named)
    rest = {key: value for key, value in state.items() if key not in done} if done else state
    pieces = [
        *(Piece(key, text) for key, part in named for text in _texts(part)),
        *(_pieces("", rest) if rest or not done else []),
        *([] if isinstance(question, BoolQuestion) else _pieces("question", asked)),
    ]
    return list(dict.fromkeys(pieces)), options


def _tables_of(names: str, parts: dict[str, tuple[str, Any]]) -> str:
    """Parts' names differ from case to case, and their table's does not."""
    return " ".join(
        dict.fromkeys(f"`{parts[name][0] if name in parts else name}`" for name in FIELD_NAME.findall(names))
    )


def _options(question: Question, asked: str) -> list[Option]:
    """A yes-or-no question is itself the option "yes"."""
    if isinstance(question, BoolQuestion):
        described = [("no", question.if_false), (asked, question.if_true)]
    elif isinstance(question, ChoiceQuestion):
        described = list(question.options.items())
    else:
        described = [(level, f"level {number}") for number, level in enumerate(question.levels)]
    return [Option(key, _clauses(text) or [key]) for key, text in described]


def _clauses(text: str | None) -> list[str]:
    return _CLAUSE_END.split(text) if text else []


def _texts(value: Any) -> list[str]:
    return paragraphs(value) or [""]


def _pieces(field: str, value: Any) -> Iterator[Piece]:
    if isinstance(value, dict) and value:
        for key, part in value.items():
            yield from _pieces(f"{field} {key}".strip(), part)
    elif isinstance(value, list) and value:
        for part in value[:-1]:
            yield from _pieces(field, part)
        yield from _pieces(f"{field} (last)", value[-1])
    else:
        yield from (Piece(field, text) for text in _texts(value if isinstance(value, str) else to_json(value).decode()))
