"""switch-tasks results: a run's outcomes, without running anything."""

import json
from typing import Any

import click

from switch_tasks import Domain, Result, Run
from switch_tasks.authoring.registry import domain_of
from switch_tasks.engine.reports import headline, summary
from switch_tasks.toolkit.tables import csv_text
from switch_tasks.toolkit.terminal import print_lines, print_table


@click.command("results")
@click.argument("location", metavar="RUN")
@click.option("--json", "form", flag_value="json", help="Print everything as JSON.")
@click.option("--csv", "form", flag_value="csv", help="Print CSV, with a row for each verdict or other outcome.")
def command(location: str, form: str | None) -> None:
    """Print the outcomes of RUN, such as its verdicts. Failed and unfinished cases are listed too."""
    run = Run(location)
    results = {case.id: case.result() for case in run.cases()}
    if form == "json":
        click.echo(json.dumps([_record(id, result) for id, result in results.items()], indent=2))
    elif form == "csv":
        domain = domain_of(run)
        click.echo(csv_text([row for id, result in results.items() for row in _rows(domain, id, result)]), nl=False)
    else:
        domain = domain_of(run)
        for id, result in results.items():
            if result and result.outcome is not None:
                print_table(domain.rows(result.outcome), title=f"{id}: {headline(result, domain)}")
            else:
                print_lines({f"{id} failed.": result.error or ""} if result else {id: "is unfinished."})
        print_lines(summary(results.values, domain))


def _record(id: str, result: Result | None) -> dict[str, Any]:
    return result.model_dump(mode="json") if result else {"case": id, "ended": "unfinished", "outcome": None}


def _rows(domain: Domain[Any, Any], id: str, result: Result | None) -> list[dict[str, object]]:
    if result is None or result.outcome is None:
        return [{"case": id, "ended": result.ended if result else "unfinished", "error": result and result.error}]
    case = {"case": id, "ended": result.ended, "error": None, "case value": domain.value(result.outcome)}
    return [case | row for row in domain.rows(result.outcome) or [{}]]
