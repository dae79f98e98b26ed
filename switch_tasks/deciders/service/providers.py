"""Who serves decision models, where, and within which limits. Prices are those of October 2026."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any, Literal

from ...errors import InputError
from ...toolkit.loopback import SERVE_KEY_VARIABLE, SERVE_PORT
from ..base import ImageLimits, Limits

JEV = Limits(window=32_000, total_window=64_000, images=ImageLimits(), price=0.042)
MODEST = Limits(window=8_000, options=26, questions=64)
"""For a model that we know nothing of: what nearly every server takes."""

_JEVS = {"*jev-1.16*": JEV.model_copy(update={"price": 0.021}), "*jev": JEV, "*jev-[0-9l]*": JEV}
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
    dialect: Literal["systemone", "typesafe", "cloudflare", "openai"] = "systemone"
    image_form: str | None = None
    url_variable: str | None = None
    caseless_options: bool = False
    """It may refuse options that differ only in letter case."""

    @property
    def hosted(self) -> bool:
        return self.url.startswith("https:")

    def limits_of(self, model: str) -> Limits:
        return next((limits for pattern, limits in self.models.items() if fnmatchcase(model, pattern)), self.limits)

    def identity_of(self, model: str) -> str | None:
        """Only a full version stays the same: `jev-1.14` takes patches, and anyone can rename their own model."""
        return model if self.hosted and _PINNED.search(model) else None


def _like(limits: Limits, **changes: Any) -> Limits:
    return limits.model_copy(update=changes)


_CLEF = Limits(window=24_000, questions=64, images=ImageLimits(count=4))
_ROWS = [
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
        ("BASETEN_API_KEY",), _like(MODEST, window=16_000, images=ImageLimits(count=4)), image_form="state",
    ),
    Provider(
        "cloudflare", "https://api.cloudflare.com/client/v4/accounts/{CLOUDFLARE_ACCOUNT_ID}/ai/run", "typesafe/jev",
        ("CLOUDFLARE_API_KEY", "CLOUDFLARE_API_TOKEN"),
        models={**_JEVS, "@cf/cloudflare/clef*": _CLEF}, dialect="cloudflare",
    ),
    Provider(
        "openai", "https://api.openai.com/v1/decisions", "gpt-6-luna", ("OPENAI_API_KEY",),
        models={"gpt-6-luna*": _like(JEV, window=128_000, total_window=None, price=0.1)}, dialect="openai",
    ),
    Provider(
        "llamacpp", "http://127.0.0.1:8080/v1/systemone", "kev", ("LLAMA_API_KEY",),
        Limits(window=4_000, options=52, price=0), image_form="list",
    ),
    Provider(
        "ollama", "http://127.0.0.1:11434/v1/systemone", "kev", (),
        _like(MODEST, window=2_000, body_bytes=64 * 2**10, price=0), image_form="base64",
    ),
    Provider("vllm", "http://127.0.0.1:8000/v1/systemone", "kev", ("VLLM_API_KEY",), _like(MODEST, price=0)),
    Provider(
        "sglang", "http://127.0.0.1:30000/v1/systemone", "kev", (),
        Limits(window=8_000, price=0), image_form="list", caseless_options=True,
    ),
    Provider(
        "serve", f"http://127.0.0.1:{SERVE_PORT}/v1/systemone", "local", (SERVE_KEY_VARIABLE,),
        image_form="assets", url_variable="SWITCH_TASKS_SERVE_URL",
    ),
    Provider("custom", "", "NAME", caseless_options=True),
]  # fmt: skip
PROVIDERS = {provider.name: provider for provider in _ROWS}


def find_provider(id: str, *, has_url: bool) -> tuple[Provider, str]:
    """The provider that a model id names, and the model's name there."""
    name, _, model = id.strip().partition("/")
    provider = PROVIDERS.get(name.lower())
    if provider and model:
        return provider, model
    if provider:
        raise InputError(f"{id!r} names no model. Write it as {provider.name}/{provider.example}.")
    if has_url and name:
        return PROVIDERS["custom"], id.strip()
    guesses = [f"{close}/{model}".rstrip("/") for close in get_close_matches(name.lower(), [*PROVIDERS, "local"], 1)]
    guesses += [f"{row.name}/{id}" for row in _ROWS if row.hosted and get_close_matches(id, [row.example])]
    hint = f" Did you mean {guesses[0]}?" if guesses else ""
    raise InputError(
        f"There is no provider {name!r}.{hint} Write a model as provider/model, or give its --base-url."
        f" The providers are local, {', '.join(PROVIDERS)}."
    )
