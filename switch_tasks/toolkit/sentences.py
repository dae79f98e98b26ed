"""A text as its sentences."""

import re

from sentencex import segment  # type: ignore[import-untyped]

_LABEL = re.compile(r"\W*(?:[\d.]+|[a-zA-Z]|[ivx]+)\.")
"""The number of a clause or of a list's item, which belongs to what follows it."""


def sentences(text: str) -> list[str]:
    """No sentence crosses a line, so join the lines of a wrapped paragraph first."""
    found: list[str] = []
    for line in text.splitlines():
        pieces = [piece.strip() for piece in segment("en", line)]
        if len(pieces) > 1 and _LABEL.fullmatch(pieces[0]):
            pieces[:2] = [" ".join(pieces[:2])]
        found += filter(None, pieces)
    return found
