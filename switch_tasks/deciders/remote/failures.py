"""From a service's refusal to the error that says what to do: retry, shrink, fail the case or stop the batch."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from math import inf
from typing import Any

from pydantic_core import from_json

from ...errors import AccessError, ModelError, TooLongError, TransientError
from .address import Address

LONGEST_QUOTE = 300

_GAVE_UP_WAITING = (408, 424, 502, 504, 520, 524)
"""A gateway lost its model's reply, which may have been billed all the same."""
_SLOTS_ARE_FULL = "Context size has been exceeded"
"""llama.cpp's slots share one window, which several long prompts fill."""
_WRAPPED = b"max_tokens_exceeded"
_TOO_LONG = re.compile(
    r"max_tokens_exceeded|too large to process|input is never truncated|context_length_exceeded|exceed_context_size"
    r"|(maximum|model's) (context|model|allowed) length|exceeds? the (\w+ ){0,2}context|(input|prompt) is too long"
    r"|does not fit the context|scores at most \d|\d tokens, (limit|more than) \d|exceeds max_model_len"
    r"|must fit \d+ tokens|exceeds the maximum number of tokens|context length of only|max_new_tokens` must be"
    r"|reduce the length of",
    re.IGNORECASE,
)
# A plain rate limit may also speak of credit ("add credits to raise your limit"), so the word alone is not enough.
_NO_CREDIT = re.compile(
    r"(insufficient|out.of|not.enough|exhausted|\bno)[ _](\w+ ){0,2}(credit|funds|balance)|insufficient_quota"
    r"|(credits?|balance)[ _](\w+ ){0,3}(exhausted|depleted|spent|used up|too low|run out)|payment.required"
    r"|(credit|spend(ing)?).limit|billing_(error|hard_limit)|exceeded your current quota",
    re.IGNORECASE,
)
_DAY_IS_SPENT = re.compile(rb'"code":\s*"?4006\b|daily (free )?(allocation|allowance)|"quotaId":\s*"\w*PerDay')
_BAD_KEY = re.compile(r"API key not valid|valid API key|Incorrect API key", re.IGNORECASE)
_FLAGGED = re.compile(rb"flagged|moderation|guardrail|content.(filter|policy)", re.IGNORECASE)
_RETRY_DELAY = re.compile(rb'"retryDelay":\s*"(\d+)')
_HINTS = {
    404: " Check the address and the model's name.",
    501: " Check that the server has loaded a decision model.",
}
_TELLING = (
    "error", "errors", "detail", "error_type", "type", "code", "param", "loc", "message", "msg", "metadata", "raw",
)  # fmt: skip


def failure(status: int, headers: Mapping[str, str], body: bytes, address: Address) -> ModelError:
    error = _error(status, headers, body, address)
    error.cost = None if status in _GAVE_UP_WAITING else 0.0
    return error


def _error(status: int, headers: Mapping[str, str], body: bytes, address: Address) -> ModelError:
    words = " ".join(address.redact(_explanation(body)).split())
    quoted = words if len(words) <= LONGEST_QUOTE else words[:LONGEST_QUOTE] + "…"
    said = f"{address.endpoint} answered {status}" + (f" ({quoted})." if quoted else ".")
    wait = retry_after(headers)
    if status == 429 and _DAY_IS_SPENT.search(body):
        return AccessError(f"The day's allowance is spent: {said} Run again tomorrow, or change the plan.")
    # These two speak of credit and quota, but pass by themselves.
    if status == 402 and (wait or b"in_flight_budget" in body):
        return TransientError(said, retry_after=wait, overloaded=True)
    if status == 429 and (delay := _RETRY_DELAY.search(body)):
        return TransientError(said, retry_after=wait or int(delay[1]) + 1, overloaded=True)
    if status == 402 or (status in (400, 403, 429) and _NO_CREDIT.search(words)):
        return AccessError(f"The account's credit is spent: {said} Add credit, then run again.")
    if status == 403 and _FLAGGED.search(body):
        return ModelError(f"The service blocked this input: {said}")
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(words)):
        return AccessError(f"Access was refused: {said} {address.key_advice}")
    # Gateways wrap TypeSafe's word in fields of their own, but a 422 may only be echoing a document that has it.
    is_too_long = "Request too large" in words if status == 429 else _TOO_LONG.search(words)
    if status == 413 or is_too_long or (status != 422 and _WRAPPED in body):
        return TooLongError(f"The request is too long: {said}")
    if status in (408, 429) or (status >= 500 and status != 501):
        return TransientError(said, retry_after=wait, overloaded=status in (429, 529) or _SLOTS_ARE_FULL in words)
    if 300 <= status < 400:
        return ModelError(f"{said} Redirects are not followed, to keep keys safe. Give the final address.")
    return ModelError(said + _HINTS.get(status, ""))


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a service asks us to wait. None, for no wait or a nonsensical one, means backing off."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(ValueError, OverflowError):
            date = parsedate_tz(value := headers.get(name, ""))
            seconds = mktime_tz(date) - time.time() if date else float(value) / per_second
            if 0 < seconds < inf:
                return seconds
    return None


def _explanation(body: bytes) -> str:
    try:
        return _told(from_json(body))
    except ValueError:
        text = body[:20_000].decode(errors="replace")
        return re.sub(r"<(style|script)[^<]*|<[^<>]*>", " ", text)


def _told(value: Any) -> str:
    """The parts of an error that explain it. The others may echo the request, documents and all."""
    if isinstance(value, dict):
        return ": ".join(filter(None, (_told(value.get(name)) for name in _TELLING)))
    if isinstance(value, list):
        return " ".join(filter(None, map(_told, value)))
    return value if isinstance(value, str) else ""
