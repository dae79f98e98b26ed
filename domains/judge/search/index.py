"""Lexical search (BM25) over passages."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

from switch_tasks.toolkit.terms import terms

SATURATION, LENGTH_EFFECT, PAIR_WEIGHT = 1.2, 0.6, 0.5
_HYPHENATED = re.compile(r"\b([^\W\d]+)-([^\W\d]+)")


def _stems(text: str) -> list[str]:
    """A hyphenated word counts as one word too, as its hyphen may only have ended a line."""
    return terms(" ".join([text, *map("".join, _HYPHENATED.findall(text) if "-" in text else ())]))


def _with_pairs(stems: list[str]) -> list[str]:
    return [*stems, *map(" ".join, pairwise(stems))]


class Index:
    """The queries are known in advance, so only their terms are kept."""

    def __init__(self, texts: Mapping[str, str], queries: Iterable[str]) -> None:
        wanted = {term for query in queries for term in _with_pairs(_stems(query))}
        self._counts: dict[str, dict[str, int]] = defaultdict(dict)
        lengths = {}
        for id, text in texts.items():
            stems = _stems(text)
            lengths[id] = len(stems)
            for term, count in Counter(filter(wanted.__contains__, _with_pairs(stems))).items():
                self._counts[term][id] = count
        mean = sum(lengths.values()) / max(1, len(lengths)) or 1
        self._damping = {id: SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * n / mean) for id, n in lengths.items()}

    def scores(self, query: str) -> Counter[str]:
        """For each passage that holds any of the query's terms."""
        scores: dict[str, float] = defaultdict(float)
        for term, repeats in Counter(_with_pairs(_stems(query))).items():
            counts = self._counts.get(term, {})
            rarity = math.log(1 + (len(self._damping) - len(counts) + 0.5) / (len(counts) + 0.5))
            weight = rarity * repeats * (PAIR_WEIGHT if " " in term else 1)
            for id, count in counts.items():
                scores[id] += weight * count / (count + self._damping[id])
        return Counter(scores)

    def holding(self, word: str) -> Mapping[str, int]:
        """The passages that hold a word of some query, in any of its forms."""
        return self._counts.get("".join(terms(word)), {})
