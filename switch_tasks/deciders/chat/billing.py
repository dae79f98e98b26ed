"""What a prompt costs: at most, in the end, and probably."""

from ...questions.views import BYTES_PER_TOKEN, count_tokens
from ..base import TOKENS_PER_IMAGE, Limits, Reply, Request
from .asking import for_json, for_one_word
from .style import Style
from .wire import Completion, Prompt

TEMPLATE_TOKENS = 50
"""About the most that a chat template adds to a prompt."""
TYPICAL_BYTES_PER_TOKEN = 4
MEASURED_TOKENS, STATED_TOKENS = 6, 16
"""The output for one answer in JSON."""


def most_cost(prompt: Prompt, limits: Limits) -> float | None:
    tokens = _most_tokens(prompt)
    return _cost(limits, tokens, prompt.max_tokens, written=tokens)


def billed(prompt: Prompt, completion: Completion, reported: float | None, limits: Limits) -> Reply:
    """An estimate, where a server gives no count, keeps its cost from showing as zero."""
    input_tokens = completion.input_tokens or _most_tokens(prompt)
    output_tokens = completion.output_tokens or count_tokens(completion.text)
    cached = min(completion.cached_tokens, input_tokens)
    cost = _cost(limits, input_tokens, output_tokens, cached=cached, written=completion.cache_write_tokens)
    return Reply({}, "", input_tokens, output_tokens, cost if reported is None else reported, cached_tokens=cached)


def likely_bill(request: Request, limits: Limits) -> Reply:
    """For an estimate of a run. It counts no thinking and no discount for a cache."""
    style = Style(logprobs=limits.logprobs)
    parts = [request.only([id]) for id in request.questions] if limits.prompt_cache else [request]
    prompts = [
        for_one_word(part, style) if len(part.questions) == 1 and style.measures else for_json(part, style, 0)
        for part in parts
    ]
    input_tokens = sum(map(_most_tokens, prompts)) * BYTES_PER_TOKEN // TYPICAL_BYTES_PER_TOKEN
    output_tokens = len(request.questions) * (MEASURED_TOKENS if style.measures else STATED_TOKENS)
    return Reply({}, "", input_tokens, output_tokens, _cost(limits, input_tokens, output_tokens), requests=len(parts))


def _most_tokens(prompt: Prompt) -> int:
    text = count_tokens([prompt.system, prompt.text, prompt.schema])
    return text + TEMPLATE_TOKENS + TOKENS_PER_IMAGE * len(prompt.images)


def _cost(limits: Limits, input_tokens: int, output_tokens: int, *, cached: int = 0, written: int = 0) -> float | None:
    if limits.price is None:
        return None
    rates = [
        (limits.price, max(0, input_tokens - cached - written)),
        (limits.cached_price, cached),
        (limits.cache_write_price, written),
        (limits.output_price, output_tokens),
    ]
    return sum((limits.price if price is None else price) * tokens for price, tokens in rates) / 1e6
