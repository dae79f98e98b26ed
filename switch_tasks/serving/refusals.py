"""Errors, in the shapes that TypeSafe gives them."""

from math import ceil
from typing import Any

from ..errors import AccessError, ModelError, TooLongError, TransientError


class Refusal(Exception):
    def __init__(self, status: int, detail: Any, headers: dict[str, str] | None = None) -> None:
        super().__init__(status, detail)
        self.status, self.detail, self.headers = status, detail, headers or {}


def refusal(status: int, error_type: str, message: str, *, wait: float | None = None) -> Refusal:
    return Refusal(status, {"error_type": error_type, "message": message}, wait_headers(wait) if wait else {})


def invalid(message: str) -> Refusal:
    return refusal(400, "invalid_request_error", message)


def too_long(message: str) -> Refusal:
    return refusal(400, "max_tokens_exceeded", message)


def wait_headers(seconds: float) -> dict[str, str]:
    return {"retry-after": str(ceil(seconds)), "retry-after-ms": str(ceil(seconds * 1000))}


def passed_on(error: ModelError) -> Refusal:
    """A decider's error, under a status that makes the client do what our own loop would."""
    if isinstance(error, TooLongError):
        return too_long(str(error))
    if isinstance(error, TransientError):
        status = 529 if error.overloaded else 503 if error.cost == 0 else 502  # Clients take a 502 as perhaps billed.
        return refusal(status, "overloaded_error", str(error), wait=error.retry_after)
    if isinstance(error, AccessError):
        return refusal(403, "permission_error", f"The served model's own service turned this server away. {error}")
    return refusal(424, "model_error", str(error))
