"""Chess cases from a table of Lichess puzzles, from a PGN file, or from seeds."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from switch_tasks import InputError
from switch_tasks.toolkit.case_files import NewCase, read_fields
from switch_tasks.toolkit.tables import read_table
from switch_tasks.toolkit.terminal import note

from .loading import PuzzleFile, from_puzzle, last, pgn_games, pgn_positions


def puzzles(table: Path) -> Iterator[NewCase]:
    for row in read_table(table, ["fen", "moves"]):
        where = f"{table}, line {row.line}"
        puzzle = read_fields({name: row.get(name) or None for name in PuzzleFile.model_fields}, PuzzleFile, where)
        from_puzzle(puzzle, where)
        yield row.get("puzzleid") or f"line-{row.line}", {"puzzle.json": puzzle.model_dump(exclude_none=True)}


def new_games(count: int, **settings: Any) -> Iterator[NewCase]:
    """The model takes white and black in turn."""
    for n in range(1, count + 1):
        yield f"game-{n:03d}", {"game.json": {"color": "white" if n % 2 else "black", "seed": n, **settings}}


def continued_games(pgn: Path, ply: int | None, **settings: Any) -> Iterator[NewCase]:
    """Each game from `ply`, or from its last position that has a move to make. Exports mix in other variants."""
    for n, game in enumerate(pgn_games(pgn), 1):
        try:
            position = last(pgn_positions(game, f"Game {n} of {pgn}"), ply)
        except InputError as error:
            note(f"Skipped: {error}")
            continue
        plies = len(position.moves) - bool(position.termination)
        if plies < (ply or 0):
            note(f"Skipped: Game {n} of {pgn} is over by ply {ply or 0}.")
            continue
        file = {"seed": n, **settings, "pgn": "game.pgn", "ply": plies}
        yield f"{pgn.stem}-{n:03d}", {"game.json": file, "game.pgn": f"{game}\n"}
