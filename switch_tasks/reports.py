"""The words and Markdown in which results are reported."""

from typing import Any

from .deciders.base import Usage
from .domain import Domain
from .markdown import escape_markdown
from .runs.record import Result

WITHHELD = "The error is in the case's result.json."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.2f}" if cost == 0 or cost >= 1 else f"${cost:.6f}".rstrip("0")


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
