"""A stand-in for TypeSafe's service on 127.0.0.1, with its limits, its billing and its bad days."""

import asyncio
import sys
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from threading import Thread
from typing import Any, Self

import click
from starlette.requests import Request as Http
from starlette.responses import JSONResponse, Response

from ..deciders.base import Decider, Limits, Reply, Request
from ..deciders.remote.providers import JEV, PROVIDERS
from ..deciders.service.systemone import IMAGES_HEADER, LONG_CONTEXT_HEADER
from ..serving.app import App, while_connected
from ..serving.limits import billed_tokens, enforce
from ..serving.listener import Listener
from ..serving.refusals import invalid
from .faults import NO_CREDIT, RESET, TIMEOUT, Fault, Faults, named_faults, planned
from .scripted import Script, ScriptedDecider, at_random

LONG_JEV = JEV.model_copy(update={"window": 262_144, "total_window": 262_144})


@dataclass
class Received:
    at: float
    """When it arrived, by `time.time()`."""
    ended: float | None = None
    status: int | None = None
    """None while in flight, 0 where the server cut the connection, and 499 where the client left first."""
    fault: Fault | str | None = None
    input_tokens: int = 0
    model: str = ""
    request: Request | None = None
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)


class LoopbackServer(App):
    """A real HTTP server, in a thread for the length of a `with` block.

    It answers from a decider, or from a script as `ScriptedDecider` takes one. `faults` is the share of requests that
    fail in passing, or a list with a `Fault`, a fault's name or None for each request in turn. After `credit` answers
    the account is spent. `latency`, `credit` and `version` may be changed while it runs.
    """

    def __init__(
        self,
        answers: Decider | Script | Iterable[Mapping[str, Any] | Exception] | None = None,
        *,
        limits: Limits = JEV,
        key: str | None = None,
        latency: float = 0,
        faults: Faults = 0,
        seed: int = 0,
        retry_after: float = 0.1,
        hang: float = 2,
        credit: int | None = None,
        version: str = "jev-1.14.0",
        port: int = 0,
        keep_requests: bool = True,
    ) -> None:
        script = at_random(seed) if answers is None else answers
        super().__init__(script if isinstance(script, Decider) else ScriptedDecider(script), key=key, queue=sys.maxsize)
        self.limits, self.latency, self.credit, self.version = limits, latency, credit, version
        self.received: list[Received] = []
        self.in_flight = self.peak = 0
        self._plan, self._named = planned(faults, seed), named_faults(retry_after)
        self._hang, self._port, self._keep_requests = hang, port, keep_requests

    def __enter__(self) -> Self:
        self._listener = Listener(self, "127.0.0.1", self._port)
        self.url = self._listener.url
        ready: Future[None] = Future()
        self._thread = Thread(target=self._run, args=[ready], daemon=True)
        self._thread.start()
        ready.result()
        return self

    def __exit__(self, *error: object) -> None:
        self._listener.server.should_exit = True
        self._loop.call_soon_threadsafe(self._cut)
        self._thread.join()

    @property
    def environment(self) -> dict[str, str]:
        """The variables that send `typesafe/` models here."""
        return {"TYPESAFE_BASE_URL": self.url, "TYPESAFE_API_KEY": self._key or "loopback-key"}

    @property
    def answered(self) -> list[Received]:
        """The requests that were paid for."""
        return [each for each in self.received if each.input_tokens]

    @property
    def input_tokens(self) -> int:
        return sum(each.input_tokens for each in self.received)

    async def respond(self, http: Http) -> Response:
        if http.scope["path"] == "/record":
            return self._report(http)
        if http.method != "POST":
            return await super().respond(http)
        http.state.received = received = Received(time.time())
        self.received.append(received)
        self.in_flight += 1
        self.peak = max(self.peak, self.in_flight)
        response = await super().respond(http)
        self.in_flight -= 1
        fault = self._named.get(received.fault) if isinstance(received.fault, str) else received.fault
        if fault:
            response = Response(fault.body, fault.status, fault.headers)
        received.ended, received.status = time.time(), response.status_code
        if received.fault in (RESET, TIMEOUT):
            received.status = 0
            self._cut(http.scope["client"])
        return response

    async def decide(self, http: Http, name: str, request: Request) -> Reply:
        received: Received = http.state.received
        received.model = name
        if self._keep_requests:
            received.request, received.headers = request, dict(http.headers)
        if request.images and http.headers.get(IMAGES_HEADER) != "true":
            raise invalid(f"Images need the header {IMAGES_HEADER}: true.")
        enforce(request, LONG_JEV if self.limits == JEV and LONG_CONTEXT_HEADER in http.headers else self.limits)
        received.fault = NO_CREDIT if self.credit == 0 else next(self._plan)
        if received.fault:
            await while_connected(http, asyncio.sleep(self._hang if received.fault == TIMEOUT else 0))
            return Reply({}, "")
        self.credit = self.credit and self.credit - 1
        reply = await self.decider.decide(request)
        if not self._keep_requests and isinstance(self.decider, ScriptedDecider):
            self.decider.requests.clear()
        # A service bills for a request whether or not its client waits for the answer.
        received.input_tokens = billed_tokens(request)
        if (wait := received.at + self.latency - time.time()) > 0:
            await while_connected(http, asyncio.sleep(wait))
        version = PROVIDERS["typesafe"].identity_of(name) or self.version
        return replace(reply, model=version, input_tokens=received.input_tokens, cost=None)

    def _report(self, http: Http) -> Response:
        """`GET /record` tells another process what arrived, and `DELETE /record` starts afresh."""
        fields = ("at", "ended", "status", "input_tokens")
        record = {"peak": self.peak, "received": [{f: getattr(r, f) for f in fields} for r in self.received]}
        if http.method == "DELETE":
            self.received, self.peak = [], 0
        return JSONResponse(record)

    def _run(self, ready: Future[None]) -> None:
        def started() -> None:
            self._loop = asyncio.get_running_loop()
            ready.set_result(None)

        try:
            asyncio.run(self._listener.run(started))
        except Exception as error:
            ready.set_exception(error)

    def _cut(self, client: tuple[str, int] | None = None) -> None:
        connections: list[Any] = list(self._listener.server.server_state.connections)
        for connection in connections:
            if client in (None, connection.client):
                connection.transport.abort()


@click.command(help=__doc__)
@click.option("--port", default=0, help="0 takes any free one. The first line printed is the URL.")
@click.option("--latency", default=0.0, help="Seconds that each answer takes.")
@click.option("--faults", default=0.0, help="The share of requests that fail.")
@click.option("--seed", default=0)
@click.option("--key", help="Refuse requests that come without this key.")
def main(**settings: Any) -> None:
    with LoopbackServer(**settings, keep_requests=False) as server:
        click.echo(server.url)
        server._thread.join()


if __name__ == "__main__":
    main()
