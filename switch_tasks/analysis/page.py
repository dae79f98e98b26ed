"""A report as one HTML page that needs no other file and runs no script."""

from pathlib import Path

import jinja2

from ..toolkit.numbers import counted, percent, points
from ..toolkit.terminal import plain
from . import report_sections
from .digests import ALL
from .reporting import Report


def report_page(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    environment.filters.update(percent=percent, points=points, counted=counted, reading=report_sections.reading)
    candidates = report.candidates
    reach = [abs(end) for each in report.differences for end in each.difference.bounds or [each.difference.value]]
    return environment.get_template("report.html").render(
        report=report,
        finding=_finding(report),
        named=list(candidates) != [ALL],
        colours={name: f"c{n % 8}" for n, name in enumerate(candidates)},
        reach=max([0.01, *reach]) * 1.05,
        parts=report_sections.parts(report),
        coverage=report_sections.scores(report).filled,
        problems=report_sections.problems(report),
    )


def _finding(report: Report) -> str:
    """The report in a sentence or two."""
    scores = {name: each.mean.value for name, each in report.candidates.items() if each.mean.count}
    if not scores:
        return f"{report.summary['Cases']}."
    best, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    if not others:
        return f"{'The score is' if best == ALL else f'{best} scores'} {percent(scores[best])}."
    lead = f"{best} has the highest score, {percent(scores[best])}."
    for each in report.differences:
        if {each.candidate, each.against} == {best, others[0]}:
            ahead = each.difference.value * (1 if each.candidate == best else -1)
            noise = "within" if each.difference.includes_zero else "more than"
            gap = f"{abs(100 * ahead):.1f} points {'ahead of' if ahead >= 0 else 'behind'} {others[0]}"
            return f"{lead} On the same tasks it is {gap}, which is {noise} the noise."
    return lead
