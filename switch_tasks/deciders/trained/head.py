"""The part of a student that scores options, given a vector and the tokens of each text."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag, gelu, normalize

from .batches import PAD

HEAD_FILE = "head.safetensors"
WIDTH, WORD_WIDTH, PAIR_WIDTH, MATCHES = 128, 64, 16, 4
WORD_BUCKETS = 2**14
SIMILARITY = 10.0
"""From a cosine to a logit."""
YES = 1
NEVER = -1e4
DROPOUT = 0.5
"""With less, a head learns its cases by heart and forgets what the encoder knew."""


class Head(nn.Module):
    """Untrained, it gives a question's first odds, or else each option's similarity to the view. It learns to add."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.words = nn.EmbeddingBag(WORD_BUCKETS, WORD_WIDTH, mode="sum")
        self.text = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(size + WORD_WIDTH, WIDTH))
        self.key, self.clause, self.field, self.piece = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.query, self.match, self.context = (nn.Linear(WIDTH, WIDTH) for _ in range(3))
        self.pair = nn.Linear(3 + MATCHES, PAIR_WIDTH)
        self.gate = nn.Linear(WIDTH, 2 * PAIR_WIDTH)
        self.mix = nn.Linear(2 * WIDTH + 2 * PAIR_WIDTH, WIDTH)
        self.score = nn.Linear(WIDTH, 1)
        self.similarity = nn.Parameter(torch.ones(()))
        for weight in self.words.weight, self.score.weight:
            nn.init.zeros_(weight)

    def forward(
        self, vectors: Tensor, tokens: Tensor, lengths: Tensor, pieces: Tensor, options: Tensor, odds: Tensor
    ) -> Tensor:
        """A logit for each question and option. `vectors` are of length 1, and `tokens` lie end to end."""
        words = self.words(tokens % WORD_BUCKETS, lengths.cumsum(0) - lengths) / lengths.clamp(min=1)[:, None].sqrt()
        texts = self.text(torch.cat([vectors * vectors.shape[1] ** 0.5, words], dim=1))
        fields, values, keys, clauses = pieces[..., 0], pieces[..., 1], options[..., 0], options[..., 1:]
        option = gelu(embedding(keys, self.key(texts)) + _summed(clauses, self.clause(texts)))
        piece = gelu(embedding(fields, self.field(texts)) + embedding(values, self.piece(texts)))

        # How each option relates to each piece: as the encoder sees it, to the letter, and as learned.
        read = embedding(values, vectors).mT
        cosines = embedding(keys, vectors) @ read, normalize(_summed(clauses, vectors), dim=-1) @ read
        same = keys[:, :, None] == values[:, None]
        queries, matches = self.query(option).unflatten(2, (MATCHES, -1)), self.match(piece).unflatten(2, (MATCHES, -1))
        learned = torch.einsum("bomw,bpmw->bopm", queries, matches) * (MATCHES / WIDTH) ** 0.5
        pair = self.pair(torch.cat([torch.stack([*cosines, same], dim=-1) * SIMILARITY, learned], dim=-1))
        scale, shift = embedding(fields, self.gate(texts))[:, None].chunk(2, dim=-1)
        real = (values != PAD)[:, None, :, None]
        pair = (pair * (1 + scale) + shift).relu() * real

        count = real.sum(2)
        context = self.context((piece[:, None] * real).sum(2) / count)
        seen = torch.cat([option, option * context, pair.amax(2), pair.sum(2) / count], dim=-1)
        similarity = ((cosines[0] + cosines[1])[..., None] * real).sum(2) / (2 * count)
        read_as_yes = odds[:, None] * (torch.arange(keys.shape[1], device=keys.device) == YES)
        first = torch.where(odds.isnan()[:, None], self.similarity * SIMILARITY * similarity[..., 0], read_as_yes)
        logits: Tensor = first + self.score(gelu(self.mix(seen)))[..., 0]
        return logits.masked_fill(keys == PAD, NEVER)


def _summed(numbers: Tensor, table: Tensor) -> Tensor:
    """Scaled so that many clauses weigh about as much as a few."""
    sums: Tensor = embedding_bag(numbers.flatten(0, 1), table, mode="sum", padding_idx=PAD).unflatten(
        0, numbers.shape[:2]
    )
    return sums.div((numbers != PAD).sum(2, keepdim=True).clamp(min=1).sqrt())


def probabilities(logits: Tensor, type: str, temperatures: dict[str, float]) -> list[float]:
    return (logits.double() / temperatures.get(type, 1)).softmax(0).tolist()
