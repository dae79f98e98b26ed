"""switch-tasks compare: runs side by side, and the gate."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click

from switch_tasks import Comparison, InputError, Run, compare
from switch_tasks.analysis.junit import junit
from switch_tasks.analysis.regressions import Check
from switch_tasks.analysis.sections import print_sections
from switch_tasks.toolkit.tables import write_csv
from switch_tasks.toolkit.terminal import plain

WORSE = 3
LISTED_CHANGES = 50
_SHARE = click.FloatRange(0, 1, max_open=True)


@click.command("compare")
@click.argument("runs", nargs=-1, required=True, metavar="RUN RUN...")
@click.option("--json", "form", flag_value="json", help="Print everything as JSON.")
@click.option("--csv", "form", flag_value="csv", help="Print CSV, with a row for each case and change.")
@click.option(
    "--fail-if-worse", "threshold", type=_SHARE, metavar="FALL",
    help="Exit with 3 if a score fell by more than this, such as 0.02 for 2 points, or if a task has no result.",
)  # fmt: skip
@click.option("--max-lost", type=_SHARE, default=0.0, metavar="SHARE", help="Let this share of tasks have no result.")
@click.option("--junit", "junit_file", type=click.Path(dir_okay=False, path_type=Path), help="Write JUnit XML here.")
def command(
    runs: tuple[str, ...], form: str | None, threshold: float | None, max_lost: float, junit_file: Path | None
) -> None:
    """Compare later runs with the first, on their common tasks.

    Shows the paired difference with its interval, the criteria that changed most, and each change beside whatever
    else changed: the case's files, the definition (such as the judge file) or the model.
    """
    if threshold is None and (junit_file or max_lost):
        raise InputError("--junit and --max-lost belong to the gate. Add an option such as --fail-if-worse 0.02.")
    comparison = compare([Run(location) for location in runs], most_changes=None if form else LISTED_CHANGES)
    checks = [] if threshold is None else comparison.checks(threshold, max_lost)
    if junit_file:
        junit_file.parent.mkdir(parents=True, exist_ok=True)
        junit_file.write_text(junit(checks, comparison.markdown()), encoding="utf-8")
    if form == "json":
        json.dump(comparison.json() | {"checks": list(map(_check_json, checks))}, sys.stdout, indent=2)
        print()
    elif form == "csv":
        write_csv(sys.stdout, _rows(comparison))
    else:
        click.echo(plain(comparison.headline()) + "\n")
        print_sections(comparison.sections())
    for check in checks:
        click.echo(plain(f"{'FAILED' if check.failed else 'Passed'}  {check.message}"), err=bool(form))
    if any(check.failed for check in checks):
        click.get_current_context().exit(WORSE)


def _check_json(check: Check) -> dict[str, object]:
    said = {"check": check.kind, "candidate": check.paired.candidate, "failed": check.failed, "message": check.message}
    return said | ({"within_noise": check.within_noise} if check.kind == "score" else {"lost": check.paired.lost})


def _rows(comparison: Comparison) -> Iterator[dict[str, object]]:
    """A row for each change, and one for a case without any."""
    changes = defaultdict(list)
    for change in comparison.changes:
        changes[change.case].append(asdict(change) | {"causes": "; ".join(change.causes)})
    unchanged = dict.fromkeys(("run", "what", "before", "after", "causes"))
    for case in dict.fromkeys([*changes, *comparison.values]):
        values = zip(comparison.names, comparison.values.get(case, ()), strict=False)
        row = {"case": case, **{f"value in {name}": value for name, value in values}}
        yield from (row | change for change in changes.get(case, [unchanged]))
