"""A run's cases, its verdicts and its figures, as the page takes them."""

import json
from typing import Any

from ..analysis.reporting import figures
from .listing import Listing
from .verdicts import Verdict


def progress(*listings: Listing) -> dict[str, Any]:
    """`partial` while there are cases still to be read."""
    total, due = sum(len(each.run.info.cases) for each in listings), sum(len(each.due) for each in listings)
    return {"partial": due > 0, "read": total - due, "total": total}


def case_table(listing: Listing) -> dict[str, Any]:
    rows = (listing.row(id) for id in listing.run.info.cases if id in listing.stamps)
    return _state(listing) | {"summary": list(listing.summary.items()), "rows": rows}


def verdict_table(listing: Listing) -> dict[str, Any]:
    """Each verdict is a list of values in the order of `fields`."""
    return _state(listing) | {"fields": Verdict._fields, "cases": map(listing.verdicts, listing.run.info.cases)}


def overview(listing: Listing) -> dict[str, Any]:
    """The figures of `report`. Candidates come as a list, since JavaScript would sort names such as "2"."""
    run = listing.run
    assert run.domain
    report = figures(run.folder, run.domain, listing.digest).json()
    candidates = [{"name": name, **each} for name, each in report["candidates"].items()]
    problems = [each | {"error": json.loads(listing.row(each["case"])).get("outcome")} for each in report["problems"]]
    return report | _state(listing) | {"candidates": candidates, "problems": problems}


def _state(listing: Listing) -> dict[str, Any]:
    stopped = None if listing.live else listing.run.info.stopped
    return progress(listing) | {
        "live": listing.live,
        "stopped": stopped and listing.run.without_location(stopped),
        "faults": [fault for faults in listing.faults.values() for fault in faults],
    }
