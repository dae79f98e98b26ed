"""`report`, `compare` and `results` on large runs, made by copying the results of a small one."""

import json
from collections.abc import Iterator
from pathlib import Path

import switch_tasks
from switch_tasks import Run
from switch_tasks.runs.record import RESULT
from switch_tasks.testing import ScriptedDecider, at_random

from .measuring import PROGRAM, Row, fresh, timed

CANDIDATES = ("first", "second")


def graded(seed: int) -> Run:
    folder = fresh()
    rubric = [{"criterion": f"Mentions {topic}", "category": f"part {n % 3}"} for n, topic in enumerate("abcdefghij")]
    tasks = [{"id": n, "task": "Write.", "rubric": rubric, "answer": f"Answer {n} on some topics."} for n in range(50)]
    (folder / "tasks.jsonl").write_text("".join(json.dumps(task) + "\n" for task in tasks))
    return switch_tasks.run(folder / "tasks.jsonl", out=folder / "run", model=ScriptedDecider(at_random(seed)))


def enlarged(small: Run, cases: int) -> Path:
    run, results = Run(fresh() / "run"), list(small.results())
    ids = [f"{candidate}__{task}" for candidate in CANDIDATES for task in range(cases // len(CANDIDATES))]
    run.save(small.info.model_copy(update={"cases": ids, "candidates": {name: name for name in CANDIDATES}}))
    for n, id in enumerate(ids):
        result = results[n % 47].model_copy(update={"case": id})
        run.case(id).folder.write(RESULT, result.model_dump_json().encode())
    return Path(run.location)


def rows(sizes: tuple[int, ...] = (1_000, 10_000, 100_000)) -> Iterator[Row]:
    small = graded(1), graded(2)
    for cases in sizes:
        old, new = (enlarged(run, cases) for run in small)
        commands = {
            "`report --html`": ["report", new, "--html", "report.html"],
            "`compare`": ["compare", old, new],
            "`results --csv`": ["results", new, "--csv"],
        }
        measured = {name: timed([*PROGRAM, *words], watch_memory=True) for name, words in commands.items()}
        yield {"Cases": f"{cases:,}"} | {
            name: f"{each.seconds:.1f} s, {each.megabytes:.0f} MB" for name, each in measured.items()
        }
