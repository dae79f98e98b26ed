"""switch-tasks results: a run's outcomes, without running anything."""

import json
import sys
from collections.abc import Iterable
from functools import lru_cache
from textwrap import indent
from typing import Any

import click

from switch_tasks import CaseRecord, Domain, Run, domain_of
from switch_tasks.analysis.reporting import report
from switch_tasks.runs.corrections import CORRECTIONS
from switch_tasks.toolkit.tables import write_csv
from switch_tasks.toolkit.terminal import print_lines

from ..ending import print_result

_domain = lru_cache(maxsize=1)(domain_of)


@click.command("results")
@click.argument("location", metavar="RUN")
@click.option("--json", "form", flag_value="json", help="Print everything as JSON.")
@click.option("--csv", "form", flag_value="csv", help="Print CSV, with a row for each verdict or other outcome.")
def command(location: str, form: str | None) -> None:
    """Print the outcomes of RUN, such as its verdicts. Failed and unfinished cases are listed too.

    A verdict that a person corrected is shown as corrected, and marked.
    """
    run = Run(location)
    records = map(run.case, run.info.cases)
    if form == "json":
        _print_json(_record(run, record) for record in records)
        return
    domain = domain_of(run)
    if form == "csv":
        write_csv(sys.stdout, (row for record in records for row in _rows(run, domain, record)))
        return
    for record in records:
        if result := domain.reviewed(record):
            print_result(result, domain)
        else:
            print_lines({record.id: "is unfinished."})
    print_lines(report(run, domain).summary)


def _print_json(records: Iterable[dict[str, Any]]) -> None:
    """A list, one record at a time."""
    print("[", end="")
    for n, record in enumerate(records):
        print("," if n else "", indent(json.dumps(record, indent=2), "  "), sep="\n", end="")
    print("\n]")


def _record(run: Run, record: CaseRecord) -> dict[str, Any]:
    # Without corrections this needs no domain, so it works where the domain is not installed.
    result = _domain(run).reviewed(record) if record.folder.read(CORRECTIONS) else record.result()
    stored = result.model_dump(mode="json") if result else {"case": record.id, "ended": "unfinished", "outcome": None}
    return stored | _whose(run, record)


def _rows(run: Run, domain: Domain[Any, Any], record: CaseRecord) -> list[dict[str, object]]:
    result = domain.reviewed(record)
    case: dict[str, object] = {"case": record.id, **_whose(run, record)}
    case |= {"ended": result.ended if result else "unfinished", "error": result and result.error}
    if result is None or result.outcome is None:
        return [case]
    case["case value"] = domain.value(result.outcome)
    return [case | row for row in domain.rows(result.outcome) or [{}]]


def _whose(run: Run, record: CaseRecord) -> dict[str, str]:
    entry = run.entry(record.id)
    return {"candidate": entry.candidate, "task": entry.task} if entry.candidate else {}
