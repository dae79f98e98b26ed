"""How long commands take to start, beside importing Prefect. Each figure is the least of five."""

import sys
import time
from collections.abc import Callable, Iterator

from .measuring import (
    PROGRAM,
    ROOT,
    Row,
    background,
    fresh,
    loopback_jev,
    new_home,
    prefect_server,
    run_command,
    timed,
    times,
)
from .walk import walks

ROUNDS = 5


def rows() -> Iterator[Row]:
    def least(measure: Callable[[], float]) -> float:
        return min(measure() for _ in range(ROUNDS))

    def row(name: str, measure: Callable[[], float]) -> Row:
        return {"": name, "Seconds": round(seconds := least(measure), 2), "Over the import": times(seconds / base)}

    def whole(*command: object) -> Callable[[], float]:
        return lambda: timed(command, jev.env | home).seconds

    def first_request(env: Callable[[], dict[str, str]], *more: str) -> Callable[[], float]:
        def measure() -> float:
            jev.received()
            started = timed(run_command(walk, fresh() / "run", *more), jev.env | env()).started
            return jev.received()[0]["at"] - started

        return measure

    def view() -> float:
        started = time.time()
        with background([*PROGRAM, "view", run, "--port", 0], {"BROWSER": "true"}) as viewer:
            viewer.stdout.readline()
            return time.time() - started

    cases, run, walk, home = ROOT / "cases" / "judge", fresh() / "run", walks(fresh() / "cases", 1, 1), new_home()
    with loopback_jev() as jev:
        timed(run_command(cases, run, "--inline", domain="judge"), jev.env)
        base = least(whole(sys.executable, "-c", "from prefect import flow, task"))
        yield row("`from prefect import flow, task`", lambda: base)
        yield row("`--help`", whole(*PROGRAM, "--help"))
        trace = run / "cases" / "outage-notice" / "trace.jsonl"
        yield row("`replay`", whole(*PROGRAM, "replay", cases / "outage-notice", trace))
        yield row("`score`", whole(*PROGRAM, "score", run))
        yield row("`view`, until it listens", view)
        yield row("Resuming a finished batch", whole(*run_command(cases, run, domain="judge")))
        yield row("First request, `--inline`", first_request(dict, "--inline"))
        with prefect_server(*PROGRAM, "up") as env:
            yield row("First request, a server up", first_request(lambda: env))
        yield row("First request, private server", first_request(lambda: home))
        yield row("First request, private server on a new database", first_request(new_home))
