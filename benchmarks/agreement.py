"""How far the judge agrees with people when the embedded model answers, and what it reads to get there."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median
from unittest.mock import patch

import switch_tasks
from switch_domains.judge.grading import ranking
from switch_domains.judge.results.agreement.reporting import Scorecard

from .judging import SETS, answer_text, percent, tokens_in
from .measuring import Row, fresh

LABELLED_BY_PEOPLE = ("realsumm", "summhay", "contractnli", "cuad")


def rows() -> Iterator[Row]:
    measured = {name: graded(SETS / name, fresh()) for name in (*LABELLED_BY_PEOPLE, "nc-financebench")}
    yield from (row for row, _ in measured.values())
    mean = fmean(measured[name][1] for name in LABELLED_BY_PEOPLE)
    yield dict.fromkeys(measured["cuad"][0], "") | {"Set": "Mean of the first four", "Balanced": percent(mean)}


def graded(cases: Path, out: Path) -> tuple[Row, float]:
    """The table's row, and the balanced accuracy."""
    with patch.object(ranking, "similarities", wraps=ranking.similarities) as ranked:
        run = switch_tasks.run(cases, out=out)
    embedded = {text for call in ranked.call_args_list for text in call.args[1]}
    card, own = Scorecard(run, None).data(), tokens_in(map(answer_text, cases.iterdir()))
    figures = {name: figure["value"] for name, figure in card["figures"].items() if figure}
    interval = card["figures"]["balanced_accuracy"]
    row = {
        "Set": cases.name,
        "Items": card["items"],
        "Accuracy": percent(figures["accuracy"]),
        "Balanced": percent(interval["value"]),
        "Its 95% interval": f"{interval['low']:.0%} to {interval['high']:.0%}",
        "Undecided": card["counts"]["undecided"] + card["counts"]["failed"],
        "Right page in first five": percent(figures.get("evidence_pages")),
        "Tokens sent": round(run.usage().input_tokens / own, 2),
        "Tokens embedded": round(tokens_in(embedded) / own, 2),
        "Median steps": f"{median(result.steps for result in run.results()):g}",
    }
    return row, interval["value"]
