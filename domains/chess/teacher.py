"""Stockfish as a decider, for a small model to learn from: `--model stockfish`, or `stockfish/DEPTH`."""

from math import exp

import chess
import chess.engine

from switch_tasks import (
    Answer,
    ChoiceAnswer,
    ChoiceQuestion,
    Decider,
    InputError,
    Limits,
    Model,
    ModelError,
    Reply,
    Request,
)

from .engine import Stockfish, find_stockfish

DEPTH = 4
SOFTNESS = 100
"""A move that is worse by so many centipawns is e times less likely."""
CRUSHING = 3000
"""The most centipawns that a position without a forced mate is worth."""


class StockfishTeacher(Decider):
    """Gives every legal move a probability, which teaches more than the best move alone."""

    def __init__(self, depth: str | None = None) -> None:
        if depth and not (depth.isdecimal() and 1 <= int(depth) <= 30):
            raise InputError(f"stockfish/{depth} names no depth. Write stockfish, or stockfish/1 to stockfish/30.")
        self._depth, self._program = int(depth or DEPTH), find_stockfish()
        self._stockfish = Stockfish(self._program)
        self.model = Model(id=f"stockfish/{self._depth}", limits=Limits(price=0))

    async def decide(self, request: Request) -> Reply:
        if not isinstance(request.state, dict) or "fen" not in request.state:
            raise ModelError("Stockfish answers only the chess domain. Choose another --model.")
        board = chess.Board(request.state["fen"])
        async with self._stockfish.engine() as engine:
            limit, wanted = chess.engine.Limit(depth=self._depth), chess.engine.INFO_SCORE | chess.engine.INFO_PV
            lines = await engine.analyse(board, limit, multipv=board.legal_moves.count(), game=object(), info=wanted)
        worth = {board.san(line["pv"][0]): _centipawns(line["score"].relative) for line in lines}
        choices = {id: question for id, question in request.questions.items() if isinstance(question, ChoiceQuestion)}
        return Reply({id: _answer(question, worth) for id, question in choices.items()}, engine.id["name"])

    async def close(self) -> None:
        await self._stockfish.close()
        self._stockfish = Stockfish(self._program)


def _centipawns(score: chess.engine.Score) -> float:
    """A quicker mate is clearly better than a slower one."""
    if (mate := score.mate()) is None:
        return max(-CRUSHING, min(CRUSHING, score.score() or 0))
    return (CRUSHING + 10 * SOFTNESS / abs(mate)) * (1 if mate > 0 else -1)


def _answer(question: ChoiceQuestion, worth: dict[str, float]) -> Answer:
    """Resigning is worse than any move."""
    weights = {key: exp(worth.get(key, -2 * CRUSHING) / SOFTNESS) for key in question.options}
    total = sum(weights.values())
    return ChoiceAnswer.likeliest({key: weight / total for key, weight in weights.items()})
