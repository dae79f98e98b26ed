"""How many Wikispeedia pairs a model reaches within 20 hops, beside people and the shortest paths.

python benchmarks/wikirace.py DATA/wikispeedia [--model ID] [--tuning 300]

The folder holds articles.tsv.gz, links.tsv.gz, pairs.tsv and, for --tuning, train_paths.tsv.gz.
"""

import random
import tempfile
import time
from pathlib import Path
from statistics import median

import click

from switch_domains.wikirace import WikiRace
from switch_tasks import read_table, run, write_cases


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--model", default="local")
@click.option("--tuning", type=int, help="Race so many of people's other pairs, and leave pairs.tsv unseen.")
def main(data: Path, model: str, tuning: int | None) -> None:
    pairs = list(
        read_table(data / ("train_paths.tsv.gz" if tuning else "pairs.tsv"), ["start", "target"], quoted=False)
    )
    pairs = random.Random(0).sample(pairs, tuning) if tuning else pairs
    races = [{"start": pair["start"], "target": pair["target"], "graph": str(data)} for pair in pairs]
    with tempfile.TemporaryDirectory() as scratch:
        write_cases(Path(scratch, "cases"), ((str(n), {"race.json": race}) for n, race in enumerate(races)))
        wall, cpu = time.perf_counter(), time.process_time()
        done = run(Path(scratch, "cases"), out=Path(scratch, "run"), model=model)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        results, usage = list(done.results()), done.usage()
    lines = WikiRace().summary(results) | {
        "Failed": sum(result.ended == "failed" for result in results),
        "People's median hops": median(float(pair.get("humanmedianhops") or pair["hops"]) for pair in pairs),
        "Shortest path's median": median(float(pair["shortesthops"]) for pair in pairs),
        "Input tokens a request": usage.input_tokens // max(1, usage.requests),
        "Seconds": f"{wall:.0f}, of CPU {cpu:.0f}",
    }
    for label, value in lines.items():
        print(f"{label:<24}{value}")


if __name__ == "__main__":
    main()
