"""Reading game.json, puzzle.json and PGN files."""

import io
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

import chess
import chess.pgn
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from switch_tasks import InputError
from switch_tasks.toolkit.case_files import case_file, read_json
from switch_tasks.toolkit.text import read_text

from . import rules
from .state import Color, Game, Position

AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class GameFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    color: Annotated[Color, AnyCase] | None = None
    opponent: Annotated[Literal["random", "stockfish", "self"], AnyCase] = "random"
    seed: int = 0
    fen: str | None = None
    pgn: str | None = None
    ply: int | None = Field(default=None, ge=0)
    elo: int | None = None
    nodes: int = Field(default=20_000, ge=1, le=100_000_000)


class PuzzleFile(BaseModel):
    """Other fields of a Lichess row are allowed, and never shown: its themes give the answer away."""

    fen: str
    moves: str
    rating: int | None = None


def load_game(folder: Path) -> Game:
    game, puzzle = case_file(folder, "game.json"), case_file(folder, "puzzle.json")
    if game.exists() and puzzle.exists():
        raise InputError(f"{folder} holds both game.json and puzzle.json. Give each a folder of its own.")
    return from_puzzle(read_json(puzzle, PuzzleFile), str(puzzle)) if puzzle.exists() else _from_game(game)


def from_puzzle(file: PuzzleFile, where: str) -> Game:
    board = _board(file.fen, where)
    fen, start, line = board.fen(), rules.opening(board), []
    for uci in file.moves.split():
        try:
            move = board.parse_uci(uci.lower())
        except ValueError:
            move = chess.Move.null()
        if not move:
            raise InputError(f"{where}: {uci!r} is not a legal move there. Write moves as Lichess does: e2e4 e7e5.")
        line.append(board.san_and_push(move))
    if not line or len(line) % 2:
        raise InputError(
            f"{where}: the moves must begin with the opponent's and end with the solver's, as in a Lichess row."
        )
    opening = rules.played(start, line[0])
    return Game(fen, opening, rules.to_move(opening.fen), "puzzle", solution=tuple(line), rating=file.rating)


def _from_game(path: Path) -> Game:
    file = read_json(path, GameFile)
    if file.fen and file.pgn:
        raise InputError(f"{path} has both a fen and a pgn. Keep one.")
    if file.elo is not None and file.opponent != "stockfish":
        raise InputError(f"{path}: elo is for the opponent stockfish, and this one is {file.opponent}.")
    if file.pgn:
        fen, opening = _from_pgn(path, file.pgn, file.ply)
    else:
        opening = rules.opening(_board(file.fen or chess.STARTING_FEN, str(path)))
        fen = opening.fen
    if opening.termination:
        raise InputError(f"{path}: that game is already over by {opening.termination}. Give an earlier fen or ply.")
    return Game(fen, opening, file.color or rules.to_move(opening.fen), file.opponent, file.seed, file.elo, file.nodes)


def _from_pgn(path: Path, name: str, ply: int | None) -> tuple[str, Position]:
    source = case_file(path.parent, name)
    if not source.resolve().is_relative_to(path.parent.resolve()):
        raise InputError(f"{path}: the pgn must name a file in the case's folder.")
    games = list(pgn_games(source))
    if len(games) != 1:
        raise InputError(f"{source} holds {len(games)} games. Keep one, or make a case of each with chess-cases.")
    position = last(pgn_positions(games[0], str(source)), ply)
    if ply is not None and len(position.moves) < ply:
        raise InputError(f"{path}: ply is {ply}, but {source} ends after {len(position.moves)} plies.")
    return games[0].board().fen(), position


def last(positions: Iterable[Position], ply: int | None) -> Position:
    return deque(islice(positions, None if ply is None else ply + 1), maxlen=1)[0]


def pgn_games(path: Path) -> Iterator[chess.pgn.Game]:
    text = io.StringIO(read_text(path))
    while game := chess.pgn.read_game(text, Visitor=_QuietBuilder):
        yield game


def pgn_positions(game: chess.pgn.Game, where: str) -> Iterator[Position]:
    """The first position, then the one after each move of the main line."""
    if (variant := game.headers.get("Variant", "Standard")).lower() not in ("standard", "chess", "from position", ""):
        raise InputError(f"{where} is a game of {variant}. Only standard chess is played.")
    if game.errors:
        raise InputError(f"{where} cannot be read as PGN: {game.errors[0]}.")
    if not game.variations and game.headers == chess.pgn.Headers():
        raise InputError(f"{where} is not PGN: it has neither headers nor moves.")
    board = _board(game.board().fen(), where)
    yield (position := rules.opening(board))
    for move in game.mainline_moves():
        if not move:
            raise InputError(f"{where} passes at move {board.fullmove_number}. Choose a ply before that null move.")
        yield (position := rules.played(position, board.san_and_push(move)))


class _QuietBuilder(chess.pgn.GameBuilder[Any]):
    """Reads the main line only, and keeps errors without logging them."""

    def begin_variation(self) -> chess.pgn.SkipType:  # type: ignore[override]
        return chess.pgn.SKIP

    def end_variation(self) -> None:
        pass

    def handle_error(self, error: Exception) -> None:
        self.game.errors.append(error)


def _board(fen: str, where: str) -> chess.Board:
    try:
        board = chess.Board(fen)
    except ValueError as error:
        raise InputError(f"{where}: the fen cannot be read: {error}.") from None
    if faults := [(fault.name or "").lower().replace("_", " ") for fault in board.status()]:
        raise InputError(f"{where}: the fen is not a legal position ({', '.join(faults)}).")
    return board
