"""From a model id to its decider, and back."""

import json
import re
from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..errors import InputError, describe
from ..toolkit.classes import load_class
from ..toolkit.validation import first_fault
from .base import Decider, Limits, Model
from .escalating import BELOW, THEN, EscalatingDecider
from .trained import TRAINED_MARK, WORKSHOP_SUFFIX

NO_KEY = "unused"
"""Stands in for every key where no model will be asked."""

_MODULE_AND_CLASS = re.compile(r"[\w.]+:[A-Z]\w*")


def find_decider(
    id: str = "local",
    *,
    base_url: str | None = None,
    api_key_env: str | None = None,
    api_key: str | None = None,
    limits: Mapping[str, Any] | None = None,
    escalate: str | None = None,
    escalate_below: float | None = None,
    escalate_base_url: str | None = None,
    escalate_api_key_env: str | None = None,
    escalate_limits: Mapping[str, Any] | None = None,
) -> Decider:
    """The decider for `local`, `provider/model`, `chat/...` or `file.py:Class`, with any of its `Limits` overridden.

    `escalate` names a second model. If the first runs in this process, the address and key are the second's.
    """
    id, _, joined = id.strip().partition(THEN)
    escalate = escalate or joined
    first = _in_process(id, has_url=bool(base_url))
    if not escalate:
        if escalate_below is not None or escalate_base_url or escalate_api_key_env or escalate_limits:
            raise InputError("The options for a second model need that model. Name it with --escalate.")
        if first and base_url:
            raise InputError(f"{id} runs on this machine and takes no URL. Name the served model with --model.")
        return _limited(first or _remote(id, base_url, api_key_env, api_key), limits)
    below = BELOW if escalate_below is None else escalate_below
    if not 0 <= below <= 1:
        raise InputError("--escalate-below is a confidence from 0 to 1, such as 0.6.")
    if first is None:
        first = _remote(id, base_url, api_key_env, api_key)
        base_url = api_key_env = None
        api_key = api_key if api_key == NO_KEY else None
    second = find_decider(
        escalate,
        base_url=escalate_base_url or base_url,
        api_key_env=escalate_api_key_env or api_key_env,
        api_key=api_key,
        limits=escalate_limits,
    )
    return EscalatingDecider(_limited(first, limits), second, below)


def as_decider(model: Decider | str) -> Decider:
    return find_decider(model) if isinstance(model, str) else model


def model_arguments(model: Model) -> list[str]:
    """The command-line words that name this model again. The address is always given, so that it cannot move."""
    if model.escalation is None:
        return ["--model", model.id, *_reaching(model, "--")]
    second = model.escalation.second
    escalate = ["--escalate", second.id, "--escalate-below", f"{model.escalation.below:g}"]
    return [*model_arguments(model.escalation.first), *escalate, *_reaching(second, "--escalate-")]


def _reaching(model: Model, prefix: str) -> list[str]:
    words = []
    overrides = model.overrides
    if model.endpoint.startswith("http"):
        words += [f"{prefix}base-url", model.endpoint]
        if overrides is None:  # An older run does not say which of its limits the user set.
            overrides = model.limits.model_dump(exclude_defaults=True)
    if model.key_variable:
        words += [f"{prefix}api-key-env", model.key_variable]
    for name, value in (overrides or {}).items():
        words += [f"{prefix}limit", f"{name}={json.dumps(value)}"]
    return words


def _remote(id: str, base_url: str | None, api_key_env: str | None, api_key: str | None) -> Decider:
    from .chat import ChatDecider
    from .remote.address import locate
    from .remote.providers import find_provider
    from .service import ServiceDecider

    provider, name = find_provider(id, has_url=bool(base_url))
    kind = ChatDecider if provider.is_chat else ServiceDecider
    return kind(id, provider, name, locate(provider, base_url, api_key_env, api_key))


def _in_process(id: str, *, has_url: bool) -> Decider | None:
    provider, _, name = id.partition("/")
    if ".py:" in id or (_MODULE_AND_CLASS.fullmatch(id) and not has_url):
        return _own(id)
    if provider == "local" and name and Path(name, TRAINED_MARK).expanduser().is_file():
        from .trained.decider import TrainedDecider

        return TrainedDecider(Path(name).expanduser())
    if provider == "local" and name and Path(name.rstrip("/") + WORKSHOP_SUFFIX).expanduser().is_dir():
        raise InputError(f"The training of {name} is unfinished. Run the same `train` command again to go on.")
    if provider == "local":
        from .embedded import local_decider

        return local_decider(name or None)
    for entry in entry_points(group="switch_tasks.deciders", name=provider):
        decider: Decider = entry.load()(name or None)
        return decider
    return None


def _own(reference: str) -> Decider:
    kind = load_class(reference, Decider, "model")
    try:
        decider: Decider = kind()
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{reference} could not be made with no arguments. {describe(error)}") from error
    file, _, name = reference.rpartition(":")
    id = f"{Path(file).resolve()}:{name}" if file.endswith(".py") else reference  # For workers and replays to find.
    described = getattr(decider, "model", None) or Model(id=id)
    decider.model = described.model_copy(update={"id": id})
    return decider


def _limited(decider: Decider, overrides: Mapping[str, Any] | None) -> Decider:
    overrides = dict(overrides or {})
    try:
        limits = Limits.model_validate(decider.model.limits.model_dump() | overrides)
    except ValidationError as error:
        fault = first_fault(error)
        known = ", ".join(Limits.model_fields)
        raise InputError(f"The limit {fault.field!r} is wrong: {fault.message}. The limits are {known}.") from None
    shown = limits.model_dump(include=set(overrides))
    decider.model = decider.model.model_copy(update={"limits": limits, "overrides": shown})
    return decider
