"""A case's verdicts with what reviewers said of them, and the storing of what a reviewer says."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from ..authoring.hooks import GradedItem
from ..authoring.viewer import Reviewable
from ..errors import InputError
from ..runs.record import CaseRecord
from .viewed_run import ViewedRun


class Verdict(NamedTuple):
    """A graded item, a decision to review, or both."""

    item: str
    text: str
    verdict: str
    """As it counts: a reviewer's, if there is one."""
    earned: float | None = None
    penalty: bool = False
    category: str | None = None
    tags: Sequence[str] = ()
    answer: str | None = None
    """The model's own. This, `said` and `label` are among a reviewer's words."""
    confidence: float | None = None
    """None if it cannot be reviewed."""
    doubtful: bool = False
    said: str | None = None
    label: str | None = None


class Review(BaseModel):
    item: str
    word: str | None
    """None withdraws what was said."""
    was: str | None = None
    """What the reviewer saw. Anything else was said in another tab, and stays."""


def verdicts(
    items: Sequence[GradedItem],
    decisions: Sequence[Reviewable],
    corrections: Mapping[str, Any],
    labels: Mapping[str, str],
) -> list[Verdict]:
    listed = {i.id: Verdict(i.id, i.text, i.verdict, i.earned, i.weight < 0, i.category, i.tags) for i in items}
    for decision in decisions:
        id, said = decision.item, _said(decision, corrections)
        graded = listed.get(id) or Verdict(id, decision.text, said or decision.answer or "undecided")
        listed[id] = graded._replace(
            answer=decision.answer,
            confidence=round(decision.confidence, 4),
            doubtful=said is None and (decision.doubtful or decision.answer is None),
            said=said,
            label=labels.get(id),
        )
    return list(listed.values())


def shown_review(decisions: Sequence[Reviewable], corrections: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        {"item": each.item, "words": list(each.labels), "answer": each.answer, "said": _said(each, corrections)}
        for each in decisions
    ]


def store(run: ViewedRun, record: CaseRecord, review: Review) -> str | None:
    """Returns the word that is stored afterwards."""
    item, word = review.item, review.word
    decision = next((each for each in run.reviewable(record.result()) if each.item == item), None)
    if decision is None:
        raise InputError(f"The case {record.id} has no {item!r} to review. Reload the page.")
    if word is not None and word not in decision.labels:
        raise InputError(f"{item!r} takes one of {', '.join(decision.labels)}, not {word!r}.")
    if (stored := _said(decision, record.corrections())) != review.was:
        return stored
    record.correct(item, None if word is None else decision.labels[word])
    return word


def _said(decision: Reviewable, corrections: Mapping[str, Any]) -> str | None:
    if decision.item not in corrections:
        return None
    return next((word for word, label in decision.labels.items() if label == corrections[decision.item]), None)
