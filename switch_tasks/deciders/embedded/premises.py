"""A JSON state as short texts, since an entailment model is best with a paragraph at a time."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ...toolkit.sentences import sentences
from ...toolkit.terms import terms

WORDS, CHARACTERS = 150, 1200
FIELD_NAME = re.compile(r"`([^`\n]+)`")
_LEAD_IN = re.compile(r"(?:[^`:?]{0,80}(?:`[^`]+`[, ]*(?:and )?)+)[^`:?]{0,40}:\s+(.+)", re.S)


class Asked(NamedTuple):
    """A question taken apart."""

    lead_in: str
    """What names the fields, as in "From `answer`: It rained." Empty if the question has none."""
    text: str
    notes: str
    """Further paragraphs after a lead-in and its text, which only an instruction model can use."""
    names: list[str]
    paragraphs: list[str]
    """Those of the named fields, or else all."""


class State:
    """What a request's questions are about. A question that names fields in backticks is about those alone."""

    def __init__(self, value: Any) -> None:
        self._value = value
        self._cut: dict[str, list[str]] = {}

    @cached_property
    def _fields(self) -> dict[str, Any]:
        """By path and, for the first field of each name, by name."""
        fields: dict[str, Any] = {}
        for path, name, value in _walk(self._value, "", ""):
            fields[path] = value
            fields.setdefault(name, value)
        return fields

    @cached_property
    def paragraphs(self) -> list[str]:
        return paragraphs(self._value)

    def coverage(self, statement: str, paragraph: str) -> float:
        """The share of a statement's terms that a paragraph has. One that is rare in the state counts for more."""
        weights = {
            term: math.log((len(self.paragraphs) + 1) / (self._holders[term] + 0.5)) for term in terms(statement)
        }
        held = set(terms(paragraph))
        return sum(weight for term, weight in weights.items() if term in held) / (sum(weights.values()) or 1)

    @cached_property
    def _holders(self) -> Counter[str]:
        return Counter(term for paragraph in self.paragraphs for term in set(terms(paragraph)))

    def field(self, name: str) -> list[str]:
        """A field's paragraphs; none if there is no such field."""
        if name not in self._cut:
            self._cut[name] = paragraphs(self._fields.get(name))
        return self._cut[name]

    def quoted_in(self, question: str) -> bool:
        """Whether the question repeats a name or phrase of the state, and so says itself what it is about."""
        texts = (value for value in self._fields.values() if isinstance(value, str) and 0 < len(value) < len(question))
        return any(
            (" " in text or not text.islower()) and re.search(rf"(?<!\w){re.escape(text)}(?!\w)", question)
            for text in texts
        )

    def asked(self, question: str) -> Asked:
        lead_in = notes = ""
        if found := _LEAD_IN.fullmatch(question):
            lead_in = question[: found.start(1)]
            names, text = self._names(lead_in), found[1].partition("\n\n")[0]
            notes = found[1].removeprefix(text)
        else:
            names = self._names(question)
            text = FIELD_NAME.sub(lambda name: "the text" if name[1] in names else name[1], question)
        texts = [each for name in names for each in self.field(name)] if names else self.paragraphs
        return Asked(lead_in, text, notes, names, texts)

    def beside(self, names: list[str]) -> dict[str, Any]:
        """The state's other fields, less those that hold a named one."""
        if not names or not isinstance(self._value, dict):
            return {}
        return {
            key: value
            for key, value in self._value.items()
            if not any(path in names or name in names for path, name, _ in _walk(value, key, key))
        }

    def _names(self, text: str) -> list[str]:
        return [name for name in dict.fromkeys(FIELD_NAME.findall(text)) if name in self._fields]


def paragraphs(value: Any) -> list[str]:
    """All of a value's text. Long strings stand alone; short values are listed together, each with its name."""
    found, short = [], []
    for _, name, leaf in _walk(value, "", ""):
        if isinstance(leaf, str) and len(leaf.split(None, 4)) > 4:
            found += _joined([piece for line in leaf.splitlines() for piece in _pieces(line)])
        elif leaf is not None and leaf != "" and not isinstance(leaf, dict | list):
            text = leaf if isinstance(leaf, str) else json.dumps(leaf)
            short += _pieces(f"{name}: {text}" if name else text)
    return [*found, *_joined(short)]


def _walk(value: Any, path: str, name: str) -> Iterator[tuple[str, str, Any]]:
    yield path, name, value
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _walk(inner, f"{path}.{key}" if path else key, key)
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _walk(inner, f"{path}[{index}]", name)


def _fits(text: str) -> bool:
    return len(text) <= CHARACTERS and len(text.split()) <= WORDS


def _pieces(line: str) -> list[str]:
    if _fits(line):
        return [line] if line.strip() else []
    whole = rf"\S.{{0,{CHARACTERS - 1}}}(?!\S)|\S{{1,{CHARACTERS}}}"
    return [piece for sentence in sentences(line) for piece in re.findall(whole, sentence)]


def _joined(pieces: list[str]) -> list[str]:
    joined: list[str] = []
    for piece in pieces:
        if joined and _fits(longer := f"{joined[-1]}\n{piece}"):
            joined[-1] = longer
        else:
            joined.append(piece)
    return joined
