import asyncio
from collections.abc import Callable

import click

from switch_tasks import Batch, InputError, Usage
from switch_tasks.deciders.finding import NO_KEY
from switch_tasks.toolkit.numbers import dollars
from switch_tasks.toolkit.terminal import note, print_lines

from ...settings import Settings
from ..harness import carry_out
from .batch_command import BatchCommand, make_batch
from .options import model_options


@click.command("run", cls=BatchCommand)
@click.argument("paths", nargs=-1, required=True)
@click.option("--out", metavar="RUN", help="The run folder. Running into it again resumes.")
@click.option("--inline", is_flag=True, help="Run without Prefect.")
@click.option("--dry-run", is_flag=True, help="Estimate tokens and cost, and ask no model.")
@model_options
def command(paths: list[str], out: str | None, inline: bool, dry_run: bool, model: str, settings: Settings) -> None:
    """Run the cases at or below PATHS.

    Exits with 0 if no case failed, 1 if some did or the batch was stopped, and 2 for a wrong call.
    """
    if dry_run:
        return _estimate(make_batch(paths, "dry-run", settings.decider(model, api_key=NO_KEY), settings))
    if out is None:
        raise InputError("Name a run folder with --out, such as --out runs/first.")
    if inline and (settings.work_pool or settings.key_block):
        raise InputError("--work-pool and --key-block need Prefect. Leave out --inline.")
    key = asyncio.run(_stored_key(settings)) if settings.key_block else None
    batch = make_batch(paths, out, settings.decider(model, key), settings)
    carry_out(batch, paths, out, model, settings, inline=inline)


async def _stored_key(settings: Settings) -> str | None:
    from ...server.connection import connected

    async with connected() as server:
        await server.ready()
        return await settings.key()


def _estimate(batch: Batch) -> None:
    from switch_tasks.engine.estimating import estimate

    low, high, errors = asyncio.run(estimate(batch))
    for id, error in errors.items():
        note(f"{id} would fail. {error}")

    def span(text: Callable[[Usage], str]) -> str:
        return " to ".join(dict.fromkeys([text(low), text(high)]))

    print_lines(
        {
            "Cases": f"{len(batch.cases):,} with {batch.domain.model.id}",
            "Requests": span(lambda usage: f"{usage.requests:,}"),
            "Input tokens": span(lambda usage: f"{usage.input_tokens:,}"),
            "Cost": span(lambda usage: dollars(usage.cost)),
        }
    )
    print("An estimate, from a stand-in that always says yes and one that always says no. No model was asked.")
    click.get_current_context().exit(1 if errors else 0)
