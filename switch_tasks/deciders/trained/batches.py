"""Questions as numbers: each distinct text gets one, and a batch holds each of its texts once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...questions.kinds import Question
from .pieces import take_apart

PAD = 0
"""The number of no text."""


@dataclass(frozen=True)
class Row:
    """One question."""

    pieces: NDArray[np.int32]
    """For each piece of the view, its field and its text."""
    options: NDArray[np.int32]
    """For each option, its key and then its clauses."""
    labels: NDArray[np.float32]
    """For each option, the probability to learn."""
    odds: float | None = None
    """The first log-odds of yes, for a yes-or-no question that was read."""

    def sampled(self, most: int) -> Row:
        """The same question with its likeliest options, and others drawn at random."""
        if len(self.labels) <= most:
            return self
        shuffled = torch.randperm(len(self.labels)).numpy()  # Torch's generator is the one that checkpoints keep.
        likeliest = np.argsort(-self.labels[shuffled], kind="stable")[: max(1, most // 4)]
        kept = np.concatenate([shuffled[likeliest], np.delete(shuffled, likeliest)])[:most]
        return replace(self, options=self.options[kept], labels=self.labels[kept] / self.labels[kept].sum())


class Texts:
    def __init__(self) -> None:
        self._numbers: dict[str | None, int] = {None: PAD}

    def __len__(self) -> int:
        return len(self._numbers)

    def all(self) -> list[str]:
        return [text or "" for text in self._numbers]

    def row(self, state: Any, question: Question, labels: Sequence[float] | None = None) -> Row:
        pieces, options = take_apart(state, question)
        listed = [[self._number(text) for text in (key, *clauses)] for key, clauses in options]
        width = max(map(len, listed))
        return Row(
            np.array([[self._number(text) for text in piece] for piece in pieces], np.int32),
            np.array([numbers + [PAD] * (width - len(numbers)) for numbers in listed], np.int32),
            np.array(labels or [0] * len(listed), np.float32),
        )

    def _number(self, text: str) -> int:
        return self._numbers.setdefault(text, len(self._numbers))


def collate(rows: Sequence[Row]) -> dict[str, Tensor]:
    """`texts` lists the numbers in use, PAD first; `pieces` and `options` point into that list."""
    pieces, options = _stacked([row.pieces for row in rows]), _stacked([row.options for row in rows])
    texts = np.unique(np.concatenate([[PAD], pieces.ravel(), options.ravel()]))
    return {
        "texts": torch.from_numpy(texts),
        "pieces": torch.from_numpy(np.searchsorted(texts, pieces)),
        "options": torch.from_numpy(np.searchsorted(texts, options)),
        "odds": torch.tensor([nan if row.odds is None else row.odds for row in rows], dtype=torch.float32),
        "labels": torch.from_numpy(_stacked([row.labels for row in rows])),
    }


def _stacked(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    stack = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), arrays[0].dtype)
    for place, array in zip(stack, arrays, strict=True):
        place[tuple(map(slice, array.shape))] = array
    return stack
