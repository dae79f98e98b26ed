"""The judge beside reading everything, both with the embedded model and each in a process of its own."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from switch_domains.judge.results.agreement.reporting import Scorecard
from switch_tasks import Run

from .judging import EVERYTHING, SETS, percent
from .measuring import PROGRAM, ROOT, Row, fresh, timed

SAMPLES = {"contractnli": (2, 17), "cuad": (1, 4)}
"""The first cases of a set by name, and the first items of each. Reading everything takes too long for more."""


def rows() -> Iterator[Row]:
    for name, size in SAMPLES.items():
        cases = _sample(SETS / name, *size)
        for side, domain in ("the judge", "judge"), ("reading everything", EVERYTHING):
            out, env = fresh(), {"PYTHONPATH": str(ROOT), "SWITCH_TASKS_CACHE": str(fresh())}
            seconds = timed([*PROGRAM, "run", cases, "--out", out, "--domain", domain, "--inline"], env).seconds
            card = Scorecard(Run(out), None).data()
            yield {
                "": f"{name}, {side}",
                "Items": card["items"],
                "Accuracy": percent(card["figures"]["accuracy"]["value"]),
                "Input tokens": f"{Run(out).usage().input_tokens:,}",
                "Whole command, s": round(seconds),
            }


def _sample(cases: Path, count: int, items: int) -> Path:
    sample = fresh()
    for case in sorted(cases.iterdir())[:count]:
        shutil.copytree(case / "answer", (copy := sample / case.name) / "answer")
        kept = json.loads((case / "rubric.json").read_text())[:items]
        labels = json.loads((case / "labels.json").read_text())
        (copy / "rubric.json").write_text(json.dumps(kept))
        (copy / "labels.json").write_text(json.dumps({item["id"]: labels[item["id"]] for item in kept}))
    return sample
