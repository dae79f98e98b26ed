"""Chess in the viewer: the board, with an arrow for each move that the model weighed."""

import base64
from pathlib import Path
from typing import Any

import chess
import chess.svg

from switch_tasks import ChoiceAnswer, StepRecord, ViewedCase, ViewerPart

from ..state import RESIGN

MOST_ARROWS = 6
LEAST_PROBABILITY = 0.02


class ChessPart(ViewerPart):
    assets = tuple(Path(__file__).with_name(name) for name in ("board.js", "game.js", "chess.css"))

    def case(self, case: ViewedCase) -> Any:
        first = case.state(0)
        board = chess.Board(first["fen"])
        # Before the first step come a PGN's moves, a puzzle's first move, or White's against a model that plays Black.
        moves: list[dict[str, Any]] = [{"san": san} for san in first["moves"]]
        for step in case.steps:
            answer = _answer(step)
            own, *replies = case.state(step.step)["moves"][len(moves) :] or [RESIGN]
            moves.append({"san": own, "step": step.step, "p": answer.probabilities.get(own)})
            moves += ({"san": san} for san in replies)
        return {
            "turn": chess.COLOR_NAMES[board.turn],
            "firstPly": board.ply() - len(first["moves"]),
            "moves": moves,
            "pieces": {symbol: _picture(symbol) for symbol in "KQRBNPkqrbnp"},
            "last": _position(case, len(case.steps)),
            "pgn": (case.outcome or {}).get("pgn"),
        }

    def step(self, case: ViewedCase, step: StepRecord) -> Any:
        position, answer = _position(case, step.step - 1), _answer(step)
        board = chess.Board(position["fen"])
        ranked = sorted(answer.probabilities.items(), key=lambda each: (each[0] != answer.choice, -each[1]))
        arrows = [
            {"san": san, "p": p, "chosen": san == answer.choice, "squares": _squares(board.parse_san(san))}
            for san, p in ranked[:MOST_ARROWS]
            if san != RESIGN and (p >= LEAST_PROBABILITY or san == answer.choice)
        ]
        return {**position, "arrows": arrows}


def _answer(step: StepRecord) -> ChoiceAnswer:
    answer = step.answers["move"]
    assert isinstance(answer, ChoiceAnswer)
    return answer


def _position(case: ViewedCase, after: int) -> dict[str, Any]:
    """The board after so many steps, with the move that led to it."""
    before, state = case.state(max(0, after - 1)), case.state(after)
    board = chess.Board(before["fen"])
    moved = [board.push_san(san) for san in state["moves"][len(before["moves"]) :]]
    check = board.king(board.turn) if board.is_check() else None
    return {"fen": state["fen"], "moved": _squares(moved[-1]) if moved else [], "check": check}


def _squares(move: chess.Move) -> list[int]:
    return [move.from_square, move.to_square]


def _picture(symbol: str) -> str:
    drawing = chess.svg.piece(chess.Piece.from_symbol(symbol))
    return f"data:image/svg+xml;base64,{base64.b64encode(drawing.encode()).decode()}"
