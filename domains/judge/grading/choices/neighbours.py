"""Read on around the best evidence so far."""

from collections.abc import Iterator

from switch_tasks import Choice

from ...passages.inventory import LETTERS
from ..case import Case
from ..state import Progress
from .showing import Offer, Showing


class Neighbours(Showing):
    name = "neighbours"

    def offers(self, case: Case, item: Progress) -> Iterator[Offer]:
        for id in [id for id in item.evidence or item.queue if id[0] == LETTERS["text"]][:1]:
            index = int(id[1:]) - 1
            near = [*case.passages[index + 1 : index + 2], *case.passages[max(index - 1, 0) : index]]
            ids = [other for other in near if case.parts[other].file == case.parts[id].file]
            yield Choice(f"around {id}", f"Read the text before and after {id}", 1.5), ids
