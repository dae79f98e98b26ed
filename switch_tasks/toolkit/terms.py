"""The words by which texts are matched."""

import re
from functools import lru_cache

_WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*|[^\W_]+")
_COMMON = frozenset(
    """a an the of to in on at by for with from as is are be been was were it its this that these those and or if there
    any has have had does do not no such which who whether than then into upon will shall may can one some all s
    should must met yes answer question response mention mentions states says includes""".split()  # noqa: SIM905
)


def keywords(text: str) -> list[str]:
    """In lower case, without the commonest English words and those that only frame a question."""
    return [word for word in _WORD.findall(text.casefold()) if word not in _COMMON]


def terms(text: str) -> list[str]:
    """The keywords' stems, so that "fees" matches "fee"."""
    return list(map(_stem, keywords(text)))


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    from snowballstemmer import stemmer

    return str(stemmer("english").stemWord(word.replace(",", ""))) if len(word) < 40 else word
