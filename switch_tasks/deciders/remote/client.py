"""One JSON request to a service, and what its reply says it cost."""

import asyncio
import os
from dataclasses import dataclass
from math import inf
from typing import Any

import httpx
from pydantic_core import from_json, to_json

from ...errors import InputError, TransientError, describe
from ...toolkit.loopback import is_loopback
from .address import Address
from .connections import Connections
from .failures import failure

TIMEOUT = "SWITCH_TASKS_TIMEOUT"

_ID_HEADERS = ("x-typesafe-request-id", "x-request-id", "request-id", "cf-ray", "x-vercel-id")
_HEADERS = {"Content-Type": "application/json", "Accept": "application/json", "User-Agent": "switch-tasks"}


@dataclass(frozen=True)
class Received:
    body: Any
    request_id: str | None


class Client:
    def __init__(self, address: Address, seconds: float) -> None:
        self.address = address
        self.timeout = _timeout(seconds)
        self._connections = Connections(address.url)

    async def open(self) -> None:
        await self._connections.open()

    async def close(self) -> None:
        await self._connections.close()

    async def post(self, body: dict[str, Any], headers: dict[str, str]) -> Received:
        """The reply, or the ModelError that says what to do about it."""
        response = await self._response(to_json(body, inf_nan_mode="null"), headers)
        reply = self._json(response)
        request_id = next(filter(None, [*map(response.headers.get, _ID_HEADERS), dig(reply, "id")]), None)
        return Received(reply, self.address.redact(str(request_id)) if request_id else None)

    async def _response(self, content: bytes, headers: dict[str, str]) -> httpx.Response:
        endpoint = self.address.endpoint
        try:
            async with asyncio.timeout(self.timeout):
                return await self._connections.post(content, _HEADERS | self.address.headers | headers)
        except TimeoutError:
            raise TransientError(f"{endpoint} did not answer within {self.timeout:g} s ({TIMEOUT}).") from None
        except (httpx.HTTPError, OSError) as error:
            is_unsent = isinstance(error, httpx.ConnectError)
            cause = self.address.redact(describe(error)).rstrip(": .")
            broken = TransientError(f"{endpoint} {'could not be reached' if is_unsent else 'broke off'} ({cause}).")
            broken.cost = 0.0 if is_unsent else None
            raise broken from None

    def _json(self, response: httpx.Response) -> Any:
        status = response.status_code
        if response.is_success:
            try:
                body = from_json(response.content)
            except ValueError:
                raise TransientError(f"{self.address.endpoint} answered {status}, but not in JSON.") from None
            # A gateway that has already sent its status can only report a failure in the body.
            match body:
                case {"error": {"code": int(code)}} if 400 <= code < 600:
                    status = code
                case {"success": False} | {"error": dict() | str()}:
                    pass
                case _:
                    return body
        raise failure(status, response.headers, response.content, self.address)


def ask_now(address: Address, path: str, seconds: float, body: Any = None) -> httpx.Response:
    """A request about the server, not to its model. `path` is relative to the address."""
    url = httpx.URL(address.endpoint).join(path)
    method, may_use_proxy = "GET" if body is None else "POST", not is_loopback(url.host)
    verify = url.scheme == "https"  # Loading the certificates takes longer than the request.
    return httpx.request(
        method, url, json=body, headers=address.headers, timeout=seconds, trust_env=may_use_proxy, verify=verify
    )


def dig(value: Any, *path: str | int) -> Any:
    """What lies at a path in JSON of any shape, or None."""
    try:
        for key in path:
            value = None if isinstance(value, str) else value[key]
    except LookupError, TypeError:
        return None
    return value


def amount(value: Any, *path: str) -> float | None:
    """The count or the sum of money at a path, which some gateways write as text."""
    try:
        number = float(dig(value, *path))
    except TypeError, ValueError, OverflowError:
        return None
    return number if 0 <= number < inf else None


def reported_cost(reply: Any) -> float | None:
    """In dollars. With the user's own key, a gateway charges its fee and the model's provider charges the rest."""
    cost = amount(reply, "usage", "cost")
    if cost is None:
        holders = (reply, dig(reply, "choices", 0, "message"))
        costs = (amount(holder, "provider_metadata", "gateway", "cost") for holder in holders)
        return next((cost for cost in costs if cost is not None), None)
    upstream = amount(reply, "usage", "cost_details", "upstream_inference_cost") or 0
    return cost + upstream if dig(reply, "usage", "is_byok") or not cost else cost


def _timeout(default: float) -> float:
    try:
        seconds = float(os.environ.get(TIMEOUT) or default)
    except ValueError:
        seconds = 0
    if not 0 < seconds < inf:
        raise InputError(f"{TIMEOUT} must be a number of seconds, such as 60.")
    return seconds
