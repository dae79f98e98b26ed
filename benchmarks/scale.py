"""Each job at a usual size and at ten times that, against the loopback server, with 2 GB of memory for each process."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from .judging import REPORT, repeated_report
from .measuring import Row, fresh, loopback_jev, new_home, run_command, timed
from .walk import WALK, walks

CAPPED = ["prlimit", f"--data={2 * 2**30}"]


def judge_case(pages: int, items: int) -> Path:
    (answer := (case := fresh()) / "answer").mkdir()
    repeated_report(answer / "report.pdf", pages)
    criteria = [item["criterion"] for item in json.loads((REPORT / "rubric.json").read_text())]
    rubric = [f"{criteria[n % len(criteria)]} (See note {n}.)" for n in range(items)]
    (case / "rubric.json").write_text(json.dumps([{"criterion": text} for text in rubric]))
    return case


JOBS: list[tuple[str, int, Callable[[int], Path], str]] = [
    ("cases of 2 steps", 500, lambda n: walks(fresh() / "cases", n, 2), WALK),
    ("steps in one case", 500, lambda n: walks(fresh() / "cases", 1, n), WALK),
    ("pages, 10 items", 200, lambda n: judge_case(n, 10), "judge"),
    ("items, 200 pages", 50, lambda n: judge_case(200, n), "judge"),
]


def rows() -> Iterator[Row]:
    with loopback_jev() as jev:
        for what, usual, make, domain in JOBS:
            for size in usual, 10 * usual:
                cases, row = make(size), {"": f"{size:,} {what}"}
                for how, flags in ("Inline", ["--inline"]), ("Prefect", []):
                    out, env = fresh(), jev.env | new_home() | {"SWITCH_TASKS_CACHE": str(fresh())}
                    ran = timed([*CAPPED, *run_command(cases, out, *flags, domain=domain)], env, watch_memory=True)
                    row |= {f"{how}, s": round(ran.seconds, 1), f"{how}, MB": round(ran.megabytes)}
                    jev.received()
                stored = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
                yield row | {"Run folder, MB": round(stored / 2**20, 1)}
