"""Networks on PyTorch, for a GPU and for architectures that we do not convert."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from safetensors.torch import load_file

from ....errors import InputError
from ..hub import Weights
from .tables import Array

transformers.logging.disable_progress_bar()
transformers.logging.set_verbosity_error()


def device_and_type() -> tuple[str, torch.dtype]:
    """bfloat16 only where the hardware has it, since elsewhere it is slower than float32."""
    if torch.cuda.is_available():
        device, fast = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    elif torch.backends.mps.is_available():
        device, fast = "mps", False
    else:
        device, fast = "cpu", bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return device, torch.bfloat16 if fast and not os.environ.get("SWITCH_TASKS_FLOAT32") else torch.float32


class TorchEncoder:
    def __init__(self, weights: Weights, *, classifier: bool) -> None:
        kind = transformers.AutoModelForSequenceClassification if classifier else transformers.AutoModel
        self._model, self._classifier = _load(weights, kind), classifier
        self.batch_tokens = 1024 if self._model.device.type == "cpu" else 16384

    @torch.inference_mode()
    def __call__(self, ids: Array, types: Array, real: Array) -> Array:
        model = self._model
        inputs = {"input_ids": np.where(real, ids, model.config.pad_token_id or 0), "attention_mask": real.astype(int)}
        if getattr(model.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = types
        output = model(**{name: torch.from_numpy(array).to(model.device) for name, array in inputs.items()})
        return np.asarray((output.logits if self._classifier else output.last_hidden_state).float().cpu())


class TorchDecoder:
    def __init__(self, weights: Weights, states_after: Sequence[int] = ()) -> None:
        self._states_after = states_after
        whole = transformers.AutoModelForCausalLM
        self._model = _first_layers(weights, max(states_after)) if states_after else _load(weights, whole)

    @torch.inference_mode()
    def logits(self, ids: Sequence[int], labels: Sequence[int]) -> Array:
        return np.asarray(self._run(ids, logits_to_keep=1).logits[0, -1, list(labels)].float().cpu())

    @torch.inference_mode()
    def states(self, ids: Sequence[int], first: int) -> Array:
        states = self._run(ids, output_hidden_states=True).hidden_states
        return np.asarray(torch.cat([states[count][:, first:] for count in self._states_after]).float().cpu())

    def _run(self, ids: Sequence[int], **options: Any) -> Any:
        return self._model(torch.tensor([ids], device=self._model.device), use_cache=False, **options)


def _first_layers(weights: Weights, count: int) -> Any:
    """The files with the later layers may not have been downloaded."""
    device, dtype = device_and_type()
    config = transformers.AutoConfig.from_pretrained(weights.folder())
    config.num_hidden_layers = count
    tensors = {name: each for path in weights.folder().glob(weights.tensors) for name, each in load_file(path).items()}
    kind: Any = transformers.MODEL_MAPPING[type(config)]
    model = kind.from_pretrained(None, config=config, state_dict=tensors, dtype=dtype)
    model.norm = torch.nn.Identity()
    return model.to(device).eval()


def _load(weights: Weights, kind: Any) -> Any:
    device, dtype = device_and_type()
    try:
        model, loaded = kind.from_pretrained(weights.folder(), dtype=dtype, output_loading_info=True)
    except ValueError as error:
        raise InputError(f"{weights.name} could not be loaded. {str(error).splitlines()[0]}") from None
    if loaded["missing_keys"]:
        raise InputError(f"{weights.name} lacks the weights {min(loaded['missing_keys'])}. Name a trained model.")
    return model.to(device).eval()
