"""An encoder and a head, joined over a list of texts."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from .batches import Row, collate
from .encoder import Encoder, Windows
from .head import Head

BATCH_PAIRS = 100_000
"""Options times pieces, scored at once."""


class Network(nn.Module):
    """`source` is either the texts' vectors, made once, or the encoder, which then learns along with the head."""

    def __init__(self, head: Head, windows: Sequence[Windows], source: Tensor | Encoder) -> None:
        super().__init__()
        self.head, self.source, self._windows = head, source, windows
        self._tokens = [np.concatenate(each) for each in windows]

    def forward(self, texts: Tensor, pieces: Tensor, options: Tensor, labels: Tensor) -> dict[str, Tensor]:
        numbers, device = texts.tolist(), texts.device
        if isinstance(self.source, Encoder):
            vectors = self.source([self._windows[number] for number in numbers])
        else:
            vectors = self.source[numbers].to(device)
        tokens = [self._tokens[number] for number in numbers]
        lengths = torch.tensor([len(each) for each in tokens], device=device)
        logits = self.head(vectors, torch.from_numpy(np.concatenate(tokens)).to(device), lengths, pieces, options)
        return {"loss": cross_entropy(logits, labels), "logits": logits}

    @torch.no_grad()
    def logits(self, rows: Sequence[Row]) -> list[Tensor]:
        self.eval()
        pairs = max(len(row.options) for row in rows) * max(len(row.pieces) for row in rows)
        size, found = max(1, BATCH_PAIRS // pairs), list[Tensor]()
        for start in range(0, len(rows), size):
            batch = collate(rows[start : start + size])
            found += self(**{name: part.to(self.head.similarity.device) for name, part in batch.items()})[
                "logits"
            ].cpu()
        return [logits[: len(row.options)] for logits, row in zip(found, rows, strict=True)]
