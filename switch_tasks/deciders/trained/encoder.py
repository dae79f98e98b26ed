"""The pretrained part of a student, in the form that can be tuned and saved. `Embedder` runs it when it is frozen."""

from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from torch import Tensor, nn
from torch.nn.functional import normalize

from ...errors import InputError
from ..embedded.runtime.encoders import WINDOW
from ..embedded.runtime.pytorch import device_and_type

GROUP = 16
"""Windows of like length that are padded and run together."""


class Encoder(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        transformers.logging.disable_progress_bar()
        transformers.logging.set_verbosity_error()
        try:
            self.model = transformers.AutoModel.from_pretrained(name, use_safetensors=True, dtype=torch.float32)
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"--base {name} could not be loaded. {cause}") from None
        config = self.model.config
        if config.is_encoder_decoder or self.tokenizer.pad_token is None or config.max_position_embeddings < WINDOW:
            raise InputError(f"--base {name} is not a text encoder for {WINDOW} tokens. Name one of BERT's kind.")

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def forward(self, texts: Sequence[str]) -> Tensor:
        """The mean of each text's tokens, over as many windows as it takes, scaled to length 1."""
        cut = self.tokenizer(list(texts), truncation=True, max_length=WINDOW, return_overflowing_tokens=True)
        windows = sorted(zip(cut["input_ids"], cut["overflow_to_sample_mapping"], strict=True), key=lambda w: len(w[0]))
        device, dtype = self.model.device, device_and_type()[1]
        sums = torch.zeros(len(texts), self.model.config.hidden_size, device=device)
        for start in range(0, len(windows), GROUP):
            ids, owners = zip(*windows[start : start + GROUP], strict=True)
            batch = self.tokenizer.pad({"input_ids": list(ids)}, return_tensors="pt").to(device)
            with torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
                hidden = self.model(**batch).last_hidden_state.float() * batch["attention_mask"][..., None]
            sums = sums.index_add(0, torch.tensor(owners, device=device), hidden.sum(1))
        return normalize(sums)
