"""Search the answer for one of the criterion's rarer words."""

from collections.abc import Iterator

from switch_tasks import Choice
from switch_tasks.toolkit.terms import keywords

from ..case import Case
from ..state import Progress
from .showing import Offer, Showing

TERMS, HITS = 2, 2


class Search(Showing):
    name = "search"

    def offers(self, case: Case, item: Progress) -> Iterator[Offer]:
        if case.is_short:
            return
        found = {word: case.index.holding(word) for word in keywords(case.criteria[item.number].item.criterion)}
        # A word that the passages at hand already hold is a poor lead.
        leads = [word for word, hits in found.items() if hits and not any(id in hits for id in item.seen)]
        for rank, word in enumerate(sorted(leads, key=lambda word: len(found[word]))[:TERMS]):
            hits = found[word]
            ranked = [*(id for id in item.ranking if id in hits), *sorted(hits, key=lambda id: -hits[id])[:HITS]]
            choice = Choice(f"search {word}", f'Read where "{word}" occurs ({len(hits)} passages)', 2.5 + rank)
            yield choice, list(dict.fromkeys(ranked))[:HITS]
