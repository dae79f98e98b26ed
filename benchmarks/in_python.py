"""Our own CPU time for one short answer with ten criteria, graded from Python."""

import json
import time

from switch_domains.judge import Grader, grade
from switch_tasks import run

from .datasets import RUBRIC, dataset
from .instant import Instant
from .measuring import fresh

ANSWERS = 500


def one_by_one(rows, model):
    for row in rows:
        grade(row["answer"], RUBRIC, task=row["task"], model=model)


def at_once(rows, model):
    Grader(model).grade_many(rows)


def through_folders(rows, model):
    for row in rows:
        (answer := fresh() / "case/answer").mkdir(parents=True)
        (answer / "answer.md").write_text(row["answer"])
        (answer.parent / "rubric.json").write_text(json.dumps(RUBRIC))
        run(answer.parent, out=answer.parents[1] / "run", model=model)


def rows():
    for name, work in ("`grade`", one_by_one), ("`grade_many`", at_once), ("A temporary case folder", through_folders):
        work(dataset(2), model := Instant())
        started = time.process_time()
        work(dataset(ANSWERS), model)
        yield {"Way": name, "ms of CPU an answer": f"{(time.process_time() - started) / ANSWERS * 1000:.1f}"}
