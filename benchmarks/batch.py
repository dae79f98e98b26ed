"""100 cases of 10 steps, 300 ms a request, 25 requests at once. The span is from first request to last reply."""

import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from .measuring import (
    PEERS,
    PEERS_PYTHON,
    PROGRAM,
    Jev,
    Row,
    fresh,
    loopback_jev,
    new_home,
    prefect_server,
    run_command,
    timed,
    times,
)
from .walk import walks

CASES, STEPS, AT_ONCE, LATENCY, ROUNDS = 100, 10, 25, 0.3, 3
IDEAL = CASES * STEPS * LATENCY / AT_ONCE


def rows() -> Iterator[Row]:
    cases, size = walks(fresh() / "cases", CASES, STEPS), [CASES, STEPS, AT_ONCE]

    def ours(*more: str) -> list[list[object]]:
        return [run_command(cases, fresh() / "run", "--concurrency", AT_ONCE, *more) for _ in range(ROUNDS)]

    with loopback_jev(LATENCY) as jev:
        yield _row("switch-tasks, private Prefect server", jev, ours(), new_home())
        with prefect_server(*PROGRAM, "up") as env:
            yield _row("switch-tasks, reporting to `up`", jev, ours(), env)
        yield _row("switch-tasks `--inline`", jev, ours("--inline"))
        with prefect_server(sys.executable, "-m", "prefect", "server", "start") as env:
            yield _row("Prefect with its defaults", jev, [[sys.executable, PEERS / "walk_prefect.py", *size]], env)
        yield _row("Inspect AI", jev, [[PEERS_PYTHON, PEERS / "walk_inspect.py", *size]] * ROUNDS)
        yield _row("LangGraph", jev, [[PEERS_PYTHON, PEERS / "walk_langgraph.py", *size]] * ROUNDS)


def _row(name: str, jev: Jev, commands: list[list[object]], env: dict[str, str] | None = None) -> Row:
    spans, wholes, answered = [], [], 0
    for command in commands:
        wholes.append(timed(command, jev.env | (env or {})).seconds)
        received = jev.received()
        spans.append(max(each["ended"] for each in received) - min(each["at"] for each in received))
        answered += len(received)
    steps = CASES * STEPS * len(commands)
    return {
        "": name,
        "Span, s": round(median(spans), 1),
        f"Over the ideal {IDEAL:.0f} s": times(median(spans) / IDEAL),
        "Whole command, s": round(median(wholes), 1),
        "Steps answered": f"{answered:,} of {steps:,}",
        "Task runs recorded": f"{_completed_steps(env):,}" if env else "",
    }


def _completed_steps(env: dict[str, str]) -> int:
    time.sleep(3)  # A server that is still up writes its events in batches.
    completed = "select count(*) from task_run where state_type = 'COMPLETED' and task_key not like '%case%'"
    with closing(sqlite3.connect(Path(env["PREFECT_HOME"], "prefect.db"))) as database:
        return database.execute(completed).fetchone()[0]
