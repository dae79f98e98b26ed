"""The pretrained part of a student: from texts of any length to vectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

from ..errors import InputError

WINDOW = 256
BATCH_TOKENS = 2048

Windows = list[list[int]]
"""A text's tokens, in as many windows as it takes to hold them all."""


class Encoder(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name)
            self.model = AutoModel.from_pretrained(name, use_safetensors=True, dtype=torch.float32)
        except (OSError, ValueError) as error:
            raise InputError(f"The model {name} could not be loaded: {error}") from None
        self.size: int = self.model.config.hidden_size
        self.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def tokenize(self, texts: list[str]) -> list[Windows]:
        window = min(WINDOW, self.tokenizer.model_max_length)
        encoded = self.tokenizer(texts, truncation=True, max_length=window, return_overflowing_tokens=True)
        tokenized: list[Windows] = [[] for _ in texts]
        for owner, ids in zip(encoded["overflow_to_sample_mapping"], encoded["input_ids"], strict=True):
            tokenized[owner].append(ids)
        return tokenized

    def forward(self, texts: Sequence[Windows]) -> Tensor:
        """The mean over all of each text's tokens, scaled to length 1."""
        device = self.model.device
        sums = torch.zeros(len(texts), self.size, device=device)
        for batch in _batches([(owner, window) for owner, windows in enumerate(texts) for window in windows]):
            owners, windows = zip(*batch, strict=True)
            width, pad = len(windows[-1]), self.tokenizer.pad_token_id or 0
            ids = torch.tensor([window + [pad] * (width - len(window)) for window in windows], device=device)
            mask = torch.arange(width, device=device) < torch.tensor([[len(w)] for w in windows], device=device)
            with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
                hidden = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
            sums = sums.index_add(0, torch.tensor(owners, device=device), (hidden.float() * mask[..., None]).sum(1))
        return normalize(sums)


def _has_bfloat16(device: torch.device) -> bool:
    return torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()


def _batches(windows: list[tuple[int, list[int]]]) -> Iterator[list[tuple[int, list[int]]]]:
    """Shortest first, so that little is padded."""
    batch: list[tuple[int, list[int]]] = []
    for owner, window in sorted(windows, key=lambda pair: len(pair[1])):
        if batch and (len(window) * len(batch) > BATCH_TOKENS or len(window) > 2 * len(batch[0][1]) + 8):
            yield batch
            batch = []
        batch.append((owner, window))
    yield batch
