"""The ways in which a service fails."""

import json
import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, repeat

from ..serving.refusals import wait_headers


@dataclass(frozen=True)
class Fault:
    """A reply to give in place of the answers."""

    status: int
    body: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)


RESET, TIMEOUT, NO_CREDIT = "reset", "timeout", "no credit"
Faults = float | Iterable[Fault | str | None]


def named_faults(retry_after: float) -> dict[str, Fault]:
    def error(status: int, error_type: str, message: str, headers: Mapping[str, str] | None = None) -> Fault:
        body = json.dumps({"detail": {"error_type": error_type, "message": message}})
        return Fault(status, body, {"content-type": "application/json", **(headers or {})})

    html = {"content-type": "text/html"}
    return {
        "429": error(429, "rate_limit_error", "Too many requests."),
        "429 retry-after": error(429, "rate_limit_error", "Too many requests.", wait_headers(retry_after)),
        "529": error(529, "overloaded_error", "Overloaded."),
        "529 retry-after": error(529, "overloaded_error", "Overloaded.", wait_headers(retry_after)),
        "500": error(500, "api_error", "Internal error."),
        "502 html": Fault(502, "<html><body><h1>Bad Gateway</h1></body></html>", html),
        "503 empty": Fault(503),
        "200 html": Fault(200, "<html><body>Back soon</body></html>", html),
        NO_CREDIT: error(429, "insufficient_credits", "The organisation is out of credit."),
    }


def planned(faults: Faults, seed: int) -> Iterator[Fault | str | None]:
    """What befalls each request in turn: a seeded share of passing faults, or a list and then none."""
    kinds = [*named_faults(0), RESET, TIMEOUT]
    if isinstance(faults, int | float):
        kinds.remove(NO_CREDIT)
        chance = random.Random(seed)
        return (chance.choice(kinds) if chance.random() < share else None for share in repeat(faults))
    listed = list(faults)
    if unknown := [fault for fault in listed if isinstance(fault, str) and fault not in kinds]:
        raise ValueError(f"There is no fault {unknown[0]!r}. The faults are {kinds}.")
    return chain(listed, repeat(None))
