"""WikiRace in the viewer: the trail of articles towards the target."""

from pathlib import Path
from typing import Any

from switch_tasks import ChoiceAnswer, StepRecord, ViewedCase, ViewerPart

RUNNERS_UP = 3


class WikiRacePart(ViewerPart):
    assets = tuple(Path(__file__).with_name(name) for name in ("trail.js", "trail.css"))

    def case(self, case: ViewedCase) -> Any:
        """Each article on the path, with the last step taken there and the links that the model weighed in it."""
        stops: list[dict[str, Any]] = [{"title": title} for title in case.state()["path"]]
        for step in case.steps:
            answer = step.answers["next"]
            assert isinstance(answer, ChoiceAnswer)
            ranked = sorted(answer.probabilities.items(), key=lambda each: (each[0] != answer.choice, -each[1]))
            weighed = {"step": step.step, "offered": len(ranked), "weighed": ranked[: 1 + RUNNERS_UP]}
            stops[self.step(case, step)] |= weighed
        last = case.state()
        return {"stops": stops, "target": last["target"], "about": last["about"], "gaveUp": last["gave_up"]}

    def step(self, case: ViewedCase, step: StepRecord) -> int:
        """The place on the path at which the step was asked."""
        return len(case.state(step.step - 1)["path"]) - 1
