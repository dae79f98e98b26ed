"""Which runtime a network runs on."""

import shutil
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Protocol

from ..hub import Weights, require_extra
from . import decoders, encoders
from .sessions import OnnxDecoder, OnnxEncoder
from .tables import Array


class Decoder(Protocol):
    def logits(self, ids: Sequence[int], labels: Sequence[int]) -> Array:
        """For each of `labels`, the logit that it comes after the tokens `ids`."""

    def states(self, ids: Sequence[int], first: int) -> Array:
        """By layer and token, the hidden states of the tokens from `first` on."""


class Encoder(Protocol):
    batch_tokens: int

    def __call__(self, ids: Array, types: Array, real: Array) -> Array:
        """A classifier's logits for each text, or else each token's vector. `real` is false for padding."""


def load_encoder(weights: Weights, *, classifier: bool) -> Encoder:
    if _on_onnx(weights, encoders.supports(weights.config())):
        return OnnxEncoder(weights, classifier=classifier)
    from .pytorch import TorchEncoder

    return TorchEncoder(weights, classifier=classifier)


def load_decoder(weights: Weights, states_after: Sequence[int] = ()) -> Decoder:
    """One that gives the states after so many layers has no later ones, and gives no logits."""
    if _on_onnx(weights, decoders.supports(weights.config())):
        return OnnxDecoder(weights, states_after)
    from .pytorch import TorchDecoder

    return TorchDecoder(weights, states_after)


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
