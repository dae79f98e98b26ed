"""BERT and DeBERTa-v3 encoders, run on a CPU without padding.

The weights and the results are those of `transformers`. The work is less: a batch's texts lie end
to end, products go through oneDNN with weights laid out once, and DeBERTa's position tables are
projected at load, not for every batch.
"""

from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Encoding
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention


def can_pack(model: Any) -> bool:
    """Whether `Packed` computes what this model's own forward pass does."""
    config = model.config
    if model.device.type != "cpu" or not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return False
    if config.model_type == "deberta-v2":
        return config.hidden_act == "gelu" and (
            getattr(config, "share_att_key", False)
            and sorted(config.pos_att_type) == ["c2p", "p2c"]
            and not getattr(config, "conv_kernel_size", 0)
        )
    return bool(config.model_type == "bert" and config.hidden_act == "gelu")


class Packed:
    """Gives the last hidden states of each text."""

    def __init__(self, encoder: Any) -> None:
        self._embeddings = encoder.embeddings
        positions = _positions(encoder) if encoder.config.model_type == "deberta-v2" else None
        self._layers = [_Layer(layer, positions) for layer in encoder.encoder.layer]
        del encoder.encoder.layer  # Its weights now live in our layers.

    def __call__(self, texts: Sequence[Encoding], *, first_only: bool) -> Sequence[Tensor]:
        """With `first_only`, only each text's first token is computed to the end."""
        lengths = [len(text) for text in texts]
        hidden = torch.cat([self._embed(text) for text in texts])
        for layer in self._layers:
            hidden = layer(hidden, lengths, first_only and layer is self._layers[-1])
        return list(hidden.split_with_sizes([1] * len(texts) if first_only else lengths))

    def _embed(self, text: Encoding) -> Tensor:
        ids, types = torch.tensor([text.ids]), torch.tensor([text.type_ids])
        embedded: Tensor = self._embeddings(input_ids=ids, token_type_ids=types)
        return embedded[0]


def _positions(encoder: Any) -> Tensor:
    """DeBERTa's embedding of each distance between two tokens, from the most negative up."""
    table: Tensor = encoder.encoder.get_rel_embedding()
    buckets = encoder.encoder.get_rel_pos(torch.empty(1, encoder.config.max_position_embeddings, 1))
    by_distance = torch.cat([buckets[0, 0, 1:].flip(0), buckets[0, :, 0]])
    return table[(by_distance + len(table) // 2).clamp(0, len(table) - 1)]


class _Linear:
    def __init__(self, *parts: Any, then: str = "none") -> None:
        weight = torch.cat([part.weight for part in parts])
        self._weight = torch.ops.mkldnn._reorder_linear_weight(weight, 1024)
        self._bias = torch.cat([part.bias for part in parts])
        self._then: tuple[str, list[float], str] = (then, [], "none" if then == "gelu" else "")

    def __call__(self, rows: Tensor) -> Tensor:
        out: Tensor = torch.ops.mkldnn._linear_pointwise(rows, self._weight, self._bias, *self._then)
        return out


class _Layer:
    def __init__(self, layer: Any, positions: Tensor | None) -> None:
        attention = layer.attention.self
        suffix = "" if positions is None else "_proj"
        self._heads: int = attention.num_attention_heads
        self._project = _Linear(*(getattr(attention, n + suffix) for n in ("query", "key", "value")))
        self._mix = _Linear(layer.attention.output.dense)
        self._widen = _Linear(layer.intermediate.dense, then="gelu")
        self._narrow = _Linear(layer.output.dense)
        self._norms = (layer.attention.output.LayerNorm, layer.output.LayerNorm)
        self._scale = float(attention.attention_head_size * (1 if positions is None else 3)) ** -0.5
        self._tables: tuple[Tensor, Tensor] | None = None
        if positions is not None:
            queries, keys, _ = self._by_head(self._project(positions)) * self._scale
            self._tables = (keys.flip(1).contiguous(), queries.contiguous())

    def __call__(self, hidden: Tensor, lengths: list[int], first_only: bool) -> Tensor:
        texts = self._project(hidden).split_with_sizes(lengths)
        context = torch.cat([self._attend(text) for text in texts])
        if first_only:
            starts = torch.tensor([0, *lengths[:-1]]).cumsum(0)
            hidden, context = hidden[starts], context[starts]
        hidden = self._norms[0](self._mix(context).add_(hidden))
        out: Tensor = self._norms[1](self._narrow(self._widen(hidden)).add_(hidden))
        return out

    def _by_head(self, projected: Tensor) -> Tensor:
        return projected.view(len(projected), 3, self._heads, -1).permute(1, 2, 0, 3)

    def _attend(self, projected: Tensor) -> Tensor:
        query, key, value = self._by_head(projected)
        bias = None
        if self._tables:
            bias = (_skewed(query, self._tables[0]) + _skewed(key, self._tables[1]).mT)[None]
        context = scaled_dot_product_attention(query[None], key[None], value[None], bias, scale=self._scale)
        return context[0].transpose(0, 1).flatten(1)


def _skewed(tokens: Tensor, table: Tensor) -> Tensor:
    """Entry [head, i, j] is token i times the table's row j - i from its middle."""
    heads, count, _ = tokens.shape
    middle, width = table.shape[1] // 2, 2 * count - 1
    products = torch.bmm(tokens, table[:, middle - count + 1 : middle + count].mT)
    return products.as_strided((heads, count, count), (count * width, width - 1, 1), count - 1)
