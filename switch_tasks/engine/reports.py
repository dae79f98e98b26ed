"""The report.md of a case, and of a run."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..analysis.report_sections import report_markdown
from ..analysis.reporting import report
from ..analysis.summaries import usage_text
from ..authoring.domain import Domain
from ..runs.folder import Run
from ..runs.record import Result
from ..toolkit.markdown import escape_markdown, markdown_table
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


def batch_report(run: Run, domain: Domain[Any, Any]) -> str:
    rows = case_rows((domain.reviewed(run.case(id)) for id in run.info.cases), domain)
    return f"{report_markdown(report(run, domain))}\n## Cases\n\n{markdown_table(list(rows))}"
