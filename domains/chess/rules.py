"""Making moves, and how games end. A draw that could be claimed is claimed at once."""

import random

import chess
import chess.pgn

from .state import Color, Game, Position


def to_move(fen: str) -> Color:
    return "white" if fen.split()[1] == "w" else "black"


def opening(board: chess.Board) -> Position:
    return _judged(board, [], [])


def played(position: Position, san: str) -> Position:
    board = chess.Board(position.fen)
    move = board.parse_san(san)
    earlier = [] if board.is_irreversible(move) else [*position.earlier, board.epd()]
    return _judged(board, [*position.moves, board.san_and_push(move)], earlier)


def resigned(position: Position) -> Position:
    return position.model_copy(update={"termination": "resignation", "result": _lost_by(position.fen)})


def random_move(position: Position, seed: int) -> str:
    """It follows from the seed and the game so far, so a resumed game gets the same one."""
    board = chess.Board(position.fen)
    chance = random.Random(f"{seed} {len(position.moves)} {position.fen}")
    return board.san(chance.choice(sorted(board.legal_moves, key=chess.Move.uci)))


def termination(board: chess.Board, repeats: int) -> str | None:
    """Why the game is over in a position that has come up `repeats` times before, if it is."""
    if not any(board.generate_legal_moves()):
        return "checkmate" if board.is_check() else "stalemate"
    if board.is_insufficient_material():
        return "insufficient material"
    if repeats >= 2:
        return "threefold repetition"
    return "fifty moves" if board.halfmove_clock >= 100 else None


def pgn(game: Game, position: Position, model: str) -> str:
    board = chess.Board(game.fen)
    for san in position.moves:
        board.push_san(san)
    record = chess.pgn.Game.from_board(board)
    stockfish = f"Stockfish (Elo {game.elo})" if game.elo else f"Stockfish ({game.nodes} nodes)"
    # python-chess writes a header as it is given.
    model = " ".join(model.replace("\\", "/").replace('"', "'").split())
    other = {"random": "Random moves", "stockfish": stockfish, "self": model, "puzzle": "Puzzle"}[game.opponent]
    white, black = (model, other) if game.color == "white" else (other, model)
    record.headers.update(Event="switch-tasks", White=white, Black=black, Result=position.result)
    return record.accept(chess.pgn.StringExporter())


def _judged(board: chess.Board, moves: list[str], earlier: list[str]) -> Position:
    position = Position(fen=board.fen(), moves=moves, earlier=earlier)
    if ending := termination(board, earlier.count(board.epd())):
        result = _lost_by(position.fen) if ending == "checkmate" else "1/2-1/2"
        return position.model_copy(update={"termination": ending, "result": result})
    return position


def _lost_by(fen: str) -> str:
    return "0-1" if to_move(fen) == "white" else "1-0"
