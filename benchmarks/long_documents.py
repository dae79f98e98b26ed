"""Long documents against Jev's limits and billing, at 300 ms a request and 16 at once."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from switch_tasks import BoolQuestion, Request, Run
from switch_tasks.testing import LoopbackServer

from .judging import EVERYTHING, SETS, answer_text
from .measuring import PEERS, PEERS_PYTHON, ROOT, Row, fresh, run_command, timed

MET = 145 / 310
"""The share of cuad's items that are met."""
SIDES = {
    "the judge, sure of each item": ("judge", 1.0),
    "the judge, never sure": ("judge", 0.6),
    "reading everything": (EVERYTHING, 1.0),
    "autorubric": (None, 1.0),
}
"""Each with how sure the stand-in is."""


def rows() -> Iterator[Row]:
    for name in "cuad", "nc-financebench":
        for side, (domain, sure) in SIDES.items():
            with LoopbackServer(lambda request, sure=sure: _answers(request, sure), latency=0.3) as jev:
                graded, seconds = _ours(SETS / name, domain, jev) if domain else _autorubric(SETS / name, jev)
            yield {
                "": f"{name}: {side}",
                "Documents graded": f"{graded} of {len(list((SETS / name).iterdir()))}",
                "Requests": len(jev.received),
                "Tokens billed": f"{jev.input_tokens:,}",
                "Whole command, s": round(seconds, 1),
            }


def _answers(request: Request, sure: float) -> dict[str, object]:
    """It finds items at the real rate, takes each for one that a passage can meet, and never picks `stop`."""

    def p(id: str, question: BoolQuestion) -> float:
        is_yes = id.endswith(".meets") and random.Random(question.instructions).random() < MET
        return sure if is_yes else 1 - sure

    return {
        id: p(id, question) if isinstance(question, BoolQuestion) else next(iter(question.options))
        for id, question in request.questions.items()
    }


def _ours(cases: Path, domain: str, jev: LoopbackServer) -> tuple[int, float]:
    out, env = fresh(), jev.environment | {"PYTHONPATH": str(ROOT), "SWITCH_TASKS_CACHE": str(fresh())}
    seconds = timed(run_command(cases, out, "--inline", domain=domain), env).seconds
    return Run(out).info.totals.done, seconds


def _autorubric(cases: Path, jev: LoopbackServer) -> tuple[int, float]:
    """It is handed each document's text, and is not charged for reading the PDF."""
    work = [[answer_text(case), json.loads((case / "rubric.json").read_text())] for case in cases.iterdir()]
    (file := fresh() / "work.json").write_text(json.dumps(work))
    peer = timed([PEERS_PYTHON, PEERS / "judge_autorubric.py", file], jev.environment)
    return int(peer.output.split()[-1]), peer.seconds
