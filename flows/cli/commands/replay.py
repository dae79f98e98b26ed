from typing import Any

import click

from switch_tasks import InputError, replay
from switch_tasks.engine.replaying import forked_batch
from switch_tasks.toolkit.numbers import counted
from switch_tasks.toolkit.terminal import note, plain

from ...settings import Settings
from ..harness import carry_out
from .options import model_options


@click.command("replay")
@click.argument("case")
@click.argument("trace")
@click.option("--fork", "steps", type=int, metavar="N", help="Keep the first N steps, then go on live.")
@click.option("--out", metavar="RUN", help="The new run folder of a fork.")
@click.option("--inline", is_flag=True, help="Run a fork without Prefect.")
@model_options
def command(
    case: str, trace: str, steps: int | None, out: str | None, inline: bool, model: str, **service: Any
) -> None:
    """Check a trace against today's code, or fork it.

    A replay asks no model and uses no network. It exits with 1 at the first step where the code asks other
    questions or no longer offers what was picked.
    """
    if (steps is None) != (out is None):
        raise InputError("A fork needs both --fork N and --out RUN.")
    if steps is not None and out is not None:
        settings = Settings(**service)
        batch = forked_batch(case, trace, steps, out, settings.decider(model))
        carry_out(batch, [case], out, model, settings, inline=inline)
    checked = replay(case, trace)
    if checked.changed_files:
        note(f"Changed since the trace was written: {', '.join(checked.changed_files)}.")
    if checked.difference:
        print(plain(f"The code differs from the trace. {checked.difference}"))
        raise SystemExit(1)
    print(f"The code agrees with the trace: {counted(checked.steps, 'step')}.")
