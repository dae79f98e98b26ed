"""`wikirace-cases`."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from switch_tasks.toolkit.case_files import NewCase, read_fields, write_cases
from switch_tasks.toolkit.tables import read_table

from .graph import load_graph
from .state import RaceFile


def races(table: Path, out: Path, graph: Path | None = None, language: str | None = None) -> Iterator[NewCase]:
    """Cases for the folder `out`. They name the graph by a relative path, so that both can be moved together."""
    articles = load_graph(graph) if graph else None
    relative = graph and Path("..", os.path.relpath(graph.resolve(), out.resolve())).as_posix()
    for row in read_table(table, ["start", "target"]):
        where = f"{table}, line {row.line}"
        ends = {end: articles.title(row[end], where) if articles else row[end] for end in ("start", "target")}
        race = read_fields({**ends, "graph": relative, "language": row.get("language") or language}, RaceFile, where)
        yield row.get("id") or f"{race.start} to {race.target}", {"race.json": race.model_dump(exclude_defaults=True)}


@click.command("wikirace-cases")
@click.argument("table", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to fill.")
@click.option("--graph", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Race on this graph.")
@click.option("--language", metavar="CODE", help="Race on this language's Wikipedia.  [default: en]")
@click.option("--count", type=click.IntRange(1), help="The most cases to make.")
def wikirace_cases(table: Path, out: Path, graph: Path | None, language: str | None, count: int | None) -> None:
    """Make WikiRace cases from a table with the columns start and target."""
    click.echo(f"Cases in {out}: {len(write_cases(out, islice(races(table, out, graph, language), count)))}")
