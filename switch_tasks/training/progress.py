"""Telling how far a training has come."""

import time
from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Told a stage's name, how much of it is done, and how much there is."""

SECONDS_BETWEEN_LINES = 10


def occasionally(write: Callable[[str], None]) -> Progress:
    """Progress for a log: a line as each stage begins, and then now and again."""
    written: dict[str, float] = {}

    def progress(stage: str, done: int, total: int) -> None:
        if stage not in written or time.monotonic() - written[stage] > SECONDS_BETWEEN_LINES:
            written[stage] = time.monotonic()
            write(f"{stage}: {done:,} of {total:,}")

    return progress
