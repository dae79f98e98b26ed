"""Which old nights may go."""

from ..runs.folder import Run
from .nights import nights, stored_history, stored_night


def expired(runs: str, tonight: Run, keep: int) -> list[Run]:
    """The nights before the latest `keep` that hold no correction and no baseline, and are not running."""
    if (history := stored_history(tonight)) is None:
        return []
    everything = nights(runs)
    old = [run for run in everything if run.name <= tonight.name][:-keep]
    pinned = {night.pinned for run in everything[len(old) :] if (night := stored_night(run))}
    in_use = history.nights_in_use() | pinned
    unused = (run for run in old if run.name not in in_use)
    return [run for run in unused if not run.batch_lease().holder() and not run.has_corrections()]
