"""Teach a student from Stockfish, and play it in 50 games against random moves.

python benchmarks/train_chess.py WORK
"""

import argparse
import os
from pathlib import Path

from switch_domains.chess.making import new_games
from switch_tasks import run
from switch_tasks.toolkit.case_files import write_cases
from switch_tasks.toolkit.terminal import note, print_lines, print_table
from switch_tasks.training.progress import occasionally
from switch_tasks.training.train import train

TESTED = 50


def cpu_seconds() -> float:
    """With Stockfish's."""
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="for cases, runs and the model; what is there is not made again")
    parser.add_argument("--games", type=int, default=100, help="for the teacher, with other seeds than the test's")
    parser.add_argument("--tuning", action="store_true", help="play 50 further seeds, and leave the test's unseen")
    args = parser.parse_args()
    work, games = args.work, list(new_games(TESTED + args.games + TESTED, opponent="random"))
    name, tested = ("tuning", games[-TESTED:]) if args.tuning else ("test", games[:TESTED])

    started = cpu_seconds()
    write_cases(work / "lessons", games[TESTED:-TESTED])
    run(work / "lessons", out=work / "teacher", model="stockfish")
    taught = cpu_seconds()
    if not (work / "model").exists():
        trained = train(work / "teacher", out=work / "model", progress=occasionally(note))
        print_table([scores.row() for scores in trained.scores])
        print(f"CPU seconds: {taught - started:.0f} for the teacher, {cpu_seconds() - taught:.0f} to train")

    write_cases(work / name, tested)
    played = run(work / name, out=work / f"student-{name}", model=f"local/{work / 'model'}")
    print_lines({"Failed": str(played.info.totals.failed)} | played.domain.summary(played.results()))


if __name__ == "__main__":
    main()
