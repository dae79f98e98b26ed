"""What the terminal shows of a run, such as when its batch is over."""

import shlex
from collections.abc import Iterator
from typing import Any

import click

from switch_tasks import Batch, Domain, Result
from switch_tasks.analysis import report_sections
from switch_tasks.analysis.reporting import Report
from switch_tasks.analysis.sections import print_sections
from switch_tasks.analysis.stability import stability
from switch_tasks.engine.reports import case_rows, headline
from switch_tasks.errors import INTERRUPTED
from switch_tasks.toolkit.numbers import counted
from switch_tasks.toolkit.terminal import note, plain, print_lines, print_table

IN_DETAIL, LISTED = 6, 50
"""Up to so many cases are shown row by row, and up to so many in one line each."""


def program_name() -> str:
    return click.get_current_context().find_root().info_name or "switch-tasks"


def print_ending(batch: Batch, out: str, prefect_ui: str | None) -> int:
    """Returns the exit status."""
    made = batch.report()
    totals, lines = made.totals, dict(made.summary)
    if len(batch.cases) <= IN_DETAIL:
        for result in _reviewed(batch):
            print_result(result, batch.domain)
        if len(made.candidates) > 1:
            print_sections([report_sections.scores(made), report_sections.differences(made)])
    else:
        if len(batch.cases) <= LISTED:
            rows = case_rows(_reviewed(batch), batch.domain)
            print_table([row | {"result": ""} if row["ended"] == "failed" else row for row in rows])
        _print_figures(made)
    if any(case.repeat > 1 for case in batch.cases):
        lines |= _print_stability(batch)
    if totals.done or totals.step_limit:
        lines["Reports"] = f"{out.rstrip('/')}/report.md, and one in each folder of {out.rstrip('/')}/cases"
        lines["As a page"] = f"{program_name()} report {shlex.quote(out)} --html report.html"
        lines["Evidence"] = f"{program_name()} view {shlex.quote(out)}"
    if prefect_ui:
        lines["Prefect UI"] = prefect_ui
    print_lines(lines)
    if reason := batch.gate.stop_reason:
        note(f"\n{reason} Run the same command again to go on.")
    return 130 if reason == INTERRUPTED else 1 if totals.failed or totals.unfinished else 0


def print_report(made: Report) -> None:
    _print_figures(made)
    print_lines(made.summary)


def print_result(result: Result, domain: Domain[Any, Any]) -> None:
    if result.outcome is None:
        print_lines({f"{result.case} failed.": result.error or ""})
        print()
    else:
        limit = " (stopped at the step limit)" if result.ended == "step limit" else ""
        print_table(domain.rows(result.outcome), title=f"{result.case}: {headline(result, domain)}{limit}")
        if result.error:
            note(result.error)


def _print_figures(made: Report) -> None:
    print_sections(report_sections.sections(made))
    failed = [f"{case.case} failed.  {case.error}" for case in made.problems if case.error]
    if more := made.totals.failed - len(failed):
        failed.append(f"And {counted(more, 'more case')}, which `{program_name()} results` lists.")
    for paragraph in filter(None, [failed, made.notes]):
        print(*map(plain, paragraph), "", sep="\n")


def _reviewed(batch: Batch) -> Iterator[Result]:
    return filter(None, (batch.domain.reviewed(batch.run.case(id)) for id in batch.cases.ids))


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
