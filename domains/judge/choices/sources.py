"""Read the task's own documents, for an item that compares the answer with them."""

from collections.abc import Iterator

from switch_tasks import Choice

from ..case import Case
from ..state import Progress
from .showing import AT_ONCE, Offer, Showing


class Sources(Showing):
    name = "sources"

    def offers(self, case: Case, item: Progress) -> Iterator[Offer]:
        criterion, seen = case.criteria[item.number], item.seen
        if self.name in criterion.demands.needs:
            scores = case.source_index.scores(criterion.item.criterion)
            ids = sorted((id for id in case.of_kind("source") if id not in seen), key=lambda id: -scores[id])
            yield Choice(self.name, "Read the task's source documents", AT_ONCE), ids[: case.judge.first]
