"""What the terminal shows when a batch is over."""

import shlex
from itertools import islice

import click

from switch_tasks import Batch
from switch_tasks.analysis.stability import stability
from switch_tasks.engine.reports import case_rows, headline, summary
from switch_tasks.errors import INTERRUPTED
from switch_tasks.runs.folder import Totals
from switch_tasks.toolkit.terminal import note, print_lines, print_table

IN_DETAIL, LISTED = 6, 50
"""Up to so many cases are shown row by row, and up to so many in one line each."""


def program_name() -> str:
    return click.get_current_context().find_root().info_name or "switch-tasks"


def print_ending(batch: Batch, out: str, prefect_ui: str | None) -> int:
    """Returns the exit status."""
    if len(batch.cases) <= IN_DETAIL:
        _print_details(batch)
    else:
        _print_cases(batch)
    totals = Totals.of(batch.results())
    lines = summary(batch.results, batch.domain)
    if any(case.repeat > 1 for case in batch.cases):
        lines |= _print_stability(batch)
    if totals.done or totals.step_limit:
        lines["Reports"] = f"{out.rstrip('/')}/report.md, and one in each folder of {out.rstrip('/')}/cases"
        lines["Evidence"] = f"{program_name()} view {shlex.quote(out)}"
    if prefect_ui:
        lines["Prefect UI"] = prefect_ui
    print_lines(lines)
    if reason := batch.gate.stop_reason:
        note(f"\n{reason} Run the same command again to go on.")
    return 130 if reason == INTERRUPTED else 1 if totals.failed or totals.unfinished else 0


def _print_details(batch: Batch) -> None:
    for result in filter(None, batch.results()):
        if result.outcome is None:
            print_lines({f"{result.case} failed.": result.error or ""})
            print()
        else:
            limit = " (stopped at the step limit)" if result.ended == "step limit" else ""
            title = f"{result.case}: {headline(result, batch.domain)}{limit}"
            print_table(batch.domain.rows(result.outcome), title=title)


def _print_cases(batch: Batch) -> None:
    failed = list(islice((result for result in batch.results() if result and result.ended == "failed"), LISTED))
    if len(batch.cases) <= LISTED:
        rows = list(case_rows(batch.results(), batch.domain))
        print_table([row | {"result": ""} if row["ended"] == "failed" else row for row in rows])
    for result in failed:
        print_lines({f"{result.case} failed.": result.error or ""})
    if failed:
        print()


def _print_stability(batch: Batch) -> dict[str, str]:
    cases = stability(filter(None, batch.results()), batch.domain)
    unstable = [case for case in cases if case.agreeing < case.repeats]
    rows = [
        {"case": case.id, "same outcome": f"{case.agreeing} of {case.repeats}", "what varies": ", ".join(case.varying)}
        for case in unstable[:LISTED]
    ]
    if rows:
        print_table(rows, title="Outcomes that vary between repeats")
    return {"Stability": f"{len(cases) - len(unstable)} of {len(cases)} cases had the same outcome in every repeat"}
