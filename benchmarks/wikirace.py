"""How many Wikispeedia pairs a model reaches within 20 hops, beside people and the shortest paths.

python -m benchmarks.wikirace [--model ID] [--tuning]
"""

import random
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import click

from switch_domains.wikirace import WikiRace
from switch_tasks import run
from switch_tasks.toolkit.case_files import write_cases
from switch_tasks.toolkit.tables import read_table
from switch_tasks.toolkit.terminal import print_lines

from .measuring import DATA, Row, fresh

GRAPH = (DATA / "wikispeedia").resolve()
TUNING_PAIRS = 300


def pairs_in(*, tuning: bool) -> list:
    """The tuning pairs are people's other games, and none has a target of pairs.tsv."""
    table = GRAPH / ("train_paths.tsv.gz" if tuning else "pairs.tsv")
    pairs = list(read_table(table, ["start", "target"], quoted=False))
    return random.Random(0).sample(pairs, TUNING_PAIRS) if tuning else pairs


def races(pairs: list) -> Path:
    folder, files = fresh(), ({"start": pair["start"], "target": pair["target"], "graph": str(GRAPH)} for pair in pairs)
    write_cases(folder, ((f"race-{n}", {"race.json": file}) for n, file in enumerate(files)))
    return folder


def raced(model: str, *, tuning: bool = False) -> Row:
    pairs, started = pairs_in(tuning=tuning), time.process_time()
    summary = WikiRace().summary(run(races(pairs), out=fresh(), model=model).results())
    people = median(float(pair.get("humanmedianhops") or pair["hops"]) for pair in pairs)
    return {
        "Model": model,
        "Reached": summary["Reached"],
        "Hops when reached": summary.get("Hops when reached", ""),
        "People's median": f"{people:g}",
        "Shortest path's median": f"{median(float(pair['shortesthops']) for pair in pairs):g}",
        "CPU seconds": round(time.process_time() - started),
    }


def rows() -> Iterator[Row]:
    yield raced("local")


@click.command(help=__doc__)
@click.option("--model", default="local")
@click.option("--tuning", is_flag=True, help="Race 300 of people's other pairs, and leave pairs.tsv unseen.")
def main(model: str, tuning: bool) -> None:
    print_lines({name: str(value) for name, value in raced(model, tuning=tuning).items()})


if __name__ == "__main__":
    main()
