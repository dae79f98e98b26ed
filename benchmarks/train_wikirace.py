"""Teach a student from shortest paths, and race it on the 100 Wikispeedia pairs.

python benchmarks/train_wikirace.py DATA WORK
"""

import argparse
import random
import time
from pathlib import Path

from switch_domains.wikirace.commands import races
from switch_domains.wikirace.graph import load_graph
from switch_tasks import read_table, run, write_cases
from switch_tasks.terminal import note, print_lines, print_table
from switch_tasks.training.progress import occasionally
from switch_tasks.training.train import train


def lessons_table(graph: Path, count: int, path: Path) -> Path:
    """Random races, none of which ends at a target of the pairs."""
    links, chance = load_graph(graph).links, random.Random(0)
    tested = {row["target"] for row in read_table(graph / "pairs.tsv", ["target"])}
    starts = [title for title, targets in links.items() if targets]
    targets = sorted({target for each in links.values() for target in each} - tested)
    rows = (f"race-{n}\t{chance.choice(starts)}\t{chance.choice(targets)}\n" for n in range(count))
    path.write_text("id\tstart\ttarget\n" + "".join(rows), encoding="utf-8")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds wikispeedia/")
    parser.add_argument("work", type=Path, help="for cases, runs and the model; what is there is not made again")
    parser.add_argument("--races", type=int, default=6000)
    args = parser.parse_args()
    graph, work = args.data / "wikispeedia", args.work
    work.mkdir(parents=True, exist_ok=True)

    started = time.process_time()
    table = lessons_table(graph, args.races, work / "lessons.tsv")
    write_cases(work / "lessons", races(table, work / "lessons", graph))
    run(work / "lessons", out=work / "teacher", model=f"shortest/{graph}")
    taught = time.process_time()
    if not (work / "model").exists():
        trained = train(work / "teacher", out=work / "model", progress=occasionally(note))
        print_table([scores.row() for scores in trained.scores])
        print(f"CPU seconds: {taught - started:.0f} for the teacher, {time.process_time() - taught:.0f} to train")

    write_cases(work / "pairs", races(graph / "pairs.tsv", work / "pairs", graph))
    for name, model in ("untrained", "local"), ("student", f"local/{work / 'model'}"):
        raced = run(work / "pairs", out=work / name, model=model)
        print_lines({"Model": name, "Failed": str(raced.info.totals.failed)} | raced.domain.summary(raced.results()))


if __name__ == "__main__":
    main()
