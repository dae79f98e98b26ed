"""The loop alone: 20 cases of 100 steps, one at a time, answered in the same process, with the record written."""

import time
from collections.abc import Iterator

import switch_tasks
from switch_tasks.testing import ScriptedDecider, at_random

from .measuring import PEERS, PEERS_PYTHON, Row, fresh, timed, times
from .walk import Walk, walks

CASES, STEPS, ROUNDS = 20, 100, 3


def rows() -> Iterator[Row]:
    cases = walks(fresh() / "cases", CASES, STEPS)

    def ours() -> float:
        started = time.perf_counter()
        switch_tasks.run(cases, out=fresh() / "run", model=ScriptedDecider(at_random()), domain=Walk, concurrency=1)
        return time.perf_counter() - started

    def peer(script: str) -> float:
        return float(timed([PEERS_PYTHON, PEERS / script, CASES, STEPS, 1]).output.split()[-1])

    seconds = {
        "`switch_tasks.run`": min(ours() for _ in range(ROUNDS)),
        "LangGraph, SQLite checkpoints": min(peer("walk_langgraph.py") for _ in range(ROUNDS)),
        "Inspect AI": min(peer("walk_inspect.py") for _ in range(ROUNDS)),
    }
    for name, each in seconds.items():
        over = times(each / seconds["`switch_tasks.run`"])
        yield {"": name, "ms a step": round(1000 * each / CASES / STEPS, 2), "Over ours": over}
