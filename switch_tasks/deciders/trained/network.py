"""A head joined to a list of texts, whose vectors are either given or made by an encoder that learns too."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from .batches import Row, collate
from .encoder import Encoder
from .head import Head

BATCH_PAIRS = 100_000
"""Options times pieces, scored at once."""


class Network(nn.Module):
    def __init__(self, head: Head, texts: list[str], tokenizer: Tokenizer, source: Tensor | Encoder) -> None:
        super().__init__()
        self.head, self.source, self._texts = head, source, texts
        self._tokens = [sorted(set(tokenizer.encode(text, add_special_tokens=False).ids)) for text in texts]

    def forward(
        self, texts: Tensor, pieces: Tensor, options: Tensor, odds: Tensor, labels: Tensor
    ) -> dict[str, Tensor]:
        numbers, device = texts.tolist(), texts.device
        if isinstance(self.source, Encoder):
            vectors = self.source([self._texts[number] for number in numbers])
        else:
            vectors = self.source[texts.cpu()].to(device)
        listed = [self._tokens[number] for number in numbers]
        tokens, lengths = (
            torch.from_numpy(np.fromiter(each, np.int64)).to(device) for each in (chain(*listed), map(len, listed))
        )
        logits = self.head(vectors, tokens, lengths, pieces, options, odds)
        return {"loss": cross_entropy(logits, labels), "logits": logits}

    @torch.no_grad()
    def logits(self, rows: Sequence[Row]) -> list[Tensor]:
        self.eval()
        pairs = max(len(row.options) for row in rows) * max(len(row.pieces) for row in rows)
        size, device, found = max(1, BATCH_PAIRS // pairs), self.head.similarity.device, list[Tensor]()
        for start in range(0, len(rows), size):
            batch = collate(rows[start : start + size])
            found += self(**{name: part.to(device) for name, part in batch.items()})["logits"].cpu()
        return [logits[: len(row.options)] for logits, row in zip(found, rows, strict=True)]
