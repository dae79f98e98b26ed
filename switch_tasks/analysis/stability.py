"""How far a case's repeats agree."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..authoring.domain import Domain
from ..runs.record import Outcome, Result


@dataclass(frozen=True)
class Stability:
    id: str
    repeats: int
    """Those with an outcome: a failure is not a different one."""
    agreeing: int
    """How many share the commonest outcome."""
    varying: list[str]
    """What differs between repeats, such as the items whose verdict does."""


def stability(results: Iterable[Result], domain: Domain[Any, Any]) -> list[Stability]:
    """For each case that has two or more outcomes."""
    outcomes: dict[str, list[Outcome]] = {}
    for result in results:
        if result.outcome is not None:
            id = result.case.removesuffix(f"~{result.repeat}") if result.repeat > 1 else result.case
            outcomes.setdefault(id, []).append(result.outcome)
    return [_of_case(id, each, domain) for id, each in outcomes.items() if len(each) > 1]


def _of_case(id: str, outcomes: list[Outcome], domain: Domain[Any, Any]) -> Stability:
    alike: list[list[Outcome]] = []
    for outcome in outcomes:
        if group := next((group for group in alike if not domain.changes(group[0], outcome)), None):
            group.append(outcome)
        else:
            alike.append([outcome])
    varying = (change.what for group in alike[1:] for change in domain.changes(alike[0][0], group[0]))
    return Stability(id, len(outcomes), max(map(len, alike)), list(dict.fromkeys(varying)))
