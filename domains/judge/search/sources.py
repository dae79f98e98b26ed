"""The task's own documents or a reference answer, for items that compare the answer with them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, zip_longest

from ..passages.excerpts import Excerpt
from .index import Index

MATCHES = 4
"""The most passages of the sources that are shown for one passage of the answer."""


class Sources:
    def __init__(self, parts: Mapping[str, Excerpt], queries: Iterable[str]) -> None:
        self.parts = parts
        self._queries = queries
        self.tokens = sum(part.tokens for part in parts.values())
        self._matches: dict[str, list[str]] = {}

    def beside(self, texts: Sequence[str], room: int) -> list[str]:
        """All of them if they fit in `room` tokens, else each text's best matches in turn."""
        if self.tokens <= room:
            return list(self.parts)
        in_turn = chain.from_iterable(zip_longest(*map(self._best_for, texts)))
        shown = []
        for id in dict.fromkeys(filter(None, in_turn)):
            if (room := room - self.parts[id].tokens) < 0:
                break
            shown.append(id)
        return shown or list(self.parts)[:1]

    @cached_property
    def _index(self) -> Index:
        return Index({id: part.text for id, part in self.parts.items()}, self._queries)

    def _best_for(self, text: str) -> list[str]:
        if text not in self._matches:
            self._matches[text] = [id for id, _ in self._index.scores(text).most_common(MATCHES)]
        return self._matches[text]
