"""The networks that read text: one scores pairs of texts, and one gives a text's meaning as a vector."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from ....errors import InputError
from ....toolkit.files import file_hash
from ..hub import Weights
from .backends import load_encoder
from .encoders import WINDOW

Vector = NDArray[np.float32]
MOST_PADDING = 0.15

_tokenizers: dict[str, Tokenizer] = {}
"""By content, since one may take 100 MB and the two graders have the same."""


def tokenizer_of(folder: Path) -> Tokenizer:
    """One that neither pads nor cuts."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _windowing(folder: Path) -> Tokenizer:
    """The rest of a text that is too long comes back as further windows, so none of it goes unseen."""
    content = file_hash(folder / "tokenizer.json")
    if content not in _tokenizers:
        _tokenizers[content] = tokenizer_of(folder)
        _tokenizers[content].enable_truncation(WINDOW, stride=32)
    return _tokenizers[content]


class _Network:
    def __init__(self, weights: Weights, *, classifier: bool) -> None:
        self._encoder, self._classifier = load_encoder(weights, classifier=classifier), classifier
        self._tokenizer = _windowing(weights.folder())

    def _run(self, inputs: Sequence[str] | Sequence[tuple[str, str]]) -> list[Vector]:
        """For each input, a row for each of its windows: the logits, or the mean of the tokens' vectors."""
        windows = [[first, *first.overflowing] for first in self._tokenizer.encode_batch(inputs)]
        rows: dict[Encoding, Vector] = {}
        for batch in self._batches([window for each in windows for window in each]):
            real = np.arange(len(batch[-1])) < np.array([[len(window)] for window in batch])
            ids, types = np.zeros((2, *real.shape), np.int64)
            ids[real] = [id for window in batch for id in window.ids]
            types[real] = [type for window in batch for type in window.type_ids]
            for window, row in zip(batch, self._encoder(ids, types, real), strict=True):
                rows[window] = row if self._classifier else row[: len(window)].mean(axis=0)
        return [np.stack([rows[window] for window in each]) for each in windows]

    def _batches(self, windows: list[Encoding]) -> Iterator[list[Encoding]]:
        """Of like lengths, each with its longest last."""
        windows = sorted(windows, key=len)
        while windows:
            longest = max(16, len(windows[-1]))
            fitting = windows[-(self._encoder.batch_tokens // longest) :]
            batch = [window for window in fitting if len(window) >= len(windows[-1]) * (1 - MOST_PADDING)]
            del windows[-len(batch) :]
            yield batch


class PairScorer(_Network):
    """The log-odds that the first text entails the second or, for a model with one label, that they match."""

    def __init__(self, weights: Weights) -> None:
        labels = weights.config().get("id2label", {})
        entailment = [int(index) for index, label in labels.items() if label.lower().startswith("entail")]
        if len(labels) != 1 and not entailment:
            remedy = "Name an entailment (NLI) model or an instruction model."
            raise InputError(f"{weights.name} has no label called entailment. {remedy}")
        super().__init__(weights, classifier=True)
        self._yes = entailment[0] if entailment else 0

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [float(self._odds(logits).max()) for logits in self._run(pairs)]

    def _odds(self, logits: Vector) -> Vector:
        others = np.delete(logits, self._yes, axis=1)
        return logits[:, self._yes] - (np.logaddexp.reduce(others, axis=1) if others.size else 0)


class Embedder(_Network):
    """A unit vector for each text."""

    def __init__(self, weights: Weights) -> None:
        super().__init__(weights, classifier=False)

    def __call__(self, texts: Sequence[str]) -> list[Vector]:
        vectors = (rows.mean(axis=0) for rows in self._run(texts))
        return [vector / np.linalg.norm(vector) for vector in vectors]
