"""How far the judge agrees with the labels when an embedded model answers, on cases that guided no choice.

python -m benchmarks.agreement [--model ID] [--tuning] [SET...]

A case is held out if the first byte of the SHA-256 of its folder's name is odd. The others are for tuning.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, mode

import click

import switch_tasks
from switch_domains.judge.results.agreement.judged import labelled_verdicts
from switch_domains.judge.results.agreement.measures import agreement
from switch_tasks.toolkit.terminal import print_table

from .judging import SETS, percent
from .measuring import Row, fresh

NAMES = ("physics", "kqa", "ifeval", "mrbench", "mrbench-levels", "everyday")
NAMES += ("realsumm", "summhay", "contractnli", "cuad")


def rows(model: str = "local", names: Sequence[str] = NAMES, *, tuning: bool = False) -> Iterator[Row]:
    for name in names:
        cases = half(name, tuning=tuning)
        run = switch_tasks.run(*cases, out=fresh(), model=model)
        agreed = agreement(labelled_verdicts(run).items)
        balanced, counts = agreed.figures["balanced_accuracy"], agreed.counts
        yield {
            "Set": name,
            "Right": f"{counts['right']} of {agreed.items}",
            "Balanced": percent(balanced.value),
            "Its 95% interval": "" if balanced.low is None else f"{balanced.low:.0%} to {balanced.high:.0%}",
            "Wrong at 90% or surer": f"{counts['sure_but_wrong']} of {counts['sure']}",
            "Reading nothing": percent(blind(cases, half(name, tuning=not tuning))),
            "Published judges": published(cases),
        }


def half(name: str, *, tuning: bool) -> list[Path]:
    cases = sorted(path for path in (SETS / name).iterdir() if path.is_dir())
    return [case for case in cases if hashlib.sha256(case.name.encode()).digest()[0] % 2 != tuning]


def labels_in(cases: list[Path]) -> Iterator[tuple[str, dict]]:
    """Each criterion, with its label."""
    for case in cases:
        labels = json.loads((case / "labels.json").read_bytes())
        for item in json.loads((case / "rubric.json").read_bytes()):
            if item["id"] in labels:
                yield item["criterion"], labels[item["id"]]


def truth(label: dict) -> object:
    return label.get("score", label.get("met"))


def balanced_accuracy(pairs: list[tuple[object, object]]) -> float:
    """Of labels and guesses."""
    kinds = {label for label, _ in pairs}
    return fmean(fmean(guess == kind for label, guess in pairs if label == kind) for kind in kinds)


def blind(cases: list[Path], others: list[Path]) -> float:
    """Gives each criterion its commonest label in the other cases."""
    seen = defaultdict(list)
    for criterion, label in labels_in(others):
        seen[criterion].append(truth(label))
    every = [label for labels in seen.values() for label in labels]
    return balanced_accuracy([(truth(label), mode(seen[text] or every)) for text, label in labels_in(cases)])


def published(cases: list[Path]) -> str:
    """The balanced accuracy of the verdicts that come with a set. A verdict of partly covered counts as met."""
    pairs = defaultdict(list)
    for _, label in labels_in(cases):
        for judge, verdict in label.get("published_judge_verdicts", {}).items():
            pairs[judge].append((label["met"], verdict not in (False, "NO_COVERAGE")))
    return "; ".join(f"{judge} {balanced_accuracy(each):.0%}" for judge, each in pairs.items())


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--model", default="local")
@click.option("--tuning", is_flag=True, help="Grade the other half.")
def main(names: Sequence[str], model: str, tuning: bool) -> None:
    print_table(list(rows(model, names or NAMES, tuning=tuning)))


if __name__ == "__main__":
    main()
