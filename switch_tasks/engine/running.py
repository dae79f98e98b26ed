"""Running cases from a script, with no Prefect."""

import asyncio
import os
from typing import Any

from ..deciders.base import Decider
from ..deciders.finding import find_decider
from ..runs.folder import Run
from .batch import Batch, WhichDomain


def run(
    *paths: str | os.PathLike[str],
    out: str | os.PathLike[str],
    model: Decider | str = "local",
    domain: WhichDomain = None,
    **settings: Any,
) -> Run:
    """Run the cases at or below `paths` into the folder `out`, or go on from where that folder stands.

    A case that fails is a result with an error. A wrong call raises InputError, and a batch that had to end early
    (a bad key, `max_cost`, a full disk) raises Stopped. `settings` are the keywords of `Batch`.
    """
    return asyncio.run(run_async(*paths, out=out, model=model, domain=domain, **settings))


async def run_async(
    *paths: str | os.PathLike[str],
    out: str | os.PathLike[str],
    model: Decider | str = "local",
    domain: WhichDomain = None,
    **settings: Any,
) -> Run:
    """`run`, for a notebook or another program that already has an event loop."""
    decider = find_decider(model) if isinstance(model, str) else model
    return await Batch(paths, out, decider, domain, **settings).complete()
