"""Our own cost for datasets of short answers with ten criteria, against a model that answers at once."""

import json
import os
import sys

from .instant import INSTANT
from .measuring import fresh

PARTS = ["date", "size", "price", "colour", "weight", "buyer", "seller", "state", "tax", "route"]
RUBRIC = [f"Mentions the {part} of the order" for part in PARTS]
ANSWER = "Order {} left our store on Monday. It weighs two kilos, and should reach you by Thursday. " * 3


def dataset(count):
    return (
        {"id": n, "task": "Where is my order?", "rubric": RUBRIC, "answer": ANSWER.format(n, n, n)}
        for n in range(count)
    )


def command(*arguments):
    """Its CPU seconds and its peak memory in MB."""
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    pid = os.posix_spawn(
        sys.executable, [sys.executable, "-m", "switch_flows", *arguments], os.environ, file_actions=quiet
    )
    _, status, usage = os.wait4(pid, 0)
    assert status == 0, arguments
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def rows(sizes=(10_000, 100_000)):
    for size in sizes:
        with open(path := fresh() / "rows.jsonl", "w") as file:
            file.writelines(f"{json.dumps(row)}\n" for row in dataset(size))
        out = str(path.with_name("run"))
        running = ["run", str(path), "--out", out, "--inline", "--model", INSTANT]
        yield {
            "Rows": f"{size:,}",
            "`run --inline`": command(*running),
            "The same again": command(*running),
            "`report`": command("report", out),
        }
