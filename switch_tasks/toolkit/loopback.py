"""Listening on this machine, for its own pages and programs only."""

import socket
from ipaddress import ip_address
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ..errors import InputError

SERVE_PORT = 8642
SERVE_KEY_VARIABLE = "SWITCH_TASKS_SERVE_KEY"
"""`switch-tasks serve` and its clients share these two."""

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send


def listen(port: int, host: str = "127.0.0.1") -> socket.socket:
    """Port 0 takes any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise InputError(f"Port {port} of {host} cannot be used: {cause}. Choose another --port.") from None
    # asyncio sets this only on sockets that it made. Without it, each reply waits 40 ms between head and body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_own_request(host: str, origin: str | None) -> bool:
    """Whether these headers rule out another web site, be it cross-origin or under a name that it points here."""
    try:
        return is_loopback(urlsplit(f"//{host}").hostname) and (origin is None or urlsplit(origin).netloc == host)
    except ValueError:
        return False


class OwnRequestsOnly:
    """ASGI middleware that refuses every other request."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope.get("headers", ())}
        if scope["type"] == "lifespan" or is_own_request(headers.get(b"host", ""), headers.get(b"origin")):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 403, "headers": [(b"content-type", b"text/plain")]})
            await send({"type": "http.response.body", "body": b"This server answers only its own pages, on loopback."})
