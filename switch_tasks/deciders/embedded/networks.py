"""The neural networks, loaded through `transformers`. Every call here blocks."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from ...errors import InputError
from .hub import Weights
from .packed import Packed, can_pack

WINDOW = 512
Vector = NDArray[np.float32]


def device_and_type() -> tuple[str, torch.dtype]:
    """bfloat16 only where the hardware has it, since elsewhere it is slower than float32."""
    if torch.cuda.is_available():
        device, fast = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    elif torch.backends.mps.is_available():
        device, fast = "mps", False
    else:
        device, fast = "cpu", torch.cpu._is_avx512_bf16_supported()
    return device, torch.bfloat16 if fast and not os.environ.get("SWITCH_TASKS_FLOAT32") else torch.float32


def tokenizer_of(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class _Network:
    def __init__(self, weights: Weights, auto_class: Any) -> None:
        folder, (device, dtype) = weights.folder(), device_and_type()
        transformers.logging.disable_progress_bar()
        transformers.logging.set_verbosity_error()
        model, loaded = auto_class.from_pretrained(folder, dtype=dtype, output_loading_info=True)
        if loaded["missing_keys"]:
            raise InputError(f"{weights.name} lacks the weights {min(loaded['missing_keys'])}. Name a trained model.")
        self._model = model.to(device).eval().requires_grad_(False)
        self._packed = Packed(model.base_model) if can_pack(model) else None
        self._tokenizer = tokenizer_of(folder)
        # The rest of a text that is too long comes back as further windows, so none of it goes unseen.
        self._tokenizer.enable_truncation(WINDOW, stride=32)

    def _run(self, inputs: Sequence[str] | Sequence[tuple[str, str]]) -> list[Vector]:
        """For each input, a row for each of its windows."""
        windows = [[first, *first.overflowing] for first in self._tokenizer.encode_batch(inputs)]
        rows: dict[Encoding, Vector] = {}
        with torch.inference_mode():
            for batch in self._batches([window for each in windows for window in each]):
                rows.update(zip(batch, self._forward(batch).float().cpu().numpy(), strict=True))
        return [np.stack([rows[window] for window in each]) for each in windows]

    def _batches(self, windows: list[Encoding]) -> Iterator[list[Encoding]]:
        """Of like lengths. A CPU is fastest with what fits its caches."""
        tokens = 1024 if self._model.device.type == "cpu" else 16384
        windows = sorted(windows, key=len)
        while windows:
            size = tokens // max(16, len(windows[-1]))
            yield windows[-size:]
            del windows[-size:]

    def _padded(self, batch: list[Encoding]) -> dict[str, torch.Tensor]:
        def padded(rows: list[list[int]], value: int = 0) -> torch.Tensor:
            width = max(map(len, rows))
            return torch.tensor([row + [value] * (width - len(row)) for row in rows], device=self._model.device)

        inputs = {
            "input_ids": padded([each.ids for each in batch], self._model.config.pad_token_id or 0),
            "attention_mask": padded([each.attention_mask for each in batch]),
        }
        if getattr(self._model.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = padded([each.type_ids for each in batch])
        return inputs

    def _forward(self, batch: list[Encoding]) -> torch.Tensor:
        raise NotImplementedError


class PairScorer(_Network):
    """The log-odds that the first text entails the second or, for a model with one label, that they match."""

    def __init__(self, weights: Weights) -> None:
        super().__init__(weights, transformers.AutoModelForSequenceClassification)
        labels = self._model.config.id2label
        entailment = [index for index, label in labels.items() if label.lower().startswith("entail")]
        if len(labels) > 1 and not entailment:
            raise InputError(f"{weights.name} has no label called entailment. Name an entailment (NLI) model.")
        self._yes = entailment[0] if entailment else 0

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [float(rows.max()) for rows in self._run(pairs)]

    def _forward(self, batch: list[Encoding]) -> torch.Tensor:
        model = self._model
        if self._packed:
            pooler = getattr(model, "pooler", None) or model.base_model.pooler
            logits = model.classifier(pooler(torch.stack(list(self._packed(batch, first_only=True))))).float()
        else:
            logits = model(**self._padded(batch)).logits.float()
        others = [label for label in range(logits.shape[1]) if label != self._yes]
        odds: torch.Tensor = logits[:, self._yes] - (logits[:, others].logsumexp(1) if others else 0)
        return odds


class Embedder(_Network):
    """A unit vector for each text."""

    def __init__(self, weights: Weights) -> None:
        super().__init__(weights, transformers.AutoModel)

    def __call__(self, texts: Sequence[str]) -> list[Vector]:
        vectors = (rows.mean(axis=0) for rows in self._run(texts))
        return [vector / np.linalg.norm(vector) for vector in vectors]

    def _forward(self, batch: list[Encoding]) -> torch.Tensor:
        if self._packed:
            texts = self._packed(batch, first_only=False)
        else:
            hidden = self._model(**self._padded(batch)).last_hidden_state
            texts = [row[: len(text)] for row, text in zip(hidden, batch, strict=True)]
        return torch.stack([text.float().mean(0) for text in texts])
