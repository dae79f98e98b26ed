"""`switch-tasks train`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click
from pydantic import ValidationError

from switch_tasks import InputError
from switch_tasks.deciders.trained.settings import Settings
from switch_tasks.toolkit.terminal import console, note, plain, print_table
from switch_tasks.toolkit.validation import first_fault
from switch_tasks.training.progress import Progress, occasionally


def setting(name: str, type: type) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    field = Settings.model_fields[name]
    flag = f"--{name.replace('_', '-')}"
    return click.option(flag, type=type, default=field.default, show_default=True, help=field.description)


@click.command("train")
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@click.option("--out", required=True, metavar="MODEL", help="The folder to write the model to.")
@click.option("--replace", is_flag=True, help="Replace the model in that folder, once the new one is finished.")
@setting("base", str)
@setting("min_value", float)
@setting("hold_out", float)
@setting("reads", int)
@setting("epochs", float)
@setting("tune_steps", int)
@setting("seed", int)
def command(runs: tuple[str, ...], out: str, replace: bool, **given: Any) -> None:
    """Teach a small model what runs recorded.

    Labels and corrections outrank the model that was asked. Run the same command again to resume.
    """
    from switch_tasks.training.card import summary
    from switch_tasks.training.train import train

    try:
        settings = Settings(**given)
    except ValidationError as error:
        raise InputError(f"{first_fault(error).for_option}.") from None
    with _shown() as progress:
        trained = train(*runs, out=out, settings=settings, replace=replace, progress=progress)
    print_table([scores.row() for scores in trained.scores], title="On the test cases")
    click.echo(summary(trained))
    click.echo(plain(f"Use it with --model local/{out}"))


@contextmanager
def _shown() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield occasionally(note)
        return
    import rich.progress

    with rich.progress.Progress(console=console(stderr=True), transient=True) as bars:
        tasks: dict[str, rich.progress.TaskID] = {}

        def advance(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield advance
