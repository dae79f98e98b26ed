"""A report as tables, and as Markdown."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from ..toolkit.intervals import Interval, Mean
from ..toolkit.markdown import escape_markdown
from ..toolkit.numbers import percent, points
from .candidates import Candidate
from .criteria import Criterion
from .digests import ALL
from .reporting import Report
from .sections import Row, Section, sections_markdown

MOST_PARTS = 25


@dataclass(frozen=True)
class Parts:
    """The scores of the commonest categories, or tags."""

    kind: str
    scores: dict[str, dict[str, Interval | None]]
    """By name and candidate."""
    omitted: int


def sections(report: Report, *, evidence: bool = True) -> list[Section]:
    """Without `evidence`, they quote no document and no error."""
    return [
        scores(report),
        differences(report),
        *map(_parts_section, parts(report)),
        Section("Criteria that fail most", [_criterion(report, each, evidence) for each in report.criteria]),
    ]


def report_markdown(report: Report, *, evidence: bool = True, extra: Mapping[str, str] | None = None) -> str:
    lines = report.summary | dict(extra or {})
    parts = [
        f"# {escape_markdown(report.run.name)}\n",
        "".join(f"- **{escape_markdown(label)}**: {escape_markdown(text)}\n" for label, text in lines.items()),
        *(f"{escape_markdown(note)}\n" for note in report.notes),
        *sections_markdown([*sections(report, evidence=evidence), problems(report, evidence=evidence)]),
    ]
    return "\n".join(parts)


def scores(report: Report) -> Section:
    shown = len(report.candidates) > 1 or any(each.score for each in report.candidates.values())
    return Section("Scores", [_score(name, each) for name, each in report.candidates.items() if shown])


def differences(report: Report) -> Section:
    rows = [
        {
            "candidate": each.candidate,
            "against": each.against,
            "difference (95% interval)": points(each.difference),
            "tasks": f"{each.tasks:,}",
            "reading": reading(each.difference),
        }
        for each in report.differences
    ]
    return Section("Differences, task by task", rows)


def problems(report: Report, *, evidence: bool = True) -> Section:
    rows = [{"case": each.case, "ended": each.ended, "why": each.error if evidence else ""} for each in report.problems]
    return Section("Cases with no result", rows, report.totals.failed + report.totals.unfinished - len(rows))


def reading(difference: Interval) -> str:
    return "within the noise" if difference.includes_zero else "better" if difference.value > 0 else "worse"


def parts(report: Report) -> list[Parts]:
    return [
        _commonest("category", {name: each.categories for name, each in report.candidates.items()}),
        _commonest("tag", {name: each.tags for name, each in report.candidates.items()}),
    ]


def _commonest(kind: str, means: Mapping[str, Mapping[str, Mean]]) -> Parts:
    tasks = Counter[str]()
    for each in means.values():
        tasks.update({name: mean.count for name, mean in each.items()})
    scores = {
        name: {candidate: each[name].as_score() if name in each else None for candidate, each in means.items()}
        for name, _ in tasks.most_common(MOST_PARTS)
    }
    return Parts(kind, scores, len(tasks) - len(scores))


def _score(name: str, candidate: Candidate) -> Row:
    figures, corrected = candidate.json(), candidate.bias.corrected()
    counts = {ending: figures[ending] for ending in ("scored", "failed", "missing", "unfinished")}
    counts |= {"undecided items": candidate.undecided, "corrected by a person": candidate.corrected}
    return {
        "candidate": "" if name == ALL else name,
        "score (95% interval)": percent(candidate.score) or "none",
        "corrected for bias": corrected and f"{percent(corrected.score)}, from {corrected.labels:,} labels",
        **{column: f"{count:,}" if count else "" for column, count in counts.items()},
    }


def _parts_section(parts: Parts) -> Section:
    rows = [
        {parts.kind: name}
        | {"score" if candidate == ALL else candidate: percent(each) for candidate, each in scores.items()}
        for name, scores in parts.scores.items()
    ]
    return Section(f"Scores by {parts.kind}", rows, parts.omitted)


def _criterion(report: Report, criterion: Criterion, evidence: bool) -> Row:
    failed = {}
    for name in report.candidates:
        graded = criterion.graded[name]
        failed["cases" if name == ALL else name] = f"{criterion.failed[name]:,} of {graded:,} failed" if graded else ""
    example = f"{criterion.case}: {criterion.example}" if evidence and criterion.example else criterion.case
    return {"criterion": criterion.text, **failed, "example": example}
