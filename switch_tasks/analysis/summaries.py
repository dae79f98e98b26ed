"""A batch's counts and spending in words."""

from ..deciders.base import Usage
from ..runs.folder import Totals
from ..toolkit.numbers import counted, dollars


def usage_text(usage: Usage) -> str:
    cached = f" (and {usage.cached_requests:,} from the cache)" if usage.cached_requests else ""
    tokens = counted(usage.input_tokens, "input token")
    estimated = f" ({dollars(usage.unconfirmed_cost)} of it unconfirmed)" if usage.unconfirmed_cost else ""
    return f"{counted(usage.requests, 'request')}{cached}, {tokens}, cost {dollars(usage.cost)}{estimated}"


def reuse_text(usage: Usage) -> str:
    reused, questions = usage.reused_questions, usage.questions
    return f"{reused:,} of {counted(questions, 'question')} ({reused * 100 // questions}%)"


def totals_text(totals: Totals) -> str:
    counts = {"done": totals.done, "at the step limit": totals.step_limit, "failed": totals.failed}
    parts = [f"{count:,} {word}" for word, count in (counts | {"unfinished": totals.unfinished}).items() if count]
    return f"{counted(totals.cases, 'case')}: {', '.join(parts)}"
