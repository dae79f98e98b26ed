"""The ASGI application: who may ask, how many may wait, and what they are told."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import replace
from datetime import date
from hmac import compare_digest
from typing import Any
from uuid import uuid4

from pydantic_core import to_json
from starlette.requests import ClientDisconnect
from starlette.requests import Request as Http
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from ..deciders.base import Decider, Reply, Request
from ..errors import ModelError
from ..questions.answers import validated
from ..toolkit.loopback import is_own_request
from . import QUEUE
from .bodies import read_body
from .limits import enforce
from .refusals import Refusal, passed_on, refusal
from .wire import read_request, write_reply

CLIENT_LEFT = 499

log = logging.getLogger(__name__)


class App:
    """Hands requests to an open `decider` as they come, at most `queue` at once, so that it can batch them."""

    def __init__(self, decider: Decider, *, key: str | None = None, queue: int = QUEUE) -> None:
        self.decider = decider
        self._key, self._queue = key, queue
        self._waiting = 0
        self._started = date.today()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        http = Http(scope, receive)
        http.state.id = f"req_{uuid4().hex}"
        response = await self.respond(http)
        response.headers["x-typesafe-request-id"] = http.state.id
        await response(scope, receive, send)

    async def respond(self, http: Http) -> Response:
        try:
            self._admit(http)
            return _json(await self._route(http))
        except ClientDisconnect:
            return Response(status_code=CLIENT_LEFT)
        except Refusal as error:
            refused = error
        except ModelError as error:
            refused = passed_on(error)
        except Exception:
            log.exception("The request %s failed.", http.state.id)
            refused = refusal(500, "api_error", f"The server failed. Look for {http.state.id} in its log.")
        return _json({"detail": refused.detail}, refused.status, refused.headers)

    async def decide(self, http: Http, name: str, request: Request) -> Reply:
        """Any `name` will do, so that clients' default models work."""
        limits = self.decider.model.limits
        enforce(request, limits)
        reply = await while_connected(http, self.decider.decide(request))
        # Otherwise a client that takes us for Jev would count Jev's price.
        cost = 0.0 if limits.price == 0 else reply.cost
        return replace(reply, answers=validated(request.questions, reply.answers), cost=cost)

    def _admit(self, http: Http) -> None:
        if not self._key:
            if not is_own_request(http.headers.get("host", ""), http.headers.get("origin")):
                raise refusal(403, "permission_error", "Without a key, this server answers only programs on localhost.")
            return
        scheme, _, given = http.headers.get("authorization", "").partition(" ")
        if not given:
            raise refusal(403, "authentication_error", "Send a key, as Authorization: Bearer KEY.")
        if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), self._key.encode()):
            raise refusal(401, "authentication_error", "The key is wrong.")

    async def _route(self, http: Http) -> Any:
        match http.method, http.scope["path"].rstrip("/"):
            case "POST", "/v1/systemone":
                return await self._answer(http)
            case "GET", "/v1/models":
                return {"models": [self._description()]}
            case _, "/v1/systemone" | "/v1/models":
                raise Refusal(405, "Method Not Allowed")
        raise Refusal(404, "Not Found. This server has POST /v1/systemone and GET /v1/models.")

    async def _answer(self, http: Http) -> dict[str, Any]:
        if self._waiting >= self._queue:
            raise refusal(429, "rate_limit_error", f"{self._queue} requests are already waiting.", wait=1)
        self._waiting += 1
        try:
            name, request = read_request(*await read_body(http, self.decider.model.limits.body_bytes))
            return write_reply(request, await self.decide(http, name, request))
        finally:
            self._waiting -= 1

    def _description(self) -> dict[str, Any]:
        model = self.decider.model
        listed = {"name": model.id, "description": "Served by switch-tasks.", "release_date": self._started}
        # Images reach this server as assets, however its model takes them.
        limits = model.limits.model_dump(exclude={"images": {"form"}})
        stands_for = model.stands_for or model.id
        return {**listed, "identity": model.identity, "stands_for": stands_for, "kind": model.kind, "limits": limits}


async def while_connected[T](http: Http, work: Coroutine[Any, Any, T]) -> T:
    """Work for a client that has given up would only delay the others."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(http.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


def _json(value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(to_json(value, inf_nan_mode="null"), status, headers, "application/json")
