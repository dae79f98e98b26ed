"""Chess games and Lichess puzzles. python-chess is imported when the first case is loaded."""

from .domain import Chess

__all__ = ["Chess"]
