"""A run's answers as training examples, mended by the case's labels and by reviewers' corrections.

A label is about the whole answer, and a question about a few passages. So "no passage shows it" settles every
question on an item, while "some passage does" settles only those that were shown the place.
"""

import re
from dataclasses import replace
from typing import Any

from switch_tasks import BoolAnswer, CaseRecord, Example, ScoreAnswer

from .results.labels import Label, Place, case_labels


def examples(record: CaseRecord, recorded: list[Example]) -> list[Example]:
    result, labels = record.result(), case_labels(record)
    items = result.outcome["items"] if result and result.outcome else {}
    labelled = {item["key"]: (item, labels[id]) for id, item in items.items() if id in labels and labels[id].applies}
    kept = []
    for example in recorded:
        key, role, *_ = example.id.split(".")
        if key not in labelled or role == "if" or example.question.type == "choice":
            kept.append(example)
            continue
        item, label = labelled[key]
        if example.question.type == "score":
            kept += _at_the_level(example, item, label)
        elif (truth := _truth(example, role, item, label)) is not None:
            kept.append(replace(example, label=BoolAnswer(float(truth))))
        elif item["verdict"] == ("met" if label.met else "unmet"):  # Else this may be the answer that was wrong.
            kept.append(example)
    return kept


def _at_the_level(example: Example, item: dict[str, Any], label: Label) -> list[Example]:
    """A labelled level is that of the whole answer."""
    ps = [float(level["score"] == label.score) for level in item["levels"]]
    if any(ps) and item["share_read"] == 1 and len(item["moves"]) == 1:
        return [replace(example, label=ScoreAnswer([p / sum(ps) for p in ps]))]
    return [example] if label.agrees_with(item) else []


def _truth(example: Example, role: str, item: dict[str, Any], label: Label) -> bool | None:
    """The answer that follows from the label, if one does."""
    if role in ("breaks", "denies") and label.met:
        return False
    if role == "meets" and not label.met and item["share_read"] == 1 and len(item["moves"]) > 1:
        return None  # It may hold in these passages, and be broken in others.
    if role in ("meets", "misses") and (not label.met or _shows_the_place(example, item, label)):
        return label.met == (role == "meets")
    if role == "breaks" and _shows_the_place(example, item, label):
        return True
    return None


def _shows_the_place(example: Example, item: dict[str, Any], label: Label) -> bool:
    """Without a place of its own, a label is taken to be about the best passage, if the judge could not miss it."""
    passages = example.state.get("answer", {})
    named = re.findall(r"`(p\d+)`", example.question.instructions)
    texts = [passages] if isinstance(passages, str) else [str(passages.get(id, "")) for id in named or passages]
    shown = _plain(" ".join(texts))
    quotes = [place.quote for place in label.evidence if place.quote]
    quotes += [each["quote"] for each in item["evidence"] if any(_is_at(each, place) for place in label.evidence)]
    if not quotes and (item["share_read"] == 1 or (label.met and item["verdict"] == "met")):
        quotes = [each["quote"] for each in item["evidence"][:1]]
    return any(_plain(quote) in shown for quote in quotes)


def _is_at(evidence: dict[str, Any], place: Place) -> bool:
    by_page = place.page is not None and not place.quote
    return by_page and place.page == evidence["page"] and place.file in (None, evidence["file"])


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
