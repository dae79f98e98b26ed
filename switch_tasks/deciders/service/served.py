"""Asking `switch-tasks serve` which model it has, so that a run through it is the same as one without it."""

import httpx

from ...errors import InputError, describe
from ..base import Model
from ..remote.address import Address
from ..remote.client import ask_now
from ..remote.failures import failure


def served_model(id: str, address: Address, timeout: float) -> Model:
    url = httpx.URL(address.endpoint).join("models")
    try:
        response = ask_now(address, "models", timeout)
    except httpx.HTTPError as error:
        cause = address.redact(describe(error))
        raise InputError(f"{url} could not be reached ({cause}). Start `switch-tasks serve` there.") from None
    if not response.is_success:
        raise InputError(str(failure(response.status_code, response.headers, response.content, address)))
    try:
        listed = response.json()["models"][0]
        told = {name: listed[name] for name in ("identity", "stands_for", "limits")}
        kind = listed.get("kind", "decision")
        return Model(id=id, endpoint=address.endpoint, key_variable=address.key_variable, kind=kind, **told)
    except ValueError, LookupError, TypeError:
        raise InputError(f"{url} is not this version of `switch-tasks serve`. Try --model custom/NAME.") from None
