"""The chess domain: one pick a turn, among all legal moves."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

from switch_tasks import Answers, Budget, Choice, Domain, Outcome, Questions, Result, ViewerPart, picking

from . import reports
from .state import RESIGN, Game, Position

if TYPE_CHECKING:
    import click

    from .engine import Stockfish


class Options(BaseModel):
    stockfish: str | None = Field(default=None, description="Stockfish's program, if it is not on the PATH.")


class Chess(Domain[Game, Position]):
    name = "chess"
    state_type = Position
    case_files = ("game.json", "puzzle.json")
    options_type = Options

    _stockfish: Stockfish | None = None

    def load(self, folder: Path) -> Game:
        from .loading import load_game

        return load_game(folder)

    def validate(self, folder: Path) -> None:
        from .engine import find_stockfish

        if self.load(folder).opponent == "stockfish":
            find_stockfish(self.options.stockfish)

    async def start(self, case: Game) -> Position:
        return await self._replied(case, case.opening)

    def questions(self, case: Game, state: Position) -> Questions:
        from .facts import legal_moves

        if state.termination or (case.solution and reports.solved(case, state) is not None):
            return {}
        resign = [] if case.solution else [Choice(RESIGN, "Resign and lose the game")]
        return {"move": picking("Which move is best for winning?", [*legal_moves(state), *resign], keep_all=True)}

    def view(self, case: Game, state: Position, asked: list[str], budget: Budget) -> Any:
        from .views import board_view

        return board_view(state, budget)

    async def advance(self, case: Game, state: Position, answers: Answers) -> Position:
        from .rules import played, resigned

        move = answers.choice("move")
        return resigned(state) if move == RESIGN else await self._replied(case, played(state, move))

    async def _replied(self, case: Game, state: Position) -> Position:
        """After the opponent's move, if it is the opponent's turn."""
        from .engine import Stockfish
        from .rules import played, random_move, to_move

        if state.termination or case.opponent == "self" or to_move(state.fen) == case.color:
            return state
        if case.opponent == "puzzle":
            return played(state, case.solution[len(state.moves)]) if reports.solved(case, state) is None else state
        if case.opponent == "random":
            return played(state, random_move(state, case.seed))
        self._stockfish = self._stockfish or Stockfish(self.options.stockfish)
        return played(state, await self._stockfish.move(state, nodes=case.nodes, elo=case.elo))

    def outcome(self, case: Game, state: Position) -> Outcome:
        return reports.outcome(case, state, self.model.id)

    async def close(self) -> None:
        if stockfish := self._stockfish:
            self._stockfish = None
            await stockfish.close()

    def definition(self) -> dict[str, Any]:
        return {}

    def step_name(self, case: Game, state: Position, asked: list[str]) -> str:
        return f"move {state.fen.split()[-1]}"

    def rows(self, outcome: Outcome) -> list[dict[str, Any]]:
        return [{key: value for key, value in outcome.items() if key != "pgn"}]

    def headline(self, outcome: Outcome) -> str:
        return reports.headline(outcome)

    def report(self, case: Game, state: Position, outcome: Outcome, *, evidence: bool) -> str:
        return reports.report(case, state, outcome)

    def summary(self, results: Iterable[Result]) -> dict[str, str]:
        return reports.summary([result.outcome for result in results if result.outcome])

    def value(self, outcome: Outcome) -> float | None:
        return reports.points(outcome)

    def viewer_part(self) -> ViewerPart:
        from .viewer import ChessPart

        return ChessPart()

    @classmethod
    def commands(cls) -> Sequence[click.Command]:
        from .commands import chess_cases

        return [chess_cases]
