"""Our own cost for datasets of short answers with ten criteria, against a model that answers at once."""

import json
import sys

from .instant import INSTANT
from .measuring import fresh, timed

PARTS = ["date", "size", "price", "colour", "weight", "buyer", "seller", "state", "tax", "route"]
RUBRIC = [f"Mentions the {part} of the order" for part in PARTS]
ANSWER = "Order {} left our store on Monday. It weighs two kilos, and should reach you by Thursday. " * 3
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print([used.ru_utime + used.ru_stime, used.ru_maxrss])
"""


def dataset(count):
    return (
        {"id": n, "task": "Where is my order?", "rubric": RUBRIC, "answer": ANSWER.format(n, n, n)}
        for n in range(count)
    )


def in_words(seconds, kilobytes):
    return f"{seconds:.1f} s, {kilobytes / 1024:.0f} MB"


def cost_of(*words):
    """A program's CPU seconds and peak memory. A small process starts it, as a child's peak begins at its parent's."""
    seconds, kilobytes = json.loads(timed([sys.executable, "-c", MEASURE, *words]).output)
    return in_words(seconds, kilobytes)


def command(*arguments):
    return cost_of(sys.executable, "-m", "switch_flows", *arguments)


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
