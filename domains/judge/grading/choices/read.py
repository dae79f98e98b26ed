"""Read one of the likeliest passages."""

from collections.abc import Iterator
from itertools import islice

from switch_tasks import Choice

from ..case import Case
from ..state import Progress
from .showing import Offer, Showing


class Read(Showing):
    name = "read"

    def offers(self, case: Case, item: Progress) -> Iterator[Offer]:
        seen, criterion = item.seen, case.criteria[item.number].item.criterion
        for rank, id in enumerate(islice((id for id in item.ranking if id not in seen), case.judge.offers)):
            # Texts must differ, and passages can be alike.
            yield Choice(f"read {id}", f"{id}: {case.parts[id].preview(criterion)}", rank), [id]
