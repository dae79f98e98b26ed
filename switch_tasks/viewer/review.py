"""The order in which decisions are put to a reviewer, and the storing of what the reviewer says."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from ..authoring.viewer import Reviewable
from ..errors import InputError
from ..runs.record import CaseRecord, Result
from .listing import Listing
from .viewed_run import ViewedRun

CONFIDENT = 0.8
"""For a yes or no, a probability above 0.9 or below 0.1."""
SAMPLE_EVERY = 5
LISTED = 200


class Entry(NamedTuple):
    case: str
    decision: Reviewable
    said: str | None


def reviewable(run: ViewedRun, result: Result | None) -> Sequence[Reviewable]:
    outcome = result.outcome if result else None
    return () if outcome is None else run.attempt(lambda: run.part.reviewable(outcome)) or ()


def entries(run: ViewedRun, record: CaseRecord, result: Result | None) -> list[Entry]:
    decisions = reviewable(run, result)
    stored = record.corrections() if decisions else {}
    return [Entry(record.id, each, _word(each, stored.get(each.item))) for each in decisions]


def shown_entry(entry: Entry) -> dict[str, Any]:
    decision = entry.decision
    return {
        "case": entry.case,
        "item": decision.item,
        "text": decision.text,
        "words": list(decision.labels),
        "answer": decision.answer,
        "confidence": decision.confidence,
        "sampled": decision.confidence > CONFIDENT,
        "said": entry.said,
    }


def shown_queue(listing: Listing) -> dict[str, Any]:
    """The next decisions to review and the last ones reviewed, with counts over the whole run."""
    listing.refresh()
    run = listing.run
    by_case = listing.each(
        lambda id: entries(run, record := run.folder.case(id), record.result()), sorted(listing.ended)
    )
    queue = list(_ordered([entry for each in by_case for entry in each], run.info.id))
    reviewed = [entry for entry in queue if entry.said is not None]
    waiting = [entry for entry in queue if entry.said is None]
    sample = [entry for entry in reviewed if entry.decision.confidence > CONFIDENT]
    return {
        "entries": [shown_entry(entry) for entry in reviewed[-LISTED:] + waiting[:LISTED]],
        "total": len(queue),
        "all": _tally(reviewed),
        "sample": _tally(sample),
    }


def store(run: ViewedRun, record: CaseRecord, item: str, word: str | None) -> None:
    """None withdraws what was said."""
    decision = next((each for each in reviewable(run, record.result()) if each.item == item), None)
    if decision is None:
        raise InputError(f"The case {record.id} has no {item!r} to review. Reload the page.")
    if word is not None and word not in decision.labels:
        raise InputError(f"{item!r} takes one of {', '.join(decision.labels)}, not {word!r}.")
    record.correct(item, None if word is None else decision.labels[word])


def _ordered(all: list[Entry], seed: str) -> Iterator[Entry]:
    """Least certain first. Confident ones are mixed in at random, as no other order would find their errors."""

    def lot(entry: Entry) -> bytes:
        return hashlib.blake2s(f"{seed}/{entry.case}/{entry.decision.item}".encode()).digest()

    unsure = sorted((e for e in all if e.decision.confidence <= CONFIDENT), key=lambda e: e.decision.confidence)
    confident = sorted((e for e in all if e.decision.confidence > CONFIDENT), key=lot)
    stretches = (unsure[start : start + SAMPLE_EVERY - 1] for start in range(0, len(unsure), SAMPLE_EVERY - 1))
    for stretch, drawn in zip_longest(stretches, confident):
        yield from stretch or ()
        if drawn:
            yield drawn


def _word(decision: Reviewable, label: Any) -> str | None:
    return next((word for word, each in decision.labels.items() if each == label), None)


def _tally(reviewed: list[Entry]) -> dict[str, int]:
    return {"reviewed": len(reviewed), "corrected": sum(entry.said != entry.decision.answer for entry in reviewed)}
