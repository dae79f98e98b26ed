"""Who serves models, and where. The catalog's windows and prices win over these, which date from January 2027."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any, Literal

from ...errors import InputError
from ...toolkit.loopback import SERVE_KEY_VARIABLE, SERVE_PORT
from ..base import ImageLimits, Limits
from .catalog import listed_limits

JEV = Limits(window=32_000, total_window=64_000, images=ImageLimits(), price=0.042)
MODEST = Limits(window=8_000, options=26, questions=64)
"""For a decision model that we know nothing of: what nearly every server takes."""
CHAT = Limits(window=8_000, options=20, levels=20, questions=20)
"""Servers give the probabilities of the top 20 tokens at most."""

_PINNED = re.compile(r"(\d+\.\d+\.\d+|20\d\d-?\d\d-?\d\d)$")


@dataclass(frozen=True)
class Provider:
    name: str
    url: str
    example: str
    keys: tuple[str, ...] = ()
    """The environment variables that may hold its key."""
    limits: Limits = MODEST
    models: dict[str, Limits] = field(default_factory=dict)
    """Limits by pattern of model name. The first match wins over `limits`."""
    dialect: Literal["systemone", "typesafe", "cloudflare", "openai", "gemini", "chat", "anthropic"] = "systemone"
    image_form: str | None = None
    url_variable: str | None = None
    key_header: str | None = None
    """Where the key goes, if not in `Authorization`."""
    caseless_options: bool = False
    """It may refuse options that differ only in letter case."""

    @property
    def hosted(self) -> bool:
        return self.url.startswith("https:")

    @property
    def is_chat(self) -> bool:
        return self.dialect in ("chat", "anthropic")

    def id_of(self, model: str) -> str:
        return f"{'chat/' if self.is_chat else ''}{self.name}/{model}"

    def limits_of(self, model: str) -> Limits:
        own = next((limits for pattern, limits in self.models.items() if fnmatchcase(model, pattern)), self.limits)
        return _like(own, **listed_limits(self.url, model))

    def identity_of(self, model: str) -> str | None:
        """Only a full version stays the same: `jev-1.14` takes patches, and anyone can rename their own model."""
        return model if self.hosted and _PINNED.search(model) else None

    def vouches_for(self, model: str, version: str) -> bool:
        """A server may accept a pinned name and answer with another model, as our own does."""
        return self.identity_of(model) is None or model.rpartition("/")[2] in version


def _like(limits: Limits, **changes: Any) -> Limits:
    return limits.model_copy(update=changes)


def _chat(name: str, url: str, example: str, *keys: str, limits: Limits | None = None, **more: Any) -> Provider:
    usual = _HOSTED_CHAT if url.startswith("https:") else _like(CHAT, price=0, prompt_cache=True)
    return Provider(name, f"{url}/chat/completions", example, keys, limits or usual, dialect="chat", **more)


_JEVS = {"*jev-1.16*": _like(JEV, price=0.021), "*jev": JEV, "*jev-[0-9lp]*": JEV}
_CLEF = Limits(window=24_000, questions=64, images=ImageLimits(count=4))
_BASETEN = _like(MODEST, window=16_000, images=ImageLimits(count=4))
_LONG = _like(MODEST, window=262_144)
_HOSTED_CHAT = _like(CHAT, window=32_000)
_SEEING_CHAT = _like(_HOSTED_CHAT, images=ImageLimits())

_DECISION_ROWS = [
    Provider(
        "typesafe", "https://api.typesafe.ai/v1/systemone", "jev-latest", ("TYPESAFE_API_KEY",),
        _like(JEV, price=None), _JEVS, "typesafe", "assets", url_variable="TYPESAFE_BASE_URL",
    ),
    Provider(
        "openrouter", "https://openrouter.ai/api/v1/systemone", "typesafe/jev-1.14", ("OPENROUTER_API_KEY",),
        models=_JEVS, image_form="state",
    ),
    Provider(
        "vercel", "https://ai-gateway.vercel.sh/typesafe/v1/systemone", "typesafe-ai/jev", ("AI_GATEWAY_API_KEY",),
        models={pattern: _like(limits, images=None) for pattern, limits in _JEVS.items()},
    ),
    Provider(
        "opencode", "https://opencode.ai/inference/systemone/v1/systemone", "jev-1.14", ("OPENCODE_API_KEY",),
        models={"jev-*-free": _like(JEV, price=0), **_JEVS}, image_form="state",
    ),
    Provider(
        "baseten", "https://inference.baseten.co/v1/systemone", "decision-models/baseten-bison-latest",
        ("BASETEN_API_KEY",), _BASETEN, {"*-bison-*": _like(_BASETEN, window=135_168, price=0.1)}, image_form="state",
    ),
    Provider(
        "cloudflare", "https://api.cloudflare.com/client/v4/accounts/{CLOUDFLARE_ACCOUNT_ID}/ai/run", "typesafe/jev",
        ("CLOUDFLARE_API_KEY", "CLOUDFLARE_API_TOKEN"),
        models={**_JEVS, "@cf/cloudflare/clef*": _CLEF}, dialect="cloudflare",
    ),
    Provider(
        "openai", "https://api.openai.com/v1/decisions", "gpt-6-luna", ("OPENAI_API_KEY",),
        models={"gpt-6-luna*": _like(JEV, total_window=None, questions=400)}, dialect="openai",
    ),
    Provider(
        "gemini", "https://generativelanguage.googleapis.com/v1beta/decisions", "gemini-decision-2",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"), _like(MODEST, images=ImageLimits(), body_bytes=20 * 2**20),
        dialect="gemini", key_header="x-goog-api-key",
    ),
    Provider(
        "perplexity", "https://api.perplexity.ai/v1/decisions", "pplx-decider-v1.3",
        ("PERPLEXITY_API_KEY", "PERPLEXITYAI_API_KEY"),
        models={"pplx-decider-flash*": _like(_LONG, price=0.01), "pplx-decider*": _like(_LONG, price=0.02)},
    ),
    Provider(
        "fireworks", "https://api.fireworks.ai/inference/v1/systemone", "accounts/fireworks/models/rune",
        ("FIREWORKS_API_KEY",), models={"*/rune": _like(_LONG, price=0.042)},
    ),
    Provider(
        "empiriolabs", "https://api.empiriolabs.ai/v1/decisions", "aplomb-1", ("EMPIRIOLABS_API_KEY",),
        models={"aplomb-1": _like(_LONG, price=0.02)},
    ),
    Provider(
        "eujev", "https://eu-jev.com/v1/systemone", "eu-jeff-latest", ("EU_JEV_API_KEY",),
        models={"eu-jeff-*": _like(MODEST, window=32_768, price=0.0415)},
    ),
    Provider(
        "llamacpp", "http://127.0.0.1:8080/v1/systemone", "NAME", ("LLAMA_API_KEY",),
        Limits(window=4_000, options=52, price=0), image_form="list",
    ),
    Provider(
        "ollama", "http://127.0.0.1:11434/v1/systemone", "NAME", (),
        _like(MODEST, window=2_000, body_bytes=64 * 1024, price=0), image_form="base64",
    ),
    Provider(
        "vllm", "http://127.0.0.1:8000/v1/systemone", "NAME", ("VLLM_API_KEY",),
        _like(MODEST, price=0), image_form="list",
    ),
    Provider(
        "sglang", "http://127.0.0.1:30000/v1/systemone", "NAME", (),
        Limits(window=8_000, price=0), image_form="list", caseless_options=True,
    ),
    Provider(
        "lmstudio", "http://127.0.0.1:1234/v1/systemone", "NAME", ("LM_STUDIO_API_KEY",),
        _like(MODEST, window=4_000, price=0), image_form="list",
    ),
    Provider(
        "serve", f"http://127.0.0.1:{SERVE_PORT}/v1/systemone", "local", (SERVE_KEY_VARIABLE,),
        image_form="assets", url_variable="SWITCH_TASKS_SERVE_URL",
    ),
    Provider("custom", "", "NAME", caseless_options=True),
]  # fmt: skip

_CHAT_ROWS = [
    _chat(
        "openai", "https://api.openai.com/v1", "gpt-4.1-mini", "OPENAI_API_KEY", limits=_SEEING_CHAT,
        models={"gpt-3.5*": _HOSTED_CHAT, "gpt-4": CHAT, "o[13]-mini*": _HOSTED_CHAT}, url_variable="OPENAI_BASE_URL",
    ),
    Provider(
        "anthropic", "https://api.anthropic.com/v1/messages", "claude-haiku-4-5", ("ANTHROPIC_API_KEY",),
        _like(_SEEING_CHAT, logprobs=False), dialect="anthropic",
        url_variable="ANTHROPIC_BASE_URL", key_header="x-api-key",
    ),
    _chat(
        "gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "gemini-2.5-flash",
        "GEMINI_API_KEY", "GOOGLE_API_KEY", limits=_like(_SEEING_CHAT, body_bytes=20 * 2**20),
    ),
    _chat(
        "openrouter", "https://openrouter.ai/api/v1", "openai/gpt-4.1-mini", "OPENROUTER_API_KEY",
        models=dict.fromkeys(["openai/gpt-4[o.]*", "openai/gpt-[5-9]*", "anthropic/*", "google/gemini*"], _SEEING_CHAT),
    ),
    _chat("vercel", "https://ai-gateway.vercel.sh/v1", "openai/gpt-4.1-mini", "AI_GATEWAY_API_KEY"),
    _chat("deepseek", "https://api.deepseek.com/v1", "deepseek-v4-flash", "DEEPSEEK_API_KEY"),
    _chat("fireworks", "https://api.fireworks.ai/inference/v1", "accounts/fireworks/models/NAME", "FIREWORKS_API_KEY"),
    _chat("groq", "https://api.groq.com/openai/v1", "openai/gpt-oss-120b", "GROQ_API_KEY"),
    _chat("mistral", "https://api.mistral.ai/v1", "mistral-small-2603", "MISTRAL_API_KEY"),
    _chat("together", "https://api.together.xyz/v1", "openai/gpt-oss-120b", "TOGETHER_API_KEY"),
    _chat("xai", "https://api.x.ai/v1", "grok-4.7", "XAI_API_KEY"),
    _chat("llamacpp", "http://127.0.0.1:8080/v1", "NAME", "LLAMA_API_KEY"),
    _chat("ollama", "http://127.0.0.1:11434/v1", "NAME"),
    _chat("vllm", "http://127.0.0.1:8000/v1", "NAME", "VLLM_API_KEY"),
    _chat("sglang", "http://127.0.0.1:30000/v1", "NAME"),
    _chat("lmstudio", "http://127.0.0.1:1234/v1", "NAME", "LM_STUDIO_API_KEY"),
    Provider("custom", "", "NAME", (), CHAT, dialect="chat"),
]  # fmt: skip

PROVIDERS = {provider.name: provider for provider in _DECISION_ROWS}
CHAT_PROVIDERS = {provider.name: provider for provider in _CHAT_ROWS}


def find_provider(id: str, *, has_url: bool) -> tuple[Provider, str]:
    """The provider that a model id names, and the model's name there."""
    is_chat = id.partition("/")[0].lower() == "chat"
    providers, rest = (CHAT_PROVIDERS, id.partition("/")[2]) if is_chat else (PROVIDERS, id)
    name, _, model = rest.partition("/")
    provider = providers.get(name.lower())
    if provider and model:
        return provider, model
    if has_url and name:
        return providers["custom"], rest
    if provider:
        raise InputError(f"{id!r} names no model. Write it as {provider.id_of(provider.example)}.")
    hint = "".join(f" Did you mean {guess}?" for guess in _guesses(rest, is_chat)[:1])
    if is_chat:
        raise InputError(
            f"{id} has no address.{hint} Give its --base-url, or write it as chat/provider/model."
            f" The chat providers are {', '.join(CHAT_PROVIDERS)}."
        )
    raise InputError(
        f"There is no provider {name!r}.{hint} Write a chat model as chat/provider/model and a decision model as"
        f" provider/model, or give its --base-url. The providers are local, chat, {', '.join(PROVIDERS)}."
    )


def _guesses(id: str, is_chat: bool) -> list[str]:
    name, _, model = id.partition("/")
    rows = _CHAT_ROWS if is_chat else _DECISION_ROWS + _CHAT_ROWS
    close = get_close_matches(name.lower(), ["local", *(row.name for row in rows)], 1)
    if close == ["local"]:
        return [f"local/{model}".rstrip("/")]
    misspelt = [row.id_of(model or row.example) for row in rows if row.name in close]
    return misspelt + [row.id_of(id) for row in rows if row.hosted and get_close_matches(id, [row.example])]
