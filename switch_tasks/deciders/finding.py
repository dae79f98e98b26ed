"""From a model id to its decider."""

from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..errors import InputError
from ..toolkit.validation import first_fault
from .base import Decider, Limits
from .trained import TRAINED_MARK, WORKSHOP_SUFFIX


def find_decider(
    id: str = "local",
    *,
    base_url: str | None = None,
    api_key_env: str | None = None,
    api_key: str | None = None,
    limits: Mapping[str, Any] | None = None,
) -> Decider:
    """The decider for `local`, `local/NAME` or `provider/model`, with any of its `Limits` overridden."""
    provider, _, name = id.partition("/")
    decider = _in_process(provider, name)
    if decider is None:
        from .service import ServiceDecider

        decider = ServiceDecider(id, base_url=base_url, api_key_env=api_key_env, api_key=api_key)
    elif base_url:
        raise InputError(f"{id} runs on this machine and takes no URL. Name the served model with --model.")
    if limits:
        decider.model = decider.model.model_copy(update={"limits": _overridden(decider.model.limits, limits)})
    return decider


def _in_process(provider: str, name: str) -> Decider | None:
    if provider == "local" and name and Path(name, TRAINED_MARK).expanduser().is_file():
        from .trained.decider import TrainedDecider

        return TrainedDecider(Path(name).expanduser())
    if provider == "local" and name and Path(name.rstrip("/") + WORKSHOP_SUFFIX).expanduser().is_dir():
        raise InputError(f"The training of {name} is unfinished. Run the same `train` command again to go on.")
    if provider == "local":
        from .embedded import LocalDecider

        return LocalDecider(name or None)
    for entry in entry_points(group="switch_tasks.deciders", name=provider):
        decider: Decider = entry.load()(name or None)
        return decider
    return None


def _overridden(limits: Limits, overrides: Mapping[str, Any]) -> Limits:
    try:
        return Limits.model_validate({**limits.model_dump(), **overrides})
    except ValidationError as error:
        fault = first_fault(error)
        known = ", ".join(Limits.model_fields)
        raise InputError(f"The limit {fault.field!r} is wrong: {fault.message}. The limits are {known}.") from None
