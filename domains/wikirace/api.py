"""Calls to a MediaWiki API, with a User-Agent that names us, within Wikimedia's limits."""

import hashlib
from importlib.metadata import version
from typing import Any

import httpx

from switch_tasks import SwitchTasksError
from switch_tasks.toolkit.files import cache_folder

from .pace import LONGEST_PAUSE, Pace

TRIES = 5
PAUSE = 5.0
"""Seconds to wait after a refusal that names no time."""
BUSY = ("maxlag", "ratelimited", "readonly")
MISSING = ("missingtitle", "invalidtitle")


class WikiError(SwitchTasksError):
    """The case fails, and can be resumed."""


class Api:
    """One for all of a batch's races and languages, since the limits count for all of Wikimedia."""

    def __init__(self, url: str, contact: str | None, per_minute: float) -> None:
        self._pace = Pace(cache_folder(f"wiki-{hashlib.sha256(url.encode()).hexdigest()[:16]}"), per_minute)
        agent = f"switch-tasks/{version('switch-tasks')}" + (f" ({contact})" if contact else "")
        self._client = httpx.AsyncClient(headers={b"User-Agent": agent.encode()}, timeout=30)

    async def call(self, url: str, **parameters: str | int) -> dict[str, Any] | None:
        """The reply, or None if it says that there is no such page."""
        parameters |= {"format": "json", "formatversion": 2, "maxlag": 5}
        for _ in range(TRIES):
            async with self._pace.turn():
                try:
                    response = await self._client.get(url, params=parameters)
                except httpx.HTTPError as error:
                    fault, pause = f"could not be reached ({str(error) or type(error).__name__})", 0.0
                else:
                    if not _busy(response):
                        return _reply(response, url)
                    fault, pause = f"is refusing requests (HTTP {response.status_code})", _retry_after(response)
                await self._pace.pause(pause)
            if pause > LONGEST_PAUSE:
                break
        raise WikiError(f"{url} {fault}. Run the same command later to go on.")

    async def close(self) -> None:
        await self._client.aclose()


def _busy(response: httpx.Response) -> bool:
    # The API's own errors come with HTTP 200, and are short.
    lagging = len(response.content) < 10_000 and _json(response).get("error", {}).get("code") in BUSY
    return lagging or response.status_code == 429 or response.is_server_error


def _retry_after(response: httpx.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else PAUSE


def _reply(response: httpx.Response, url: str) -> dict[str, Any] | None:
    if not response.is_success or not (reply := _json(response)).keys() & {"parse", "query", "error"}:
        hint = "Name a contact with --contact." if response.status_code == 403 else "Check the language and --wiki-api."
        raise WikiError(f"{url} did not answer as a MediaWiki API (HTTP {response.status_code}). {hint}")
    if not (error := reply.get("error")):
        return reply
    if error.get("code") in MISSING:
        return None
    raise WikiError(f"{url} answered with the error {error.get('code')}: {error.get('info')}")


def _json(response: httpx.Response) -> dict[str, Any]:
    try:
        reply = response.json()
    except ValueError:
        return {}
    return reply if isinstance(reply, dict) and isinstance(reply.get("error", {}), dict) else {}
