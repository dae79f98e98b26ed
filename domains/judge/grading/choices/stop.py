"""Stop looking."""

from switch_tasks import Choice, ChoiceType

from ..case import Case
from ..state import Progress

STOP = "stop"


class Stop(ChoiceType[Case, Progress]):
    name = STOP

    def offer(self, case: Case, state: Progress) -> list[Choice]:
        return [Choice(STOP, "Stop for good: what was read settles the criterion", priority=-2)]

    def take(self, case: Case, state: Progress, choice: Choice) -> Progress:
        return state
