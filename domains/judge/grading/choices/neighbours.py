"""Read on around the best evidence so far."""

from collections.abc import Iterator

from switch_tasks import Choice

from ..case import Case
from ..state import Progress
from .showing import Offer, Showing


class Neighbours(Showing):
    name = "neighbours"

    def offers(self, case: Case, item: Progress) -> Iterator[Offer]:
        for id in [id for id in item.evidence or item.queue if case.parts[id].kind == "text"][:1]:
            near = (f"p{int(id[1:]) + step}" for step in (1, -1))
            ids = [n for n in near if (p := case.parts.get(n)) and (p.kind, p.file) == ("text", case.parts[id].file)]
            yield Choice(f"around {id}", f"Read the text before and after {id}", 1.5), ids
