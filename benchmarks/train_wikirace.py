"""Teach a student from shortest paths, and race it on the 100 Wikispeedia pairs.

python benchmarks/train_wikirace.py DATA/wikispeedia WORK
"""

import argparse
import random
import time
from pathlib import Path

from wikirace import pairs_in, raced, write_races

from switch_domains.wikirace.graph import load_graph
from switch_tasks import run
from switch_tasks.toolkit.terminal import note, print_lines, print_table
from switch_tasks.training.progress import occasionally
from switch_tasks.training.train import train


def lessons(data: Path, count: int) -> list[dict[str, str]]:
    """Random races, none of which ends at a target of the test's pairs or the tuning pairs."""
    links, chance = load_graph(data).links, random.Random(0)
    tested = {pair["target"] for tuning in (False, True) for pair in pairs_in(data, tuning=tuning)}
    starts = [title for title, targets in links.items() if targets]
    # Where a random link leads, since people too race to articles that are much linked.
    targets = [target for each in links.values() for target in each if target not in tested]
    return [{"start": chance.choice(starts), "target": chance.choice(targets)} for _ in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="for cases, runs and the model; what is there is not made again")
    parser.add_argument("--races", type=int, default=5000, help="for the teacher")
    parser.add_argument("--tuning", action="store_true", help="race people's other pairs, and leave pairs.tsv unseen")
    args = parser.parse_args()
    data, work = args.data, args.work

    if not (work / "model").exists():
        started = time.process_time()
        cases = write_races(work / "lessons", data, lessons(data, args.races))
        run(cases, out=work / "teacher", model=f"shortest/{data}")
        taught = time.process_time()
        trained = train(work / "teacher", out=work / "model", progress=occasionally(note))
        print_table([scores.row() for scores in trained.scores])
        print(f"CPU seconds: {taught - started:.0f} for the teacher, {time.process_time() - taught:.0f} to train")

    for model in "local", f"local/{work / 'model'}":
        print_lines(raced(data, model, tuning=args.tuning))


if __name__ == "__main__":
    main()
