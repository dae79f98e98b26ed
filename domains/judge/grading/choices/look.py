"""Look at a page or a picture, where the model takes images."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from switch_tasks import Choice

from ..case import Case
from ..ranking import by_overlap
from ..state import Progress
from .showing import AT_ONCE, Offer, Showing

PICTURES = 2
"""How many an item about a picture looks at in one go."""


class Look(Showing):
    name = "look"

    def offers(self, case: Case, item: Progress) -> Iterator[Offer]:
        first, pages, pictures = case.judge.first, case.pages(item), case.parts.ids("picture")
        if "images" in item.needs:
            ids = list(dict.fromkeys([*pages[:1], *_nearest(case, item, pages or pictures, first)]))[:first]
        elif "pictures" in item.needs:
            # A chart that was drawn, not embedded, shows only on its page.
            ids = [*_nearest(case, item, pictures, PICTURES), *_nearest(case, item, pages, 1 if pictures else PICTURES)]
        else:
            ids = _nearest(case, item, case.parts.unseen, first)
        is_needed = "images" in item.needs or "pictures" in item.needs
        if ids:
            shown = "; ".join(f"{case.parts[id].text} in {case.parts[id].file}" for id in ids)
            yield Choice("look", f"Look at {shown}", AT_ONCE if is_needed or case.is_short else 1), ids
        if is_needed or not case.is_short:  # A short answer is graded in one step.
            for id in _nearest(case, item, pages, 1):
                yield Choice(f"look at {id}", f"Look at the image of {case.parts[id].place}", 4), [id]


def _nearest(case: Case, item: Progress, ids: Sequence[str], count: int) -> list[str]:
    """Of those not yet seen: the ones on the pages of the best passages, then the earliest."""
    likeliest = [] if item.ranking else by_overlap(case, case.criteria[item.number].query, case.passages)
    seen, best = item.seen, [*item.evidence, *(item.ranking or likeliest)[: case.judge.first]]
    beside = (id for part in best for id in case.parts.images_at.get(case.parts[part].place, ()) if id in ids)
    unseen = [id for id in dict.fromkeys(chain(beside, islice(ids, len(seen) + count))) if id not in seen]
    return unseen[:count]
