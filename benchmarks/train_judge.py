"""A chat model teaches one rubric to a student, and both grade replies that neither has seen.

python -m benchmarks.train_judge [TEACHERS_RUN]

TEACHERS_RUN is a finished run of the teacher on `replies/lessons.jsonl`, which saves a quarter of an hour.
Each side is timed as a whole command on one thread, loading included. The teacher's time includes its server's.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean, mode

from switch_tasks import Run
from switch_tasks.toolkit.terminal import print_table

from .agreement import balanced_accuracy
from .judging import percent
from .llama_server import GRANITE, converted
from .measuring import PROGRAM, ROOT, Row, background, cpu_seconds, free_port, fresh, timed

REPLIES = ROOT / "benchmarks" / "replies"
LESSONS, TEST = REPLIES / "lessons.jsonl", REPLIES / "test.jsonl"
ONE_THREAD = {"OMP_NUM_THREADS": "1"}

Verdicts = dict[tuple[str, int], bool | None]
"""By reply and criterion. None is undecided, which counts as wrong."""


@contextmanager
def model_options(side: str) -> Iterator[list[str]]:
    if side != GRANITE:
        yield ["--model", side]
        return
    port = free_port()
    with background([sys.executable, "-m", "benchmarks.llama_server", "--port", port]) as server:
        assert server.stdout.readline().strip() == "ready", "llama.cpp did not start"
        yield ["--model", "chat/granite", "--base-url", f"http://127.0.0.1:{port}"]


def graded(replies: Path, side: str) -> tuple[Path, float]:
    """The run, and its CPU seconds."""
    out, started = fresh(), cpu_seconds()
    with model_options(side) as model:
        command = [*PROGRAM, "run", replies, "--rubric", REPLIES / "rubric.md", "--out", out, "--inline", *model]
        timed(command, ONE_THREAD)
    return out, cpu_seconds() - started


def verdicts_in(run: Path) -> Verdicts:
    return {
        (result.case, number): {"met": True, "unmet": False}.get(item["verdict"])
        for result in Run(run).results()
        for number, item in enumerate(result.outcome["items"].values())
    }


def commonest(taught: Verdicts, keys: Verdicts) -> Verdicts:
    """For each criterion, the teacher's commonest verdict in the lessons."""
    return {(reply, number): mode(met for (_, n), met in taught.items() if n == number) for reply, number in keys}


def rows(lessons: Path | None = None) -> Iterator[Row]:
    converted(GRANITE, 4)
    lessons, student = lessons or graded(LESSONS, GRANITE)[0], fresh()
    started = cpu_seconds()
    timed([*PROGRAM, "train", lessons, "--out", student], ONE_THREAD)
    training = cpu_seconds() - started

    sides = {
        "The teacher": GRANITE,
        f"The student, trained in {training:.0f} s": f"local/{student}",
        "`local/fast`, which was not taught": "local/fast",
    }
    runs = {name: graded(TEST, side) for name, side in sides.items()}
    found = {name: (verdicts_in(run), seconds) for name, (run, seconds) in runs.items()}
    teacher, teachers_seconds = found["The teacher"]
    found["Reading nothing"] = commonest(verdicts_in(lessons), teacher), 0
    tested = map(json.loads, TEST.read_text(encoding="utf-8").splitlines())
    labels = {(row["id"], number): met for row in tested for number, met in enumerate(row["labels"])}
    for name, (verdicts, seconds) in found.items():
        yield {
            "": name,
            "As the teacher": percent(fmean(verdicts[key] == teacher[key] for key in labels)),
            "As the labels": percent(fmean(verdicts[key] == met for key, met in labels.items())),
            "The same, balanced": percent(balanced_accuracy([(met, verdicts[key]) for key, met in labels.items()])),
            "CPU seconds": round(seconds, 1) if seconds else "",
            "The teacher's time over it": f"{teachers_seconds / seconds:.0f}x" if seconds else "",
        }


if __name__ == "__main__":
    print_table(list(rows(*(Path(run).resolve() for run in sys.argv[1:]))))
