"""switch-tasks compare: runs side by side."""

import json
from collections import defaultdict
from dataclasses import asdict

import click

from switch_tasks import Comparison, Run, compare
from switch_tasks.toolkit.tables import csv_text
from switch_tasks.toolkit.terminal import plain, print_table


@click.command("compare")
@click.argument("runs", nargs=-1, required=True, metavar="RUN RUN...")
@click.option("--json", "form", flag_value="json", help="Print everything as JSON.")
@click.option("--csv", "form", flag_value="csv", help="Print CSV, with a row for each case and change.")
def command(runs: tuple[str, ...], form: str | None) -> None:
    """Compare later runs with the first, on their common cases.

    Shows the paired difference with its interval, and each change beside whatever else changed: the case's
    files, the definition (such as the judge file) or the model.
    """
    comparison = compare([Run(location) for location in runs])
    if form == "json":
        click.echo(json.dumps(asdict(comparison), indent=2))
    elif form == "csv":
        click.echo(csv_text(_rows(comparison)), nl=False)
    else:
        click.echo(plain(comparison.headline()))
        print_table(comparison.run_rows())
        if comparison.changes:
            print_table(comparison.change_rows(), title="Changes")


def _rows(comparison: Comparison) -> list[dict[str, object]]:
    """A row for each change, and one for a case without any."""
    changes = defaultdict(list)
    for change in comparison.changes:
        changes[change.case].append(asdict(change) | {"causes": "; ".join(change.causes)})
    unchanged = dict.fromkeys(("run", "what", "before", "after", "causes"))
    return [
        {"case": case, **{f"value in {run.name}": v for run, v in zip(comparison.runs, values, strict=True)}, **change}
        for case, values in comparison.values.items()
        for change in changes.get(case, [unchanged])
    ]
