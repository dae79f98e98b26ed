import json

import httpx
import pytest
from asking import WIRE_REPLY

from switch_tasks.deciders.remote.providers import PROVIDERS


class Service:
    """Stands in for the network, so that providers' real URLs are never contacted."""

    def __init__(self):
        self.requests = []
        self.proxies = []
        self.reply(200, WIRE_REPLY)

    def reply(self, status, body, headers=None):
        self._reply = status, headers, body if isinstance(body, str) else json.dumps(body)

    def transport(self, *, proxy, **settings):
        self.proxies.append(proxy)
        return httpx.MockTransport(self._handle)

    def _handle(self, request):
        self.requests.append(request)
        status, headers, text = self._reply
        return httpx.Response(status, headers=headers, text=text)

    @property
    def last(self):
        return self.requests[-1]

    @property
    def body(self):
        return json.loads(self.last.content)


@pytest.fixture
def service(monkeypatch):
    """Also gives every provider a key, named for its variable."""
    service = Service()
    monkeypatch.setattr(httpx, "AsyncHTTPTransport", service.transport)
    monkeypatch.setenv("CLOUDFLARE_ACCOUNT_ID", "acct")
    for provider in PROVIDERS.values():
        for variable in provider.keys:
            monkeypatch.setenv(variable, f"secret-{variable}")
    return service
