"""Live Wikipedia as a source of articles. Nothing is opened or imported until the first one is asked for."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from switch_tasks import InputError

from .options import Options
from .state import Article, Introduction

if TYPE_CHECKING:
    from .api import Api

REMEMBERED = 512
INTRODUCTION = "extracts|description|pageprops"


class Session:
    """What a batch's races share: one connection, one pace, and the pages that were read lately."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._api: Api | None = None
        self._reads: OrderedDict[tuple[str, ...], asyncio.Task[Any]] = OrderedDict()

    @property
    def api(self) -> Api:
        from .api import Api

        self._api = self._api or Api(self.options.wiki_api, self.options.contact, self.options.per_minute)
        return self._api

    async def once[T](self, key: tuple[str, ...], read: Callable[[], Coroutine[Any, Any, T]]) -> T:
        task: asyncio.Task[T] | None = self._reads.pop(key, None)
        if task is None or (task.done() and (task.cancelled() or task.exception())):
            task = asyncio.create_task(read())
        self._reads[key] = task
        if len(self._reads) > REMEMBERED:
            self._reads.popitem(last=False)
        return await asyncio.shield(task)

    async def close(self) -> None:
        tasks, api = list(self._reads.values()), self._api
        self._reads, self._api = OrderedDict(), None
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if api:
            await api.close()


class Wikipedia:
    def __init__(self, session: Session, language: str) -> None:
        self._session = session
        self._url = session.options.wiki_api.replace("{language}", language)
        self._hosts = {urlsplit(self._url).netloc, f"{language}.wikipedia.org"}

    async def article(self, title: str) -> Article | None:
        return await self._session.once((self._url, "article", title), lambda: self._article(title))

    async def introduction(self, title: str) -> Introduction | None:
        return await self._session.once((self._url, "introduction", title), lambda: self._introduction(title))

    def url(self, title: str) -> str:
        return urlsplit(self._url)._replace(path=f"/wiki/{quote(title.replace(' ', '_'))}", query="").geturl()

    async def _article(self, title: str) -> Article | None:
        from .markup import sections

        namespaces = await self._session.once((self._url, "namespaces"), self._namespaces)
        if (page := await self._call("parse", page=title, prop="text|properties", redirects=1)) is None:
            return None
        found = await asyncio.to_thread(sections, page["text"], self._hosts, namespaces)
        return Article(page["title"], found, "disambiguation" in page.get("properties", {}))

    async def _introduction(self, title: str) -> Introduction | None:
        extract: dict[str, str | int] = {"exintro": 1, "explaintext": 1, "exsentences": 2}
        found = await self._call("query", titles=title, redirects=1, prop=INTRODUCTION, **extract) or {}
        pages = found.get("pages", [])
        if len(pages) != 1 or "missing" in pages[0] or "invalid" in pages[0]:
            return None
        if "disambiguation" in pages[0].get("pageprops", {}):
            raise InputError(f"{title!r} is a disambiguation page. Make one of its articles the target in race.json.")
        sentences = " ".join(pages[0].get("extract", "").split())
        return Introduction(pages[0]["title"], pages[0].get("description", ""), sentences)

    async def _namespaces(self) -> set[str]:
        found = await self._call("query", meta="siteinfo", siprop="namespaces|namespacealiases") or {}
        entries = [*found.get("namespaces", {}).values(), *found.get("namespacealiases", [])]
        names = (entry.get(key) for entry in entries for key in ("name", "canonical", "alias", "*"))
        return {name.lower() for name in names if name}

    async def _call(self, action: str, **parameters: str | int) -> dict[str, Any] | None:
        reply = await self._session.api.call(self._url, action=action, **parameters)
        return None if reply is None else dict(reply[action])
