"""What a chat server of one's own says about its model. One that says nothing gets cautious limits."""

import re
from dataclasses import dataclass, field
from typing import Any

import httpx

from ..base import ImageLimits
from ..remote.address import Address
from ..remote.client import amount, ask_now, dig

SECONDS, LOADING_SECONDS = 5.0, 120.0
OLLAMA_WINDOW = 4096
"""Its default on most machines, whatever the model could take."""

_ENGINES = {
    "llamacpp": "llamacpp",
    "vllm": "vllm",
    "sglang": "sglang",
    "library": "ollama",
    "organization_owner": "lmstudio",
}
"""By the owner that each gives its models."""
_WINDOW_FIELDS = ("max_model_len", "context_length", "context_window", "max_input_tokens")


@dataclass(frozen=True)
class Server:
    engine: str | None = None
    """The name of its provider, if it is one that we know."""
    models: list[str] = field(default_factory=list)
    limits: dict[str, Any] = field(default_factory=dict)


def ask_server(address: Address, name: str, engine: str | None) -> Server:
    listed = dig(_json(address, "../models"), "data")
    entries = {str(dig(entry, "id")): entry for entry in listed} if isinstance(listed, list) else {}
    owners = (str(dig(entry, "owned_by")) for entry in entries.values())
    engine = next(filter(None, map(_ENGINES.get, owners)), engine)
    entry = entries.get(name) or (next(iter(entries.values())) if len(entries) == 1 else None)
    window = next(filter(None, (amount(entry, each) for each in _WINDOW_FIELDS)), None)
    limits = _limits(window, sees="image" in str(dig(entry, "architecture", "input_modalities")))
    details = {"llamacpp": _llamacpp, "ollama": _ollama, "lmstudio": _lmstudio}.get(engine or "")
    return Server(engine, list(entries), limits | (details(address, name) if details else {}))


def _llamacpp(address: Address, name: str) -> dict[str, Any]:
    props = _json(address, f"../../props?{httpx.QueryParams(model=name)}")
    window, slots = amount(props, "default_generation_settings", "n_ctx"), amount(props, "total_slots")
    limits = _limits(window, sees=bool(dig(props, "modalities", "vision")))
    return limits | ({"parallel": int(slots)} if slots else {})


def _ollama(address: Address, name: str) -> dict[str, Any]:
    shown = _json(address, "../../api/show", {"model": name})
    own = re.search(r"^num_ctx\s+(\d+)", str(dig(shown, "parameters")), re.MULTILINE)
    window = float(own[1]) if own else shown and _ollamas_window(address, name)
    return _limits(window or OLLAMA_WINDOW, sees="vision" in str(dig(shown, "capabilities"))) | {"parallel": 1}


def _ollamas_window(address: Address, name: str) -> float | None:
    """Ollama chooses it as it loads the model, which a request with no prompt makes it do."""
    _json(address, "../../api/generate", {"model": name}, LOADING_SECONDS)
    running = dig(_json(address, "../../api/ps"), "models") or []
    loaded = [each for each in running if dig(each, "name") in (name, f"{name}:latest")]
    return amount(dig(loaded, 0), "context_length")


def _lmstudio(address: Address, name: str) -> dict[str, Any]:
    shown = _json(address, f"../../api/v0/models/{name}")
    return _limits(amount(shown, "loaded_context_length") or 4096, sees=dig(shown, "type") == "vlm")


def _limits(window: float | None, *, sees: bool) -> dict[str, Any]:
    limits: dict[str, Any] = {"window": max(256, int(window))} if window else {}
    return limits | ({"images": ImageLimits(count=4)} if sees else {})


def _json(address: Address, path: str, body: Any = None, seconds: float = SECONDS) -> Any:
    try:
        return ask_now(address, path, seconds, body).raise_for_status().json()
    except httpx.HTTPError, httpx.InvalidURL, ValueError:
        return None  # The first real request will say what is wrong.
