"""`chess-cases`."""

from itertools import islice
from pathlib import Path
from typing import Any

import click

from switch_tasks.toolkit.case_files import write_cases


@click.command("chess-cases")
@click.argument("source", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to fill.")
@click.option("--count", type=click.IntRange(1), help="The most cases to make. Without SOURCE, how many new games.")
@click.option("--opponent", type=click.Choice(["random", "stockfish", "self"], case_sensitive=False))
@click.option("--color", type=click.Choice(["white", "black"], case_sensitive=False), help="The model's side.")
@click.option("--elo", type=int, help="Play Stockfish at this strength.")
@click.option("--ply", type=click.IntRange(0), help="Go on from this many half-moves into each game of a PGN.")
def chess_cases(source: Path | None, out: Path, count: int | None, ply: int | None, **given: Any) -> None:
    """Make chess cases from a Lichess puzzle CSV or a PGN file, or make new games."""
    from .making import continued_games, new_games, puzzles

    settings = {name: value for name, value in given.items() if value is not None}
    if "elo" in settings and settings.setdefault("opponent", "stockfish") != "stockfish":
        raise click.UsageError("--elo is the strength of --opponent stockfish.")
    if source and source.suffix.lower() == ".pgn":
        cases = continued_games(source, ply, **settings)
    elif ply is not None or (source and settings):
        raise click.UsageError("--ply is for a .pgn file. Puzzles take no --opponent, --color or --elo.")
    elif source or count:
        cases = puzzles(source) if source else new_games(count or 0, **settings)
    else:
        raise click.UsageError("Name a puzzle table or a .pgn file, or ask for new games with --count.")
    click.echo(f"Cases in {out}: {len(write_cases(out, islice(cases, count)))}")
