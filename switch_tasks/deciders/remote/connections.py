"""Kept-alive connections to one URL."""

import asyncio
import ssl
from functools import cached_property
from urllib.request import getproxies, proxy_bypass

import httpx

from ...toolkit.loopback import is_loopback

_ONE_CONNECTION = httpx.Limits(max_connections=1, keepalive_expiry=30)


class Connections:
    """One httpx transport for each request in flight.

    A single httpx pool compares every connection with every other on each request, which at 100 connections costs
    far more than the request. A bare transport also follows no redirect, keeps no cookie and logs no URL.
    """

    def __init__(self, url: httpx.URL) -> None:
        self._url = url.copy_with(userinfo=b"")
        self._idle: list[httpx.AsyncHTTPTransport] = []

    async def open(self) -> None:
        self._idle.append(await asyncio.to_thread(self._new_transport))

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    async def post(self, content: bytes, headers: dict[str, str]) -> httpx.Response:
        transport = self._idle.pop() if self._idle else self._new_transport()
        try:
            request = httpx.Request("POST", self._url, content=content, headers=headers)
            response = await transport.handle_async_request(request)
            await response.aread()
        except BaseException:
            await transport.aclose()
            raise
        self._idle.append(transport)
        return response

    def _new_transport(self) -> httpx.AsyncHTTPTransport:
        return httpx.AsyncHTTPTransport(verify=self._tls, proxy=self._proxy, limits=_ONE_CONNECTION)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        # Loading the certificates takes longer than many requests, so plain HTTP goes without.
        return httpx.create_ssl_context() if self._url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    @cached_property
    def _proxy(self) -> str | None:
        if is_loopback(self._url.host) or proxy_bypass(self._url.netloc.decode()):
            return None
        proxies = getproxies()
        proxy = proxies.get(self._url.scheme) or proxies.get("all")
        return f"http://{proxy}" if proxy and "://" not in proxy else proxy
