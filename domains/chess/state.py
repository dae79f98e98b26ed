"""What a chess case is, and where it stands."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

RESIGN = "resign"
Color = Literal["white", "black"]
Opponent = Literal["random", "stockfish", "self", "puzzle"]


class Position(BaseModel):
    fen: str
    moves: list[str] = []
    """Both sides' moves since the case's `fen`, in standard algebraic notation."""
    earlier: list[str] = []
    """The positions that could still come up again, for the repetition rule."""
    termination: str | None = None
    result: Literal["1-0", "0-1", "1/2-1/2", "*"] = "*"


@dataclass(frozen=True)
class Game:
    fen: str
    """Where the record begins."""
    opening: Position
    """Where play begins: after the moves of a PGN, or after a puzzle's first move."""
    color: Color
    opponent: Opponent
    seed: int = 0
    elo: int | None = None
    nodes: int = 0
    solution: tuple[str, ...] = ()
    """A puzzle's whole line, as `Position.moves` would hold it."""
    rating: int | None = None
