"""What the choice types have in common."""

from abc import abstractmethod
from collections.abc import Iterator

from switch_tasks import Choice, ChoiceType

from ..case import Case
from ..state import Progress

AT_ONCE = -1
"""The priority of a choice that the item plainly needs. It is taken before the first step, unasked."""
Offer = tuple[Choice, list[str]]


class Showing(ChoiceType[Case, Progress]):
    """A choice is offered only while it would show something new."""

    @abstractmethod
    def offers(self, case: Case, item: Progress) -> Iterator[Offer]:
        """Each choice, with the ids of the parts that it shows."""

    def offer(self, case: Case, state: Progress) -> Iterator[Choice]:
        seen = state.seen
        return (choice for choice, ids in self.offers(case, state) if not seen.issuperset(ids))

    def take(self, case: Case, state: Progress, choice: Choice) -> Progress:
        ids = next((ids for offered, ids in self.offers(case, state) if offered.key == choice.key), [])
        return state.queued(ids, choice.key)
