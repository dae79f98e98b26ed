"""Finding domains by name, and naming them so that another process can find them."""

import sys
from difflib import get_close_matches
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from ..deciders.base import Model
from ..errors import InputError
from ..runs.folder import Run, RunInfo
from ..runs.formats import DomainRef, definition_hash
from ..toolkit.classes import load_class
from ..toolkit.terminal import note
from .domain import Domain

DomainType = type[Domain[Any, Any]]


@cache
def installed_names() -> dict[str, str]:
    """The `module:object` of each domain in the `switch_tasks.domains` entry-point group."""
    return {entry.name: entry.value for entry in entry_points(group="switch_tasks.domains")}


def installed_domains() -> list[DomainType]:
    """Those that load. One broken package must not disable the rest."""
    domains = []
    for name in installed_names():
        try:
            domains.append(find_domain(name))
        except InputError as error:
            note(str(error))
    return domains


def find_domain(reference: str) -> DomainType:
    """The domain class named by an installed name, `module:Class` or `file.py:Class`."""
    target = installed_names().get(reference, reference)
    if ":" not in target:
        hint = "".join(f" Did you mean {match}?" for match in get_close_matches(reference, installed_names(), 1))
        known = ", ".join(installed_names())
        raise InputError(f"There is no domain {reference!r}.{hint} Use one of {known}, or module:Class.")
    return load_class(target, Domain, "domain")


def reference_to(domain: DomainType) -> str:
    """What `find_domain` needs to find this domain again, from any working directory."""
    for name, target in installed_names().items():
        if name == domain.name and domain.__module__.startswith(target.partition(":")[0]):
            return name
    module = sys.modules.get(domain.__module__)
    if (file := getattr(module, "__file__", None)) and not getattr(module, "__package__", None):
        return f"{Path(file).resolve()}:{domain.__qualname__}"
    return f"{domain.__module__}:{domain.__qualname__}"


def domain_ref(domain: Domain[Any, Any]) -> DomainRef:
    options = domain.options.model_dump(exclude_defaults=True, mode="json")
    for name, value in domain.options:
        if name in options and hasattr(value, "absolute"):
            options[name] = str(value.absolute())
    return DomainRef(name=domain.name, version=domain.version, reference=reference_to(type(domain)), options=options)


def run_info(domain: Domain[Any, Any]) -> RunInfo:
    """What run.json says of a new run of this domain."""
    definition = domain.definition()
    hash = definition_hash(definition)
    return RunInfo(domain=domain_ref(domain), definition=definition, definition_hash=hash, model=domain.model)


def build_domain(ref: DomainRef, model: Model) -> Domain[Any, Any]:
    return find_domain(ref.reference)(**ref.options).for_model(model)


def domain_of(run: Run) -> Domain[Any, Any]:
    """A run's domain, with the options and the model that it ran with."""
    return build_domain(run.info.domain, run.info.model)
