"""What every stored file says about where it came from."""

import hashlib
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from ..deciders.base import Model
from ..domain import Domain
from ..errors import InputError
from ..registry import find_domain, reference_to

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

    @classmethod
    def of(cls, domain: Domain[Any, Any]) -> "DomainRef":
        options = domain.options.model_dump(exclude_defaults=True, mode="json")
        for name, value in domain.options:
            if name in options and hasattr(value, "absolute"):
                options[name] = str(value.absolute())
        return cls(name=domain.name, version=domain.version, reference=reference_to(type(domain)), options=options)

    def build(self, model: Model) -> Domain[Any, Any]:
        return find_domain(self.reference)(**self.options).for_model(model)


def definition_hash(definition: dict[str, Any]) -> str:
    return hashlib.sha256(to_json(definition)).hexdigest()[:16]
