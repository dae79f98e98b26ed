"""A small domain for testing the framework: walk so many steps, each to the left or the right."""

import json

from pydantic import BaseModel

from switch_tasks import BoolQuestion, Choice, Domain, InputError, picking


class Walked(BaseModel):
    path: list[str] = []


class Walk(Domain[dict, Walked]):
    name = "walk"
    state_type = Walked
    case_files = ("walk.json",)

    class Options(BaseModel):
        question: str = "Which way?"

    options_type = Options

    def validate(self, folder):
        self.load(folder)

    def load(self, folder):
        try:
            return json.loads((folder / "walk.json").read_text())
        except ValueError:
            raise InputError(f"{folder / 'walk.json'} is not JSON.") from None

    def start(self, case):
        return Walked()

    def questions(self, case, state):
        if len(state.path) >= case["steps"]:
            return {}
        asides = {f"aside{n}": BoolQuestion(f"Aside {n}?", group=str(n)) for n in range(case.get("asides", 0))}
        return {"way": picking(self.options.question, [Choice("left"), Choice("right")]), **asides}

    def view(self, case, state, asked, budget):
        return {
            "name": case["name"],
            "step": len(state.path),
            "path": budget.take("path", state.path[-20:], keep="end"),
        }

    def advance(self, case, state, answers):
        if case.get("raises_at") == len(state.path):
            raise RuntimeError(f"tripped over {case['name']}")
        return Walked(path=[*state.path, answers.choice("way")])

    def outcome(self, case, state):
        return {"name": case["name"], "path": state.path, "lefts": state.path.count("left")}

    def value(self, outcome):
        return outcome["lefts"] / max(1, len(outcome["path"]))


WALK = f"{__file__}:Walk"


def make_walks(folder, count, steps=3, **extra):
    for n in range(count):
        make_walk(folder / f"walk-{n:03d}", steps, **extra)
    return folder


def make_walk(folder, steps=3, **extra):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "walk.json").write_text(json.dumps({"name": folder.name, "steps": steps, **extra}))
    return folder
