"""The walk with a viewer part, written as an outside author would: each turn can be reviewed."""

from pathlib import Path

from walking import Walk

from switch_tasks import Reviewable, ViewerPart


class WalkPart(ViewerPart):
    assets = (Path(__file__).with_suffix(".js"),)

    def columns(self, record, result):
        return {"Lefts": result.outcome["lefts"]}

    def case(self, case):
        if case.id == "cursed":
            raise RuntimeError("cannot be drawn")
        return case.state()["path"]

    def step(self, case, step):
        return step.answers["way"].choice

    def attachments(self, case):
        return ["plan"]

    def attachment(self, case, name):
        return case.file("walk.json").read_text() if name == "plan" else super().attachment(case, name)

    def reviewable(self, outcome):
        """Each turn is surer than the last, by a tenth."""
        labels = {"left": {"way": "left"}, "right": {"way": "right"}}
        turns = enumerate(outcome["path"])
        return [Reviewable(f"turn{n}", f"Turn {n}", labels, way, min(1, n / 10)) for n, way in turns]


class ReviewedWalk(Walk):
    def viewer_part(self):
        return WalkPart()
