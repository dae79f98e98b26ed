"""Teach the judge one rubric on the tuning half of a set, and grade the other half with teacher and student.

python -m benchmarks.train_judge [--teacher ID] [--unlabelled] [SET...]

The student learns from the teacher's run, corrected by the cases' labels unless `--unlabelled`. Each grading is a
process of its own on one thread, and loads its networks before the clock starts. A server's time is not counted.
"""

import asyncio
import os
import shutil
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import click

from switch_domains.judge.results.agreement.judged import labelled_verdicts
from switch_domains.judge.results.agreement.measures import agreement
from switch_tasks import Run, find_decider, run, run_async
from switch_tasks.toolkit.terminal import print_table
from switch_tasks.training.train import train

from .agreement import blind, half
from .judging import percent
from .measuring import Row, fresh

NAMES = ("physics", "contractnli", "cuad")


async def _grade(cases: list[Path], out: Path, model: str) -> float:
    decider = find_decider(model)
    await getattr(decider, "preload", decider.open)()
    started = time.process_time()
    await run_async(*cases, out=out, model=decider)
    return time.process_time() - started


def seconds_to_grade(cases: list[Path], out: Path, model: str) -> float:
    os.environ["OMP_NUM_THREADS"] = "1"
    return asyncio.run(_grade(cases, out, model))


def without_labels(cases: list[Path]) -> list[Path]:
    folder = fresh()
    return [shutil.copytree(case, folder / case.name, ignore=shutil.ignore_patterns("labels.json")) for case in cases]


def rows(teacher: str = "local", names: Sequence[str] = NAMES, *, labelled: bool = True) -> Iterator[Row]:
    for name in names:
        lessons, tested = half(name, tuning=True), half(name, tuning=False)
        taught, model = fresh(), fresh()
        run(*(lessons if labelled else without_labels(lessons)), out=taught, model=teacher)
        train(taught, out=model)
        verdicts = {}
        for side, id in ("teacher", teacher), ("student", f"local/{model}"):
            out = fresh()
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                seconds = process.submit(seconds_to_grade, tested, out, id).result()
            items = labelled_verdicts(Run(out)).items
            verdicts[side] = {(item.case, item.item): item.verdict for item in items}
            same = fmean(verdict == verdicts["teacher"][key] for key, verdict in verdicts[side].items())
            yield {
                "": f"{name}, {side}",
                "Items": len(items),
                "Balanced": percent(agreement(items).figures["balanced_accuracy"].value),
                "Reading nothing": percent(blind(tested, lessons)),
                "As the teacher": percent(same),
                "CPU seconds": round(seconds, 1),
            }


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--teacher", default="local")
@click.option("--unlabelled", is_flag=True, help="Learn from the teacher alone.")
def main(names: Sequence[str], teacher: str, unlabelled: bool) -> None:
    print_table(list(rows(teacher, names or NAMES, labelled=not unlabelled)))


if __name__ == "__main__":
    main()
