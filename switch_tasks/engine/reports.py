"""The report.md of a case, and of a run."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..analysis.summaries import usage_text
from ..authoring.domain import Domain
from ..runs.record import Result
from ..toolkit.markdown import escape_markdown
from ..toolkit.numbers import counted, dollars

WITHHELD = "The error is in the case's result.json."


def headline(result: Result, domain: Domain[Any, Any], *, evidence: bool = True) -> str:
    """A result in one line. An error can quote a document, so it counts as evidence."""
    if result.outcome is None:
        return (result.error or "") if evidence else WITHHELD
    return domain.headline(result.outcome)


def case_report(result: Result, domain: Domain[Any, Any], body: str = "", *, evidence: bool = True) -> str:
    ending = {"done": "", "step limit": "Stopped at the step limit: ", "failed": "Failed: "}[result.ended]
    model = ", ".join(result.model_versions) or domain.model.id
    parts = [
        f"# {escape_markdown(result.case)}",
        f"**{escape_markdown(ending + (headline(result, domain, evidence=evidence) or 'Done'))}**",
        body.rstrip(),
        escape_markdown(f"{model}: {counted(result.steps, 'step')}, {usage_text(result.usage)}."),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def case_rows(
    results: Iterable[Result | None], domain: Domain[Any, Any], *, evidence: bool = True
) -> Iterator[dict[str, Any]]:
    for result in filter(None, results):
        yield {
            "case": result.case,
            "ended": result.ended,
            "result": headline(result, domain, evidence=evidence),
            "steps": result.steps,
            "tokens": result.usage.input_tokens,
            "cost": dollars(result.usage.cost),
        }


class CaseTable:
    """A run's cases in Markdown, made line by line."""

    def __init__(self, domain: Domain[Any, Any]) -> None:
        self._domain, self.markdown = domain, bytearray()

    def add(self, result: Result | None) -> Result | None:
        """Hands the result on, so that one reading serves another purpose too."""
        for row in case_rows([result], self._domain):
            lines = [row.values()] if self.markdown else [row.keys(), ["---"] * len(row), row.values()]
            for cells in lines:
                self.markdown += f"| {' | '.join(map(escape_markdown, cells))} |\n".encode(errors="replace")
        return result
