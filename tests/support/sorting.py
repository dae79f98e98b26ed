"""A small domain to learn: say where a thing belongs, whether it is alive, and how large it is."""

import json
from dataclasses import replace

from pydantic import BaseModel

from switch_tasks import BoolAnswer, BoolQuestion, ChoiceQuestion, Domain, ScoreQuestion, run
from switch_tasks.testing import ScriptedDecider

# The shelves' names say nothing, so only training can tell what goes where.
THINGS = {
    "north": ["dog", "cat", "horse", "cow", "sheep", "goat", "pig", "rabbit", "wolf", "fox", "deer", "bear"],
    "south": ["car", "bus", "truck", "van", "taxi", "tram", "train", "lorry", "tractor", "scooter", "jeep", "coach"],
}
SHELF = {thing: shelf for shelf, things in THINGS.items() for thing in things}


class Sorted(BaseModel):
    shelf: str | None = None


class Sort(Domain[dict, Sorted]):
    name = "sort"
    state_type = Sorted
    case_files = ("thing.json",)

    def load(self, folder):
        return json.loads((folder / "thing.json").read_text())

    def start(self, case):
        return Sorted()

    def questions(self, case, state):
        asked = {
            "shelf": ChoiceQuestion("Where does it go?", dict.fromkeys(THINGS)),
            "alive": BoolQuestion("It is alive."),
            "size": ScoreQuestion("How large is it?", ["small", "middling", "large"]),
        }
        return {} if state.shelf else asked

    def view(self, case, state, asked, budget):
        return case

    def advance(self, case, state, answers):
        return Sorted(shelf=answers.choice("shelf"))

    def outcome(self, case, state):
        return {"shelf": state.shelf, "right": state.shelf == SHELF.get(case["thing"])}

    def value(self, outcome):
        return float(outcome["right"])

    def examples(self, record, recorded):
        labels = {id: BoolAnswer(float(label)) for id, label in record.corrections().items()}
        return [replace(example, label=labels.get(example.id)) for example in recorded]


SORT = f"{__file__}:Sort"


def knowing(request):
    shelf = SHELF[request.state["thing"]]
    return {"shelf": shelf, "alive": shelf == "north", "size": 0 if shelf == "north" else 2}


def make_things(folder, things=SHELF):
    for thing in things:
        (folder / thing).mkdir(parents=True, exist_ok=True)
        (folder / thing / "thing.json").write_text(json.dumps({"thing": thing}))
    return folder


def taught(folder, script=knowing, things=SHELF, name="run"):
    return run(make_things(folder / "things", things), out=folder / name, model=ScriptedDecider(script), domain=Sort)
