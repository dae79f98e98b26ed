"""`switch-tasks export`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from switch_tasks import InputError
from switch_tasks.toolkit.numbers import counted
from switch_tasks.toolkit.terminal import note
from switch_tasks.training.examples import lessons, open_runs

from .train import setting


@click.command("export")
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@click.option("--out", type=Path, metavar="FILE", help="Write to this new file, not to standard output.")
@setting("min_value", float)
def command(runs: tuple[str, ...], out: Path | None, min_value: float | None) -> None:
    """Write what `train` would learn from, as System One JSON Lines."""
    from switch_tasks.training.export import lines

    found = lines(lessons(open_runs(runs), min_value))
    if out is None:
        sys.stdout.buffer.writelines(found)
        return
    if out.exists():
        raise InputError(f"{out} exists. Choose another --out, or delete it.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".export-", dir=out.parent) as folder:
        with (draft := Path(folder, out.name)).open("wb") as file:
            count = sum(bool(file.write(line)) for line in found)
        draft.rename(out)
    note(f"Wrote {counted(count, 'line')} to {out}. It quotes the cases: share it as you would them.")
