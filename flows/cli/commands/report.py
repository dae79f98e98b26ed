"""switch-tasks report: what a run says, for a decision."""

import json
from pathlib import Path

import click

from switch_tasks import InputError, Run
from switch_tasks.analysis.nights import Night, trend, trend_section
from switch_tasks.analysis.reporting import report
from switch_tasks.analysis.sections import print_sections
from switch_tasks.toolkit.terminal import note

from ..ending import print_report


@click.command("report")
@click.argument("location", metavar="RUN")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write one page with charts here.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def command(location: str, html: Path | None, as_json: bool) -> None:
    """Print each candidate's score in RUN, how they differ, and what fails most.

    Verdicts that a person corrected count as corrected. For a folder of nights, it prints their trend.
    """
    run = Run(location)
    if not run.exists() and (nights := trend(location)):
        if html:
            raise InputError(f"--html takes one night, such as {location.rstrip('/')}/{nights[-1].name}.")
        return _print_trend(nights, as_json)
    made = report(run)
    if html:  # First, since a pipe that closes early ends the command.
        from switch_tasks.analysis.page import report_page

        html.parent.mkdir(parents=True, exist_ok=True)
        html.write_text(report_page(made), encoding="utf-8", errors="replace")
    if as_json:
        click.echo(json.dumps(made.json(), indent=2))
    else:
        print_report(made)
    if html:
        note(f"The page is in {html}.")


def _print_trend(nights: list[Night], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps({"nights": [night.model_dump(mode="json") for night in nights]}, indent=2))
    else:
        print_sections([trend_section(nights)])
