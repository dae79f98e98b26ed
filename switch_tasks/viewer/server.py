"""The viewer's server. It listens on loopback, and answers only its own page."""

import logging
import socket
from collections.abc import Awaitable, Callable, Iterator
from typing import IO

import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from ..errors import InputError, SwitchTasksError, describe
from ..toolkit import loopback
from ..toolkit.loopback import is_own_request
from .site import IN_MEMORY, NotFound, Site
from .verdicts import Review

USUAL_PORT = 4300
HEADERS = {
    # index.html states the rest of the policy, so that an export has it too.
    "Content-Security-Policy": "default-src 'self' data:; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

log = logging.getLogger(__name__)


def listen(port: int | None) -> socket.socket:
    """On the port given; with none, on the usual one or, if that is taken, on any."""
    try:
        return loopback.listen(USUAL_PORT if port is None else port)
    except InputError:
        if port is None:
            return listen(0)
        raise


def server(site: Site) -> uvicorn.Server:
    """Start it with `run(sockets=[listen(port)])`."""
    return uvicorn.Server(uvicorn.Config(_app(site), log_level="warning", lifespan="off", ws="none"))


def _app(site: Site) -> Starlette:
    def page(request: Request) -> Response:
        return HTMLResponse(site.page())

    def asset(request: Request) -> Response:
        if (path := site.assets.get(f"static/{request.path_params['name']}")) is None:
            raise NotFound("There is no such file.")
        return FileResponse(path, media_type=MEDIA_TYPES.get(path.suffix))

    def data(request: Request) -> Response:
        query = request.query_params
        answer = site.open(request.path_params["path"], meant=query.get("meant"), unless=query.get("unless"))
        return StreamingResponse(_chunks(answer), media_type="application/json")

    async def review(request: Request) -> Response:
        try:
            said = Review.model_validate_json(await request.body())
        except ValidationError:
            raise InputError("A review is JSON with an item and a word.") from None
        run, case, meant = request.path_params["run"], request.path_params["case"], request.query_params.get("meant")
        answer = await run_in_threadpool(site.store_review, run, case, meant, said)
        return Response(answer, media_type="application/json")

    routes = [
        Route("/", page),
        Route("/static/{name}", asset),
        Route("/data/{run}/{case}/review", review, methods=["POST"]),
        Route("/data/{path:path}", data),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=_guarded)])


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(IN_MEMORY):
            yield chunk


async def _guarded(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    try:
        response = await answer(request) if _is_own(request) else PlainTextResponse("Not from the viewer's page.", 403)
    except Exception as error:
        if not isinstance(error, SwitchTasksError | OSError):
            log.warning("The viewer could not answer.", exc_info=True)
        status = 404 if isinstance(error, NotFound) else 400 if isinstance(error, InputError) else 500
        response = PlainTextResponse(describe(error), status)
    response.headers.update(HEADERS)
    return response


def _is_own(request: Request) -> bool:
    origin = request.headers.get("origin")
    if not is_own_request(request.headers.get("host", ""), origin):
        return False
    if request.method not in ("GET", "HEAD"):
        return origin is not None
    # A script or image tag sends no Origin. A link from elsewhere may open the page, which holds no data.
    return request.scope["path"] == "/" or request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
