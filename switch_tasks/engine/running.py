"""Running cases from a script, with no Prefect."""

import asyncio
import inspect
import os
from collections.abc import Iterable
from typing import Any

from ..authoring.domain import Domain
from ..deciders.base import Decider
from ..deciders.finding import as_decider
from ..errors import InputError
from ..runs.folder import Run
from ..runs.locations import Location
from .batch import Batch, WhichDomain


def run(
    *paths: Location | Iterable[Location],
    out: Location,
    model: Decider | str = "local",
    domain: WhichDomain = None,
    **settings: Any,
) -> Run:
    """Run the cases at or below `paths` into the folder `out`, or go on from where that folder stands.

    A case that fails is a result with an error. A wrong call raises InputError, and a batch that had to end early
    (a bad key, `max_cost`, a full disk) raises Stopped. `settings` are keywords of `Batch`, or the domain's options.
    """
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        raise InputError("An event loop is running here, as in a notebook. Use `await switch_tasks.run_async(...)`.")
    return asyncio.run(run_async(*paths, out=out, model=model, domain=domain, **settings))


async def run_async(
    *paths: Location | Iterable[Location],
    out: Location,
    model: Decider | str = "local",
    domain: WhichDomain = None,
    **settings: Any,
) -> Run:
    """`run`, for a notebook or another program that already has an event loop."""
    decider = as_decider(model)
    listed = [path for each in paths for path in ([each] if isinstance(each, str | os.PathLike) else each)]
    options = {name: settings.pop(name) for name in settings.keys() - inspect.signature(Batch).parameters.keys()}
    options |= settings.pop("options", None) or {}
    if options and isinstance(domain, Domain):
        raise InputError(f"{min(options)!r} is no setting of a batch. Give a domain's options to its constructor.")
    return await Batch(listed, out, decider, domain, options=options, **settings).complete()
