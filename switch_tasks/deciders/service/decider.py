"""One client for every service."""

import asyncio
import os
from dataclasses import replace
from math import inf
from typing import Any

import httpx
from pydantic_core import from_json, to_json

from ...errors import InputError, InvalidReplyError, ModelError, TransientError, describe
from ...questions.views import count_tokens
from ...toolkit.loopback import is_loopback
from ..base import Decider, Model, Reply, Request
from .address import locate
from .connections import Connections
from .failures import failure
from .names import Renamed
from .openai import Decisions
from .providers import find_provider
from .served import served_model
from .systemone import Cloudflare, SystemOne, TypeSafe

TIMEOUT = "SWITCH_TASKS_TIMEOUT"
HOSTED_SECONDS, SELF_HOSTED_SECONDS = 60.0, 600.0
"""A server of one's own may be working through a queue on a CPU."""

_DIALECTS = {"systemone": SystemOne, "typesafe": TypeSafe, "cloudflare": Cloudflare, "openai": Decisions}
_ID_HEADERS = ("x-typesafe-request-id", "x-request-id", "cf-ray", "x-vercel-id")
_HEADERS = {"Content-Type": "application/json", "Accept": "application/json", "User-Agent": "switch-tasks"}


class ServiceDecider(Decider):
    """The model `provider/model`, at its provider or at `base_url`."""

    def __init__(
        self, id: str, *, base_url: str | None = None, api_key_env: str | None = None, api_key: str | None = None
    ) -> None:
        provider, self._name = find_provider(id, has_url=bool(base_url))
        self._provider = provider
        self._address = locate(provider, base_url, api_key_env, api_key)
        self._dialect = _DIALECTS[provider.dialect]()
        self._connections = Connections(self._address.url)
        self.timeout = _timeout(HOSTED_SECONDS if provider.hosted else SELF_HOSTED_SECONDS)
        self.model = served_model(id, self._address, self.timeout) if provider.name == "serve" else self._listed(id)

    async def open(self) -> None:
        await self._connections.open()

    async def close(self) -> None:
        await self._connections.close()

    async def decide(self, request: Request) -> Reply:
        renamed = Renamed(request.questions, caseless=self._provider.caseless_options)
        response = await self._post(replace(request, questions=renamed.questions))
        reply = self._read(response)
        usage = reply["usage"] if isinstance(reply.get("usage"), dict) else {}
        tokens = _amount(usage.get("input_tokens"))
        request_id = next(filter(None, [*map(response.headers.get, _ID_HEADERS), reply.get("id")]), None)
        return Reply(
            renamed.restored(self._dialect.answers(reply["answers"], renamed.questions)),
            self._address.redact(str(reply.get("model") or self._name)),
            # An estimate, where a service gives no count, keeps its cost from showing as zero.
            input_tokens=count_tokens([request.state, request.questions]) if tokens is None else int(tokens),
            output_tokens=int(_amount(usage.get("output_tokens")) or 0),
            cost=_amount(usage.get("cost")),
            request_id=self._address.redact(str(request_id)) if request_id else None,
        )

    def vouches_for(self, reply: Reply) -> bool:
        """A server may accept a pinned name and answer with another model, as our own does."""
        pinned = self._provider.identity_of(self._name)
        return pinned is None or pinned.rpartition("/")[2] in reply.model

    def _listed(self, id: str) -> Model:
        provider, limits = self._provider, self._provider.limits_of(self._name)
        if not provider.hosted and not is_loopback(self._address.url.host):
            limits = limits.model_copy(update={"price": None})  # Free on this machine, but someone may charge for it.
        return Model(id=id, endpoint=self._address.endpoint, identity=provider.identity_of(self._name), limits=limits)

    async def _post(self, request: Request) -> httpx.Response:
        limits, endpoint = self.model.limits, self._address.endpoint
        if request.images and limits.images is None:
            raise ModelError(f"The request holds an image, but {self.model.id} takes none.")
        form = (limits.images.form if limits.images else None) or self._provider.image_form
        content = to_json(self._dialect.body(self._name, request, form), inf_nan_mode="null")
        headers = _HEADERS | self._address.headers | self._dialect.headers(request, limits)
        try:
            async with asyncio.timeout(self.timeout):
                return await self._connections.post(content, headers)
        except TimeoutError:
            raise TransientError(f"{endpoint} did not answer within {self.timeout:g} s ({TIMEOUT}).") from None
        except (httpx.HTTPError, OSError) as error:
            trouble = "could not be reached" if isinstance(error, httpx.ConnectError) else "broke off"
            cause = self._address.redact(describe(error)).rstrip(": .")
            raise TransientError(f"{endpoint} {trouble} ({cause}).") from None

    def _read(self, response: httpx.Response) -> dict[str, Any]:
        status, endpoint = response.status_code, self._address.endpoint
        if status == 504 and self._provider.dialect == "openai":
            raise ModelError(f"{endpoint} answered 504, as it does to a huge input. Try a lower --limit window=N.")
        if not response.is_success:
            raise failure(status, response.headers, response.content, self._address)
        try:
            body = from_json(response.content)
        except ValueError:
            raise TransientError(f"{endpoint} answered {status}, but not in JSON.") from None
        # A gateway that has already sent its status can only report a failure in the body.
        match body:
            case {"error": {"code": int(code)}} if 400 <= code < 600:
                raise failure(code, response.headers, response.content, self._address)
            case {"success": False} | {"error": dict() | str()}:
                raise failure(status, response.headers, response.content, self._address)
            case dict() if isinstance(reply := self._dialect.unwrap(body), dict) and "answers" in reply:
                return reply
        raise InvalidReplyError(f"The reply from {endpoint} holds no answers.")


def _amount(value: Any) -> float | None:
    return value if isinstance(value, int | float) and 0 <= value < inf else None


def _timeout(default: float) -> float:
    try:
        seconds = float(os.environ.get(TIMEOUT) or default)
    except ValueError:
        seconds = 0
    if not 0 < seconds < inf:
        raise InputError(f"{TIMEOUT} must be a number of seconds, such as 60.")
    return seconds
