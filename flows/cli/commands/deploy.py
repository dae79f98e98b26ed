import asyncio
import os
from pathlib import Path
from typing import Any

import click

from switch_tasks import InputError, Run
from switch_tasks.deciders.finding import NO_KEY
from switch_tasks.runs.locations import open_folder
from switch_tasks.toolkit.terminal import print_lines
from switch_tasks.toolkit.validation import first_fault

from ...settings import Settings
from ..ending import program_name
from ..harness import portable
from .batch_command import BatchCommand, make_batch
from .options import model_options
from .up import POOL

_SHARE: dict[str, Any] = {"type": click.FloatRange(0, 1, max_open=True), "default": 0.02, "show_default": True}


@click.command("deploy", cls=BatchCommand)
@click.argument("paths", nargs=-1, required=True)
@click.option("--runs", required=True, metavar="FOLDER", help="Where each night's run folder goes.")
@click.option("--cron", default="0 2 * * *", show_default=True, help="When to run.")
@click.option("--timezone", default="UTC", show_default=True, help="Of --cron, such as Europe/Paris.")
@click.option("--name", help="Of the deployment. By default, that of the --runs folder.")
@click.option("--pool", default=POOL, show_default=True, help="The work pool. It is made if there is none.")
@click.option("--threshold", **_SHARE, help="The fall in mean score that is a regression.")
@click.option("--baseline", metavar="RUN", help="A night's name, or a run folder, to hold every night to.")
@click.option("--max-lost", **_SHARE, help="The share of tasks that may have no result before that is an alert.")
@click.option(
    "--keep-nights", type=click.IntRange(1), help="Delete older nights, but for corrected ones and baselines."
)
@model_options
def command(
    paths: list[str], runs: str, cron: str, timezone: str, name: str | None, pool: str, baseline: str | None,
    model: str, settings: Settings, **alerting: Any,
) -> None:  # fmt: skip
    """Schedule a nightly batch of the cases at or below PATHS.

    Deploying under the same name again changes it. The key is not stored: it comes from the worker's environment,
    or from the Secret block named by --key-block.
    """
    runs = open_folder(runs).location
    batch = make_batch(paths, f"{runs}/tonight", settings.decider(model, api_key=NO_KEY), settings)
    parameters = portable(batch, paths, model, settings) | alerting
    parameters |= {"runs": runs, "baseline": baseline and _run_to_hold_to(baseline, runs)}
    name = name or Path(runs).name
    link = asyncio.run(_deploy(name, pool, cron, timezone, parameters))
    worker = f"prefect worker start --type process --pool {pool}"
    own_server = pool == POOL and "PREFECT_API_URL" not in os.environ
    print_lines(
        {
            "Deployed": f"nightly/{name}: {len(batch.cases):,} {batch.domain.name} cases at {cron} ({timezone})",
            "Runs go to": runs,
            "It needs a worker": f"{program_name()} up --worker" if own_server else worker,
            **({"Prefect UI": link} if link else {}),
        }
    )


def _run_to_hold_to(baseline: str, runs: str) -> str:
    for run in Run(f"{runs}/{baseline}"), Run(baseline):
        if run.exists():
            return run.location
    raise InputError(f"--baseline {baseline} is neither a night in {runs} nor a run folder.")


async def _deploy(name: str, pool: str, cron: str, timezone: str, parameters: dict[str, Any]) -> str | None:
    from ...server.connection import connected

    async with connected() as server:
        from prefect.client.schemas.schedules import CronSchedule
        from prefect.exceptions import PrefectException
        from pydantic import ValidationError
        from pydantic_core import to_jsonable_python

        from ...nightly import nightly_flow
        from ...workers.deploying import deploy, ensure_pool

        await server.ready()
        try:
            schedule = CronSchedule(cron=cron, timezone=timezone)
            await ensure_pool(pool)
            parameters = to_jsonable_python(parameters)
            # With a limit of one, a night waits for the night before.
            id = await deploy(
                nightly_flow, name, pool, schedules=[schedule], parameters=parameters, concurrency_limit=1
            )
        except ValidationError as error:
            raise InputError(f"{first_fault(error).for_option}.") from None
        except PrefectException as error:
            raise InputError(f"Prefect refused the deployment. {error}") from None
        return server.ui and f"{server.ui}/deployments/deployment/{id}"
