"""The words and Markdown in which results are reported."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..authoring.domain import Domain
from ..deciders.base import Usage
from ..runs.folder import Run, Totals
from ..runs.record import Result
from ..toolkit.markdown import escape_markdown, markdown_table
from ..toolkit.numbers import counted, dollars

WITHHELD = "The error is in the case's result.json."


def usage_text(usage: Usage) -> str:
    cached = f" (and {usage.cached_requests:,} from the cache)" if usage.cached_requests else ""
    tokens = counted(usage.input_tokens, "input token")
    return f"{counted(usage.requests, 'request')}{cached}, {tokens}, cost {dollars(usage.cost)}"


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


def totals_text(totals: Totals) -> str:
    counts = {"done": totals.done, "at the step limit": totals.step_limit, "failed": totals.failed}
    parts = [f"{count:,} {word}" for word, count in (counts | {"unfinished": totals.unfinished}).items() if count]
    return f"{counted(totals.cases, 'case')}: {', '.join(parts)}"


def summary(results: Callable[[], Iterable[Result | None]], domain: Domain[Any, Any]) -> dict[str, str]:
    """A batch by label, in the domain's words and ours. `results` is read twice, so that none need be kept."""
    totals = Totals.of(results())
    lines = {"Cases": totals_text(totals)}
    if totals.done or totals.step_limit:
        lines |= domain.summary(result for result in results() if result and result.outcome is not None)
    lines["Model"] = ", ".join(totals.model_versions) or domain.model.id
    if len(totals.model_versions) > 1:
        lines["Model"] += " (the version changed during the run)"
    return lines | {"Usage": usage_text(totals.usage)}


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


def summary_markdown(title: str, lines: dict[str, str]) -> str:
    listed = (f"- **{escape_markdown(label)}**: {escape_markdown(text)}\n" for label, text in lines.items())
    return f"# {escape_markdown(title)}\n\n{''.join(listed)}"


def batch_report(run: Run, domain: Domain[Any, Any]) -> str:
    lines = summary(lambda: (case.result() for case in run.cases()), domain)
    return f"{summary_markdown(run.name, lines)}\n{markdown_table(list(case_rows(run.results(), domain)))}"
