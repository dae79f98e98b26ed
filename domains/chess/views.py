"""What the model reads of a position."""

from typing import Any

import chess

from switch_tasks import Budget

from .facts import WORTH
from .state import Position


def board_view(position: Position, budget: Budget) -> dict[str, Any]:
    board = chess.Board(position.fen)
    shown = {
        "you play": chess.COLOR_NAMES[board.turn],
        "in check": board.is_check(),
        "material": f"you {_material(board, board.turn)}, enemy {_material(board, not board.turn)}",
        "your pieces": _pieces(board, board.turn),
        "enemy pieces": _pieces(board, not board.turn),
        "fen": position.fen,
        "board": diagram(position.fen),
        "moves so far": [],
    }
    return budget.spend(shown) | {"moves so far": budget.take("moves", _numbered(position, board), keep="end")}


def diagram(fen: str) -> list[str]:
    """White's pieces are capitals."""
    ranks = str(chess.BaseBoard(fen.split()[0])).splitlines()
    return [*(f"{8 - n} {rank}" for n, rank in enumerate(ranks)), "  a b c d e f g h"]


def _pieces(board: chess.Board, color: chess.Color) -> str:
    squares = {kind: list(map(chess.square_name, board.pieces(kind, color))) for kind in reversed(chess.PIECE_TYPES)}
    return ", ".join(" ".join([chess.piece_name(kind), *names]) for kind, names in squares.items() if names)


def _material(board: chess.Board, color: chess.Color) -> int:
    return sum(worth * len(board.pieces(kind, color)) for kind, worth in WORTH.items() if kind != chess.KING)


def _numbered(position: Position, board: chess.Board) -> list[str]:
    """One item for each full move, such as "2. Nf3 Nc6"."""
    lines: list[str] = []
    for ply, san in enumerate(position.moves, board.ply() - len(position.moves)):
        if ply % 2 and lines:
            lines[-1] += f" {san}"
        else:
            lines.append(f"{ply // 2 + 1}{'...' if ply % 2 else '.'} {san}")
    return lines
