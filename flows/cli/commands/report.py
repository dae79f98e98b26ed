"""switch-tasks report: what a run says, for a decision."""

import json
from pathlib import Path

import click

from switch_tasks import Run
from switch_tasks.analysis.reporting import report
from switch_tasks.toolkit.terminal import note

from ..ending import print_report


@click.command("report")
@click.argument("location", metavar="RUN")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write one page with charts here.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def command(location: str, html: Path | None, as_json: bool) -> None:
    """Print each candidate's score in RUN, how they differ, and what fails most.

    Verdicts that a person corrected count as corrected. No model is asked.
    """
    made = report(Run(location))
    if as_json:
        click.echo(json.dumps(made.json(), indent=2))
    else:
        print_report(made)
    if html:
        from switch_tasks.analysis.page import report_page

        html.parent.mkdir(parents=True, exist_ok=True)
        html.write_text(report_page(made), encoding="utf-8", errors="replace")
        note(f"The page is in {html}.")
