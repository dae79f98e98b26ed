"""The least domain, so that the framework is what gets timed: walk so many steps, each to the left or the right."""

import json
from pathlib import Path

from pydantic import BaseModel

from switch_tasks import Choice, Domain, picking
from switch_tasks.toolkit.case_files import write_cases

WALK = f"{__file__}:Walk"


class Walked(BaseModel):
    path: list[str] = []


class Walk(Domain):
    name = "walk"
    state_type = Walked

    def load(self, folder):
        return json.loads((folder / "case.json").read_text())

    def start(self, case):
        return Walked()

    def questions(self, case, state):
        ways = [Choice("left"), Choice("right")]
        return {"way": picking("Which way?", ways)} if len(state.path) < case["steps"] else {}

    def view(self, case, state, asked, budget):
        return {"name": case["name"], "step": len(state.path), "path": state.path[-20:]}

    def advance(self, case, state, answers):
        return Walked(path=[*state.path, answers.choice("way")])

    def outcome(self, case, state):
        return {"lefts": state.path.count("left")}


def walks(folder: Path, count: int, steps: int) -> Path:
    write_cases(folder, ((f"walk-{n}", {"case.json": {"name": f"walk-{n}", "steps": steps}}) for n in range(count)))
    return folder
