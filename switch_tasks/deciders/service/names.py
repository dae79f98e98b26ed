"""Question ids and option keys that every server takes, and the way back to the domain's own."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from itertools import count

from ...questions.answers import Answer, ChoiceAnswer
from ...questions.kinds import ChoiceQuestion, Question

_NOT_IN_AN_ID = re.compile(r"[^A-Za-z0-9_.-]")
_NOT_IN_A_KEY = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


class Renamed:
    """`questions` as they are sent. Models read names, so a name changes only if it must, and as little as it can."""

    def __init__(self, questions: Mapping[str, Question], *, caseless: bool) -> None:
        self._ids = _distinct(questions, _safe_id, lambda id, n: f"{id[:90]}_{n}", str)
        self._keys: dict[str, dict[str, str]] = {}
        self.questions: dict[str, Question] = {}
        for sent, id in self._ids.items():
            question = questions[id]
            if isinstance(question, ChoiceQuestion):
                keys = _distinct(question.options, _safe_key, "{} ({})".format, str.casefold if caseless else str)
                self._keys[sent] = keys
                question = replace(question, options={new: question.options[old] for new, old in keys.items()})
            self.questions[sent] = question

    def restored(self, answers: Mapping[str, Answer]) -> dict[str, Answer]:
        return {id: self._restored(sent, answers[sent]) for sent, id in self._ids.items() if sent in answers}

    def _restored(self, sent: str, answer: Answer) -> Answer:
        if not isinstance(answer, ChoiceAnswer):
            return answer
        keys = self._keys.get(sent, {})
        probabilities = {keys.get(key, key): p for key, p in answer.probabilities.items()}
        return replace(answer, choice=keys.get(answer.choice, answer.choice), probabilities=probabilities)


def _safe_id(id: str) -> str:
    return _NOT_IN_AN_ID.sub("_", id)[:100] or "question"


def _safe_key(key: str) -> str:
    return _NOT_IN_A_KEY.sub(" ", key).strip() or "(blank)"


def _distinct(
    names: Collection[str], safe: Callable[[str], str], numbered: Callable[[str, int], str], fold: Callable[[str], str]
) -> dict[str, str]:
    """The original names, in order, by the names that stand for them."""
    originals: dict[str, str] = {}
    taken: set[str] = set()
    numbers = count(2)
    for name in names:
        sent = stem = safe(name)
        while fold(sent) in taken or (sent != name and sent in names):
            sent = numbered(stem, next(numbers))
        taken.add(fold(sent))
        originals[sent] = name
    return originals
