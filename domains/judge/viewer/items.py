"""An outcome's items as the page shows them, and the words in which a reviewer speaks of them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from switch_tasks import Answer, Reviewable, ViewedCase

from ..results.labels import Label

Graded = Mapping[str, Any]
NOT_APPLICABLE = "not applicable"
SHOWN = ("criterion", "weight", "category", "verdict", "p", "reason", "share_read", "key")
OPTIONAL = ("level", "levels", "doubtful", "applies_if", "guidance")


def reviewable(id: str, item: Graded) -> Reviewable:
    labels: dict[str, Any] = {
        _level(item, each["score"]): {"score": each["score"]} for each in item.get("levels") or ()
    }
    labels = labels or {"met": {"met": True}, "unmet": {"met": False}}
    if item.get("applies_if") or item["verdict"] == NOT_APPLICABLE:
        labels[NOT_APPLICABLE] = {"applies": False}
    answer = _word(item, item["verdict"], item.get("level"))
    if answer not in labels:
        return Reviewable(id, item["criterion"], labels, None, 0)
    likelihood = item.get("confidence", max(item["p"], 1 - item["p"]))  # That the verdict is right.
    confidence = max(0, 2 * likelihood - 1)
    return Reviewable(id, item["criterion"], labels, answer, confidence, item.get("doubtful", False))


def label_word(item: Graded, label: Label) -> str:
    return _word(item, label.verdict(item), label.score)


def shown_item(id: str, item: Graded, label: Label | None, answerers: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "id": id,
        **{name: item[name] for name in SHOWN},
        **{name: item.get(name) for name in OPTIONAL},
        "moves": [{"step": move["step"], "did": _told(move["did"]), "p": move["p"]} for move in item["moves"]],
        "label": label and label_word(item, label),
        "answerers": answerers,
    }


def answerers(case: ViewedCase) -> dict[str, list[dict[str, Any]]]:
    """By an item's key: who answered its questions, where that is not simply the run's one model, measured."""
    escalation = case.trace.header.model.escalation if case.trace else None
    counts = Counter((key, answer.by, answer.stated) for key, answer in _answers(case))
    by_key: dict[str, list[dict[str, Any]]] = {}
    for (key, by, stated), count in counts.items():
        if escalation or stated:
            model = by or (escalation and escalation.first.id)
            by_key.setdefault(key, []).append({"model": model, "escalated": bool(by), "stated": stated, "count": count})
    return by_key


def _answers(case: ViewedCase) -> Iterator[tuple[str, Answer]]:
    return ((id.partition(".")[0], answer) for step in case.steps for id, answer in step.answers.items())


def _word(item: Graded, verdict: str, level: float | None) -> str:
    if not item.get("levels") or verdict in (NOT_APPLICABLE, "undecided"):
        return verdict
    return _level(item, item["levels"][0]["score"] if level is None else level)  # An empty answer is given no level.


def _level(item: Graded, score: float) -> str:
    return f"{score:g} of {item['levels'][-1]['score']:g}"


def _told(did: list[str]) -> str:
    """Without passages' ids, as "p144" would be taken for a page."""
    counts = Counter(re.sub(r"^(read|around|look at) [a-z][0-9]+$", r"\1", each) for each in did)
    words = {"read": "read {} more", "around": "read nearby", "look at": "look at {} more"}
    return ", ".join(words[each].format(count) if each in words else each for each, count in counts.items())
