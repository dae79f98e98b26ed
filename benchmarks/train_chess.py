"""Teach a student from Stockfish, and play it in 50 games against random moves, from other seeds."""

from collections.abc import Iterator

from switch_domains.chess import Chess
from switch_domains.chess.making import new_games
from switch_tasks import run
from switch_tasks.toolkit.case_files import write_cases
from switch_tasks.training.train import train

from .measuring import Row, cpu_seconds, fresh

TESTED, LESSONS = 50, 100


def rows() -> Iterator[Row]:
    games = list(new_games(TESTED + LESSONS, opponent="random"))
    lessons, test, teacher, model = (fresh() for _ in range(4))
    write_cases(lessons, games[TESTED:])
    write_cases(test, games[:TESTED])
    started = cpu_seconds()
    run(lessons, out=teacher, model="stockfish")
    train(teacher, out=model)
    seconds = round(cpu_seconds() - started)
    played = run(test, out=fresh(), model=f"local/{model}")
    yield {**Chess().summary(played.results()), "CPU seconds to teach and train": seconds}
