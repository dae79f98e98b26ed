"""How many Wikispeedia pairs a model reaches within 20 hops, beside people and the shortest paths.

python benchmarks/wikirace.py DATA/wikispeedia [--model ID] [--tuning]

The folder holds articles.tsv.gz, links.tsv.gz, pairs.tsv and train_paths.tsv.gz.
"""

import random
import tempfile
import time
from pathlib import Path
from statistics import median

import click

from switch_tasks import run
from switch_tasks.toolkit.case_files import write_cases
from switch_tasks.toolkit.tables import read_table
from switch_tasks.toolkit.terminal import print_lines

TUNING_PAIRS = 300


def pairs_in(data: Path, *, tuning: bool) -> list:
    """The tuning pairs are people's other games, and none has a target of pairs.tsv."""
    table = data / ("train_paths.tsv.gz" if tuning else "pairs.tsv")
    pairs = list(read_table(table, ["start", "target"], quoted=False))
    return random.Random(0).sample(pairs, TUNING_PAIRS) if tuning else pairs


def write_races(folder: Path, data: Path, pairs: list) -> Path:
    races = ({"start": pair["start"], "target": pair["target"], "graph": str(data.resolve())} for pair in pairs)
    write_cases(folder, ((f"race-{n}", {"race.json": race}) for n, race in enumerate(races)))
    return folder


def raced(data: Path, model: str, *, tuning: bool) -> dict[str, str]:
    pairs = pairs_in(data, tuning=tuning)
    with tempfile.TemporaryDirectory() as scratch:
        cases, started = write_races(Path(scratch, "cases"), data, pairs), time.process_time()
        done = run(cases, out=Path(scratch, "run"), model=model)
        seconds, usage = time.process_time() - started, done.usage()
        lines = {"Model": model, "Failed": str(done.info.totals.failed)} | done.domain.summary(done.results())
    people = median(float(pair.get("humanmedianhops") or pair["hops"]) for pair in pairs)
    return lines | {
        "People's median hops": f"{people:g}",
        "Shortest path's median": f"{median(float(pair['shortesthops']) for pair in pairs):g}",
        "Input tokens a request": str(usage.input_tokens // max(1, usage.requests)),
        "CPU seconds": f"{seconds:.0f}",
    }


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", default="local")
@click.option("--tuning", is_flag=True, help="Race 300 of people's other pairs, and leave pairs.tsv unseen.")
def main(data: Path, model: str, tuning: bool) -> None:
    print_lines(raced(data, model, tuning=tuning))


if __name__ == "__main__":
    main()
