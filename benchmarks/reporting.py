"""What reads a large run, in CPU seconds and peak memory. The runs are made by copying the results of a small one."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import httpx
import psutil

import switch_tasks
from switch_tasks import Run
from switch_tasks.runs.record import RESULT
from switch_tasks.testing import ScriptedDecider, at_random

from .datasets import command, cost_of, in_words
from .measuring import PROGRAM, Row, background, fresh

CANDIDATES = ("first", "second")
NIGHTS = ("2030-01-01T020000Z", "2030-01-02T020000Z")
ALARM = "import sys; from switch_tasks.analysis.alarm import Alarm; Alarm(*sys.argv[1:], 0.02, 0.02).save()"


def graded(seed: int) -> Run:
    folder = fresh()
    rubric = [{"criterion": f"Mentions {topic}", "category": f"part {n % 3}"} for n, topic in enumerate("abcdefghij")]
    tasks = [{"id": n, "task": "Write.", "rubric": rubric, "answer": f"Answer {n} on some topics."} for n in range(47)]
    (folder / "tasks.jsonl").write_text("".join(json.dumps(task) + "\n" for task in tasks))
    return switch_tasks.run(folder / "tasks.jsonl", out=folder / "run", model=ScriptedDecider(at_random(seed)))


def enlarged(small: Run, cases: int, folder: Path) -> str:
    run, results = Run(folder), list(small.results())
    ids = [f"{candidate}__{task}" for candidate in CANDIDATES for task in range(cases // len(CANDIDATES))]
    run.save(small.info.model_copy(update={"cases": ids, "candidates": {name: name for name in CANDIDATES}}))
    for n, id in enumerate(ids):
        result = results[n % len(results)].model_copy(update={"case": id})
        run.case(id).folder.write(RESULT, result.model_dump_json().encode())
    return run.location


def viewed(run: str) -> str:
    """The server alone, asked for the overview, the cases and the verdicts."""
    with background([*PROGRAM, "view", run, "--no-open", "--port", 0]) as server:
        url = next(word for word in server.stdout.readline().split() if word.startswith("http")).rstrip("/")
        with httpx.Client(base_url=f"{url}/data/0", timeout=None) as client:
            while client.get("overview").raise_for_status().json()["partial"]:
                pass
            for name in "table", "verdicts":
                client.get(name).raise_for_status()
        peak = Path(f"/proc/{server.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        return in_words(sum(psutil.Process(server.pid).cpu_times()[:2]), int(peak))


def rows(sizes: tuple[int, ...] = (10_000, 100_000)) -> Iterator[Row]:
    small = graded(1), graded(2)
    for cases in sizes:
        nights = fresh()
        old, new = (enlarged(run, cases, nights / name) for run, name in zip(small, NIGHTS, strict=True))
        cost_of(sys.executable, "-c", ALARM, nights, NIGHTS[0])
        yield {
            "Cases": f"{cases:,}",
            "`report --html`": command("report", new, "--html", nights / "report.html"),
            "`compare`": command("compare", old, new),
            "`results --csv`": command("results", new, "--csv"),
            "The alarm": cost_of(sys.executable, "-c", ALARM, nights, NIGHTS[1]),
            "The viewer's server": viewed(new),
        }
