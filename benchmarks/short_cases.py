"""500 cases of 2 steps through Prefect, with no latency: whole commands, each with a private server on a new database.

To add a row for another release, set BASELINE_PYTHON to the Python of an environment that has it installed.
"""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import psutil

from . import walk
from .measuring import Row, background, fresh, loopback_jev, new_home, run_command, times

STEPS = 2


def rows(cases: int = 500) -> Iterator[Row]:
    contenders = {"this release": (sys.executable, walk.WALK)}
    if python := os.environ.get("BASELINE_PYTHON"):
        contenders = {"the baseline": (python, _walk_for_any_release())} | contenders
    folder, first = walk.walks(fresh() / "cases", cases, STEPS), None
    with loopback_jev() as jev:
        for name, (python, domain) in contenders.items():
            home, (_, *words) = new_home(), run_command(folder, fresh() / "run", domain=domain)
            seconds, own, server = _timed([python, "-P", "-m", "switch_flows", *words], jev.env | home)
            first = first or seconds
            yield {
                "": name,
                "Seconds": round(seconds, 1),
                "Cases a second": round(cases / seconds, 1),
                "Over the first": times(first / seconds),
                "CPU seconds, the command": round(own, 1),
                "CPU seconds, its server": round(server, 1),
                "Cases recorded": _completed(home, "flow_run", "walk-%"),
                "Steps recorded": _completed(home, "task_run", "step%"),
            }


def _walk_for_any_release() -> str:
    """The domain without the helper that writes its cases, which has moved."""
    lines = Path(walk.__file__).read_text().splitlines(keepends=True)
    (copy := fresh() / "walk.py").write_text("".join(line for line in lines if "import write_cases" not in line))
    return f"{copy}:Walk"


def _timed(command: list[object], env: dict[str, str]) -> tuple[float, float, float]:
    """Its seconds, its own CPU seconds, and those of its children."""
    started = time.perf_counter()
    with background(command, env) as process:
        process.stdout.read()
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)  # Its times can be read until it is reaped.
        seconds, used = time.perf_counter() - started, psutil.Process(process.pid).cpu_times()
        assert process.wait() == 0, command
    return seconds, used.user + used.system, used.children_user + used.children_system


def _completed(home: dict[str, str], table: str, names: str) -> str:
    with closing(sqlite3.connect(Path(home["PREFECT_HOME"], "prefect.db"))) as database:
        query = f"select count(*) from {table} where state_type = 'COMPLETED' and name like ?"
        return f"{database.execute(query, [names]).fetchone()[0]:,}"
