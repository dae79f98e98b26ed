"""A batch's progress on standard error: a live bar in a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from switch_tasks import Batch, Result
from switch_tasks.toolkit.numbers import counted, dollars
from switch_tasks.toolkit.terminal import console, note

SECONDS_BETWEEN_LINES = 10


class _Tally:
    def __init__(self, batch: Batch) -> None:
        self.batch, self.total = batch, len(batch.cases)
        self.ended, self.failed = self.total - len(batch.pending), 0
        self.printed = time.monotonic()

    def add(self, result: Result) -> None:
        self.ended += 1
        self.failed += result.ended == "failed"
        if not sys.stderr.isatty() and time.monotonic() - self.printed > SECONDS_BETWEEN_LINES:
            self.printed = time.monotonic()
            note(str(self))

    def __str__(self) -> str:
        usage = self.batch.gate.usage
        parts = [f"{self.ended:,} of {counted(self.total, 'case')}", f"{self.failed:,} failed" if self.failed else ""]
        if usage.requests:
            parts += [counted(usage.requests, "request"), counted(usage.input_tokens, "token"), dollars(usage.cost)]
        return ", ".join(filter(None, parts))


@contextmanager
def live_progress(batch: Batch) -> Iterator[None]:
    tally = _Tally(batch)
    batch.on_result = tally.add
    if batch.runnable:
        earlier = f" ({tally.ended:,} more finished earlier)" if tally.ended else ""
        note(f"Running {counted(batch.runnable, f'{batch.domain.name} case')} with {batch.domain.model.id}{earlier}.")
    if not (batch.runnable and sys.stderr.isatty()):
        yield
        return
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
