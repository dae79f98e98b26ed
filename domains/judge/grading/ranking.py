"""The passages likeliest to bear on a criterion."""

from collections import Counter
from itertools import islice
from statistics import fmean, pstdev

from switch_tasks import has_local_extra, similarities, statements_in
from switch_tasks.toolkit.terms import keywords

from .case import Case

KEPT = 24
FEW = 8
"""So few passages are not worth an index."""
STEM = 5
LEXICAL_WEIGHT = 2
SAME_PAGE = 4
"""How many places a passage falls for each better one on its page, so that a first reading is spread out."""


async def ranking(case: Case, criterion: str) -> list[str]:
    """By shared terms and, if the judge file says so and the `local` extra is there, by meaning too."""
    if case.is_short and len(case.passages) <= FEW:
        return []
    scores = case.index.scores(criterion)
    wanted = max(KEPT, case.judge.rerank)
    ids = [id for id, _ in scores.most_common(wanted)]
    ids += islice((id for id in case.passages if id not in scores), wanted - len(ids))
    if case.judge.rerank and len(ids) > 1 and has_local_extra():
        query = " ".join(wording for wordings in statements_in(criterion) for wording in wordings)
        meaning = _standard(await similarities(query, [case.parts[id].text for id in ids]))
        lexical = _standard([scores[id] for id in ids])
        fused = {id: a + LEXICAL_WEIGHT * b for id, a, b in zip(ids, meaning, lexical, strict=True)}
        ids.sort(key=lambda id: -fused[id])
    return _spread(case, ids[:KEPT])


def by_overlap(case: Case, criterion: str, ids: list[str]) -> list[str]:
    """A rough order for a few passages. Images and facts were shown for a reason, so they come first."""
    if len(ids) == 1:
        return ids
    wanted = {word[:STEM] for word in keywords(criterion)}

    def order(id: str) -> tuple[bool, int]:
        part = case.parts[id]
        return part.kind == "text", -sum(stem in part.folded for stem in wanted)

    return sorted(ids, key=order)


def _spread(case: Case, ids: list[str]) -> list[str]:
    earlier, places = Counter[str](), {}
    for rank, id in enumerate(ids):
        part = case.parts[id]
        places[id] = rank + SAME_PAGE * earlier[part.place]
        earlier[part.place] += part.page is not None
    return sorted(ids, key=places.__getitem__)


def _standard(values: list[float]) -> list[float]:
    mean, spread = fmean(values), pstdev(values) or 1
    return [(value - mean) / spread for value in values]
