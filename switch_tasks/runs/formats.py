"""What every stored file says about where it came from."""

import hashlib
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from ..errors import InputError

FORMAT = 1


def check_format(stored: dict[str, Any], where: str) -> None:
    if not isinstance(format := stored.get("format"), int):
        raise InputError(f"{where} was not written by switch-tasks.")
    if format > FORMAT:
        raise InputError(f"{where} has format {format}, and this release reads up to {FORMAT}. Upgrade switch-tasks.")


class DomainRef(BaseModel):
    """Enough to make a run's domain again in another process."""

    name: str
    version: str
    reference: str
    options: dict[str, Any]


def definition_hash(definition: dict[str, Any]) -> str:
    return hashlib.sha256(to_json(definition)).hexdigest()[:16]
