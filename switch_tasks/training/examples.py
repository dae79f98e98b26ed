"""What a run has to teach: each recorded question, the view that went with it, and its answer."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..authoring.domain import Domain
from ..authoring.examples import Example
from ..authoring.registry import domain_of
from ..errors import InputError
from ..questions.answers import Answer, BoolAnswer, ChoiceAnswer
from ..runs.folder import Run
from ..runs.record import CaseRecord


@dataclass(frozen=True)
class Lesson:
    """The examples of one case in one run."""

    run: Run
    case: str
    source: str
    """Alike wherever the same files were run, under any name, so that a held-out case is held out of every run."""
    examples: list[Example]


def shares(answer: Answer) -> list[float]:
    """An answer's probabilities, adding up to 1: no then yes, or in the order of the options or levels."""
    if isinstance(answer, BoolAnswer):
        return [1 - answer.p, answer.p]
    if not isinstance(answer, ChoiceAnswer):
        given = answer.probabilities
    elif not any(given := list(answer.probabilities.values())):  # A service may round them all to zero.
        given = [float(key == answer.choice) for key in answer.probabilities]
    total = sum(given)
    return [p / total for p in given]


def open_runs(locations: Iterable[str | os.PathLike[str]]) -> list[Run]:
    """Each run once. They must be of one domain."""
    runs = list({run.location: run for run in map(Run, locations)}.values())
    names = sorted({run.info.domain.name for run in runs})
    if len(names) != 1:
        raise InputError(f"Name runs of exactly one domain, not of {' and '.join(names) or 'none'}.")
    return runs


def lessons(runs: Iterable[Run], min_value: float | None = None) -> Iterator[Lesson]:
    """With `min_value`, only the cases whose outcome the domain values at least so highly."""
    found = False
    for run in runs:
        domain = domain_of(run)
        for record in run.cases():
            if (origin := record.origin()) is None or (
                min_value is not None and not _is_good(domain, record, min_value)
            ):
                continue
            if examples := domain.examples(record, _recorded(record)):
                found = True
                yield Lesson(run, record.id, " ".join(sorted(origin[1].values())) or record.id, examples)
    if not found:
        which = "" if min_value is None else f" in cases with a value of {min_value:g} or more. Lower --min-value"
        raise InputError(f"These runs hold no answered question{which}.")


def _recorded(record: CaseRecord) -> list[Example]:
    answered = {(exchange.step, exchange.key): exchange for exchange in record.exchanges() if exchange.reply}
    examples = []
    for exchange in answered.values():
        assert exchange.reply
        images = exchange.request.images
        for id, question in exchange.questions.items():
            answer = exchange.reply.answers[id]
            examples.append(Example(id, exchange.state, question, answer, step=exchange.step, images=images))
    return examples


def _is_good(domain: Domain[Any, Any], record: CaseRecord, min_value: float) -> bool:
    result = record.result()
    value = domain.value(result.outcome) if result and result.outcome is not None else None
    return value is not None and value >= min_value
