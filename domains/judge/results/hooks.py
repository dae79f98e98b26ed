"""How the judge's outcomes are shown and compared."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from switch_tasks import CaseRecord, Domain, GradedItem, Outcome, Result

from . import items, reports


class JudgeResults(Domain[Any, Any]):
    private_columns = ("quote",)

    def rows(self, outcome: Outcome) -> list[dict[str, Any]]:
        return reports.rows(outcome)

    def headline(self, outcome: Outcome) -> str:
        return reports.headline(outcome)

    def report(self, case: Any, state: Any, outcome: Outcome, *, evidence: bool) -> str:
        return reports.report(outcome, evidence=evidence)

    def summary(self, results: Iterable[Result]) -> dict[str, str]:
        return reports.summary(results)

    def value(self, outcome: Outcome) -> float | None:
        return reports.value(outcome)

    def corrected(self, outcome: Outcome, corrections: Mapping[str, Any]) -> Outcome:
        from .corrections import corrected

        return corrected(outcome, corrections)

    def items(self, outcome: Outcome) -> Sequence[GradedItem]:
        return items.graded(outcome)

    def grounds(self, outcome: Outcome, item: str) -> str:
        return reports.example(outcome["items"][item])

    def labels(self, record: CaseRecord, outcome: Outcome) -> Mapping[str, float]:
        from .labels import earned_by_labels

        return earned_by_labels(record, outcome["items"])
