"""Which runtime a network runs on."""

import shutil
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Protocol

from ..hub import Weights, require_extra
from . import decoders, encoders
from .sessions import OnnxDecoder, OnnxEncoder
from .tables import Array

Decoder = Callable[[Sequence[int], Sequence[int]], Array]
"""From a prompt's tokens and some others, to the logit that each of those comes next."""


class Encoder(Protocol):
    batch_tokens: int

    def __call__(self, ids: Array, types: Array, real: Array) -> Array:
        """A classifier's logits for each text, or else each token's vector. `real` is false for padding."""


def load_encoder(weights: Weights, *, classifier: bool) -> Encoder:
    if _on_onnx(weights, encoders.supports(weights.config())):
        return OnnxEncoder(weights, classifier=classifier)
    from .pytorch import TorchEncoder

    return TorchEncoder(weights, classifier=classifier)


def load_decoder(weights: Weights) -> Decoder:
    if _on_onnx(weights, decoders.supports(weights.config())):
        return OnnxDecoder(weights)
    from .pytorch import TorchDecoder

    return TorchDecoder(weights)


def _on_onnx(weights: Weights, supported: bool) -> bool:
    if not supported:
        require_extra("train", f"{weights.name} runs only on PyTorch, so it")
    return supported and not _has_gpu()


def _has_gpu() -> bool:
    """PyTorch takes seconds to import, so it is asked only where NVIDIA's driver is installed."""
    if not (shutil.which("nvidia-smi") and find_spec("torch") and find_spec("transformers")):
        return False
    import torch

    return torch.cuda.is_available()
