"""Look at a page or a picture, where the model takes images."""

from collections.abc import Iterator

from switch_tasks import Choice

from ..case import Case
from ..state import Progress
from .showing import AT_ONCE, Offer, Showing


class Look(Showing):
    name = "look"

    def offers(self, case: Case, item: Progress) -> Iterator[Offer]:
        demands, seen = case.criteria[item.number].demands, item.seen
        near = [case.parts[id].place for id in [*item.evidence, *item.ranking[: case.judge.first]]]

        def nearest(ids: list[str], count: int) -> list[str]:
            places = {place: rank for rank, place in reversed(list(enumerate(near)))}
            unseen = (id for id in ids if id not in seen)
            return sorted(unseen, key=lambda id: places.get(case.parts[id].place, len(near)))[:count]

        pages, pictures = case.of_kind("page"), case.of_kind("picture")
        if demands.visual:
            ids = [*pages[:1], *nearest(pages[1:] or pictures, case.judge.first - 1)]
        else:
            # A chart that was drawn, not embedded, shows only on its page.
            ids = nearest(pictures or pages, 2) if demands.pictorial else nearest(case.unseen, case.judge.first)
        needed = demands.visual or demands.pictorial or case.is_short
        if ids:
            shown = "; ".join(f"{case.parts[id].text} in {case.parts[id].file}" for id in ids)
            yield Choice("look", f"Look at {shown}", AT_ONCE if needed else 1), ids
        for id in nearest(pages, 1):
            yield Choice(f"look at {id}", f"Look at the image of {case.parts[id].place}", 4), [id]
