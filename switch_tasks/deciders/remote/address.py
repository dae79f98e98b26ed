"""Where requests go, which key goes with them, and keeping that key out of everything else."""

import json
import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote

import httpx

from ...errors import InputError
from ...toolkit.loopback import is_loopback
from ..base import Limits, Model
from .providers import Provider

_WHOLE = ("/systemone", "/decisions", "/run")
_WHOLE_CHAT = ("/chat/completions", "/messages")
"""How an address ends when it is given whole."""


@dataclass(frozen=True)
class Address:
    url: httpx.URL = field(repr=False)
    key: str | None = field(repr=False)
    key_advice: str
    """What to say when the service turns the key down."""
    key_header: str | None = None
    key_variable: str | None = None

    @cached_property
    def endpoint(self) -> str:
        """The URL without the parts that may hold credentials."""
        return str(self.url.copy_with(userinfo=b"", query=None, fragment=None))

    @cached_property
    def headers(self) -> dict[str, str]:
        if self.key:
            return {self.key_header: self.key} if self.key_header else {"Authorization": f"Bearer {self.key}"}
        return {"Authorization": f"Basic {self._basic}"} if self.url.userinfo else {}

    def model(self, id: str, provider: Provider, name: str, limits: Limits) -> Model:
        if provider.url and not provider.hosted and not is_loopback(self.url.host):
            limits = limits.model_copy(update={"price": None})  # Free on this machine, but someone may charge for it.
        identity = provider.identity_of(name)
        return Model(id=id, endpoint=self.endpoint, identity=identity, limits=limits, key_variable=self.key_variable)

    def redact(self, text: str) -> str:
        """A server's words, which may echo the request, without our secrets."""
        return self._secrets.sub("[hidden]", text) if self._secrets else text

    @property
    def _basic(self) -> str:
        return b64encode(f"{self.url.username}:{self.url.password}".encode()).decode()

    @cached_property
    def _secrets(self) -> re.Pattern[str] | None:
        secrets = [self.key, *(value for _, value in self.url.params.multi_items())]
        if self.url.userinfo:
            secrets += [self.url.username, self.url.password, self._basic]
        forms = {form for s in secrets if s for form in (s, quote(s, safe=""), json.dumps(s)[1:-1])}
        # A stand-in key such as "x" must not be struck out of every word.
        patterns = [
            re.escape(form) if len(form) >= 8 else rf"(?<![\w.-]){re.escape(form)}(?![\w-])"
            for form in sorted(forms, key=len, reverse=True)
        ]
        return re.compile("|".join(patterns)) if patterns else None


def locate(provider: Provider, base_url: str | None, api_key_env: str | None, api_key: str | None) -> Address:
    """A provider's own variable is read only for its own address. Any other URL gets only a key named with it."""
    url = _endpoint_below(base_url, provider, "--base-url") if base_url else _own_url(provider)
    own = httpx.URL(provider.url)
    at_home = not base_url or (url.scheme, url.netloc) == (own.scheme, own.netloc)
    header = None if url.path.endswith("/chat/completions") else provider.key_header
    if api_key is not None:
        return Address(url, _checked(api_key, "The key that was given"), "Check the key that was given.", header)
    variables = [api_key_env] if api_key_env else provider.keys if at_home else []
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            return Address(url, _checked(key, variable), f"Check the key in {variable}.", header, variable)
    if api_key_env:
        # What does not look like a variable's name may be the key itself.
        name = api_key_env if re.fullmatch(r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+|[A-Z]+", api_key_env) else "a variable"
        raise InputError(f"--api-key-env names {name}, which is not set. Give the variable's name, not the key.")
    if variables and provider.hosted:
        raise InputError(f"{provider.name} needs a key. Set {' or '.join(variables)}, or use --model local.")
    return Address(url, None, "No key was sent: name the variable that holds one with --api-key-env.")


def _own_url(provider: Provider) -> httpx.URL:
    if provider.url_variable and (moved := os.environ.get(provider.url_variable, "").strip()):
        return _endpoint_below(moved, provider, provider.url_variable)
    if not provider.url:
        raise InputError(f"{provider.id_of('NAME')} needs its address. Give --base-url.")

    def setting(match: re.Match[str]) -> str:
        if not (value := os.environ.get(match[1], "").strip()):
            raise InputError(f"{provider.name} needs {match[1]}. Set it.")
        return quote(value, safe="")

    return httpx.URL(re.sub(r"\{(\w+)\}", setting, provider.url))


def _endpoint_below(base: str, provider: Provider, source: str) -> httpx.URL:
    """People give the host, the host with /v1, or the whole URL."""
    try:
        url = httpx.URL(base.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise InputError(f"{source} is not a web address. Write it like http://127.0.0.1:8080 or https://example.com.")
    path, own = url.path.rstrip("/"), httpx.URL(provider.url)
    if path.endswith(_WHOLE_CHAT if provider.is_chat else _WHOLE):
        return url.copy_with(path=path)
    if url.netloc == own.netloc and own.path.startswith(path) and "{" not in provider.url:
        return url.copy_with(path=own.path)
    route = "/chat/completions" if provider.dialect == "chat" else f"/{own.path.rpartition('/')[2] or 'systemone'}"
    version = "/v1beta" if provider.dialect == "gemini" else "/v1"
    # OpenAI's own clients add no version to a path.
    has_version = path.endswith(version) or provider.dialect == "cloudflare" or (provider.dialect == "chat" and path)
    return url.copy_with(path=path + ("" if has_version else version) + route)


def _checked(key: str, source: str) -> str:
    if not re.fullmatch(r"[!-~]+", key.strip()):
        raise InputError(f"{source} is empty, or holds a space or a character that no key has. Copy the key again.")
    return key.strip()
