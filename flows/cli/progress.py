"""A batch's progress on standard error: a live bar in a terminal, and an occasional line in a log."""

import asyncio
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from switch_tasks import Batch
from switch_tasks.toolkit.numbers import counted
from switch_tasks.toolkit.terminal import console, note

from ..tally import Tally

SECONDS_BETWEEN_LINES = 10
NOTABLE_WAIT = 5


@contextmanager
def live_progress(batch: Batch, tally: Tally) -> Iterator[None]:
    def note_wait(seconds: float) -> None:
        if seconds >= NOTABLE_WAIT:
            note(f"The model's service asks for a wait of {seconds:.0f} seconds.")

    batch.gate.on_wait = note_wait
    if batch.runnable:
        earlier = f" ({tally.ended:,} more finished earlier)" if tally.ended else ""
        note(f"Running {counted(batch.runnable, f'{batch.domain.name} case')} with {batch.domain.model.id}{earlier}.")
    with (_bar if sys.stderr.isatty() else _lines)(tally) if batch.runnable else nullcontext():
        yield


@contextmanager
def _lines(tally: Tally) -> Iterator[None]:
    """By the clock, so that requests show while no case ends."""

    async def keep_printing() -> None:
        printed = ""
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_LINES)
            if str(tally) != printed:
                note(printed := str(tally))

    printing = asyncio.create_task(keep_printing())
    try:
        yield
    finally:
        printing.cancel()


@contextmanager
def _bar(tally: Tally) -> Iterator[None]:
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.spinner import Spinner
    from rich.table import Table

    spinner, started = Spinner("dots"), time.monotonic()

    def line() -> Table:
        grid = Table.grid(padding=(0, 1))
        bar = ProgressBar(tally.total, tally.ended, width=24)
        grid.add_row(spinner, bar, f"{tally}, {time.monotonic() - started:.0f} s")
        return grid

    with Live(console=console(stderr=True), get_renderable=line, transient=True):
        yield
