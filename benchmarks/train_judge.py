"""Teach the judge one kind of document from its labels, cross-validated by document.

python benchmarks/train_judge.py DATA/judge/contractnli WORK

The embedded judge grades every case. Each fold's student learns from the other folds' part of that run, mended by
their labels, and grades its own cases. Model time is the CPU time of the thread that runs every network, ranking
included. Each grading is a process of its own on one thread, and loads its networks before the clock starts.
"""

import argparse
import asyncio
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

from switch_domains.judge.results.agreement.judged import Judged, labelled_verdicts
from switch_domains.judge.results.agreement.measures import agreement, paired_difference
from switch_tasks import Run, find_decider, run_async
from switch_tasks.deciders.embedded.batching import on_worker
from switch_tasks.toolkit.terminal import note, print_table
from switch_tasks.training.train import train


async def grade(cases: list[Path], out: Path, model: str) -> None:
    import torch

    torch.set_num_threads(1)
    decider = find_decider(model)
    await (decider.preload() if model == "local" else decider.open())
    started = await on_worker(time.thread_time)
    await run_async(*cases, out=out, model=decider)
    (out / "seconds").write_text(str(await on_worker(time.thread_time) - started))


def grade_blocking(*arguments) -> None:
    asyncio.run(grade(*arguments))


def graded(cases: list[Path], out: Path, model: str) -> Run:
    """A run that was cut short starts again, so that its time is whole."""
    if not (out / "seconds").exists():
        shutil.rmtree(out, ignore_errors=True)
        note(f"Grading {out.name}")
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(grade_blocking, cases, out, model).result()
    return Run(out)


def guessed_blind(folds: list[list[Judged]]) -> float:
    """The accuracy of each criterion's majority label in the other folds. `score` takes it from all cases."""
    right = []
    for fold in folds:
        others = [item for each in folds if each is not fold for item in each]
        for item in fold:
            labels = [other.label.met for other in others if other.criterion == item.criterion]
            right.append((fmean(labels or [0]) >= 0.5) == item.label.met)
    return fmean(right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, help="holds labelled cases that share a rubric")
    parser.add_argument("work", type=Path, help="for runs and models; what is there is not made again")
    parser.add_argument("--folds", type=int, default=6)
    args = parser.parse_args()
    cases = sorted(path for path in args.cases.iterdir() if path.is_dir())
    folds, work = [cases[n :: args.folds] for n in range(args.folds)], args.work

    untrained = [graded(fold, work / f"untrained-{n}", "local") for n, fold in enumerate(folds)]
    students, started = [], time.process_time()
    for n, fold in enumerate(folds):
        if not (model := work / f"model-{n}").exists():
            train(*(each.location for each in untrained if each is not untrained[n]), out=model)
        students.append(graded(fold, work / f"student-{n}", f"local/{model}"))
    note(f"Trained for {time.process_time() - started:.0f} CPU seconds")

    sides, rows = {"untrained": untrained, "student": students}, []
    items = {side: [item for each in runs for item in labelled_verdicts(each).items] for side, runs in sides.items()}
    for side, runs in sides.items():
        figures = agreement(items[side]).figures
        seconds = sum(float(Path(each.location, "seconds").read_text()) for each in runs)
        names = "accuracy", "balanced_accuracy", "calibration_error", "majority_baseline", "criterion_baseline"
        rows.append(
            {"model": side, **{name: f"{figures[name].value:.1%}" for name in names}, "CPU s": f"{seconds:.1f}"}
        )
    print_table(rows)
    blind = guessed_blind([labelled_verdicts(each).items for each in untrained])
    print(f"Each criterion's majority, cross-validated: {blind:.1%}")
    for name, gain in paired_difference(items["student"], items["untrained"]).items():
        print(f"Student less untrained, {name}: {gain.value:+.1%} (95% interval {gain.low:+.1%} to {gain.high:+.1%})")


if __name__ == "__main__":
    main()
