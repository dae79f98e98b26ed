"""BERT and DeBERTa-v3, as a graph that gives a classifier's logits or else each token's vector."""

from typing import Any

import numpy as np

from .graph import Graph
from .tables import Array

WINDOW = 512


def supports(config: dict[str, Any]) -> bool:
    if config.get("hidden_act") != "gelu" or config.get("max_position_embeddings", 0) < WINDOW:
        return False
    if config.get("model_type") == "bert":
        return bool(config.get("position_embedding_type", "absolute") == "absolute")
    version_3 = {"model_type": "deberta-v2", "share_att_key": True, "position_biased_input": False}
    same = version_3 | {"norm_rel_ebd": "layer_norm", "type_vocab_size": 0, "position_buckets": 256}
    return same.items() <= config.items() and not config.get("conv_kernel_size")


def build(graph: Graph, *, classifier: bool) -> None:
    deberta = graph.config["model_type"] != "bert"
    x = graph.rows("words", "embeddings.word_embeddings", ["texts", "tokens"])
    padding = graph.input("padding", np.float32, ["texts", 1, 1, "tokens"])
    tokens = graph("Shape", x, start=1, end=2)
    if not deberta:
        x = graph("Add", x, graph.rows("types", "embeddings.token_type_embeddings", ["texts", "tokens"]))
        x = graph("Add", x, graph("Slice", graph.checkpoint["embeddings.position_embeddings.weight"], [0], tokens))
    x = _normed(graph, x, "embeddings.LayerNorm")
    distances = _Distances(graph, tokens) if deberta else None
    layers = graph.config["num_hidden_layers"]
    for number in range(layers):
        layer = f"encoder.layer.{number}"
        attended = _attention(graph, x, f"{layer}.attention.self", padding, distances)
        if classifier and number == layers - 1:  # Only the first token is read from here on.
            x, attended = (graph("Gather", each, 0, axis=1) for each in (x, attended))
        x = _added(graph, x, attended, f"{layer}.attention.output")
        x = _added(graph, x, graph("Gelu", *graph.linear(x, f"{layer}.intermediate.dense")), f"{layer}.output")
    if classifier:
        pooled = graph("Gelu" if deberta else "Tanh", _exact(graph, x, "pooler.dense"))
        x = _exact(graph, pooled, "classifier")
    graph.output("result", x)


def _attention(graph: Graph, x: str, name: str, padding: str, distances: _Distances | None) -> str:
    heads = graph.config["num_attention_heads"]
    parts = [f"{name}.{part}{'_proj' if distances else ''}" for part in ("query", "key", "value")]
    query, key, value = (
        graph("Transpose", graph("Reshape", each, [0, 0, heads, -1]), perm=[0, 2, 1, 3])
        for each in graph.linear(x, *parts)
    )
    scores = graph("MatMul", query, graph("Transpose", key, perm=[0, 1, 3, 2]))
    if distances:
        scores = graph("Add", scores, distances.scores(query, parts[1], backward=True))
        scores = graph("Add", scores, graph("Transpose", distances.scores(key, parts[0]), perm=[0, 1, 3, 2]))
    scale = (graph.config["hidden_size"] / heads * (3 if distances else 1)) ** -0.5
    shares = graph("Softmax", graph("Add", graph("Mul", scores, scale), padding))
    return graph("Reshape", graph("Transpose", graph("MatMul", shares, value), perm=[0, 2, 1, 3]), [0, 0, -1])


class _Distances:
    """DeBERTa adds to each attention score what the two tokens make of the distance between them."""

    def __init__(self, graph: Graph, tokens: str) -> None:
        self._graph, self._tokens = graph, tokens
        checkpoint = graph.checkpoint
        table = checkpoint["encoder.rel_embeddings.weight"]
        spread = np.sqrt(table.var(1, keepdims=True) + graph.config["layer_norm_eps"])
        table = (table - table.mean(1, keepdims=True)) / spread
        self._table = table * checkpoint["encoder.LayerNorm.weight"] + checkpoint["encoder.LayerNorm.bias"]
        buckets = _buckets(np.arange(-WINDOW, WINDOW), len(table) // 2)
        around = graph("Sub", [WINDOW], tokens), graph("Add", [WINDOW], tokens)
        middle = len(table) // 2
        self._rows = [graph("Slice", (middle + sign * buckets).clip(0, len(table) - 1), *around) for sign in (1, -1)]

    def scores(self, vectors: str, projection: str, *, backward: bool = False) -> str:
        """Entry [i, j] is vector i times the projected distance j - i, or i - j."""
        graph, tokens = self._graph, self._tokens
        table = self._table @ graph.checkpoint[f"{projection}.weight"].T + graph.checkpoint[f"{projection}.bias"]
        by_head = table.reshape(len(table), graph.config["num_attention_heads"], -1).transpose(1, 0, 2)
        near = graph("Gather", by_head, self._rows[backward], axis=1)
        products = graph("MatMul", vectors, graph("Transpose", near, perm=[0, 2, 1]))
        # Row i must be shifted left by i, which reading it with rows that are one shorter does.
        flat = graph("Slice", graph("Reshape", products, [0, 0, -1]), tokens, [2**31], [2])
        shifted = graph("Reshape", flat, graph("Concat", [0, 0], tokens, [-1], axis=0))
        return graph("Slice", shifted, [0], tokens, [3])


def _buckets(distances: Array, count: int) -> Array:
    """Near distances have a bucket each, and far ones share theirs."""
    near, size = count // 2, np.abs(distances)
    far = np.ceil(np.log(size.clip(near) / near) / np.log((WINDOW - 1) / near) * (near - 1)) + near
    return np.where(size <= near, distances, far * np.sign(distances)).astype(np.int64)


def _added(graph: Graph, x: str, update: str, name: str) -> str:
    return _normed(graph, graph("Add", x, *graph.linear(update, f"{name}.dense")), f"{name}.LayerNorm")


def _normed(graph: Graph, x: str, name: str) -> str:
    return graph("LayerNormalization", x, *_weight_and_bias(graph, name), epsilon=graph.config["layer_norm_eps"])


def _exact(graph: Graph, x: str, name: str) -> str:
    return graph("Gemm", x, *_weight_and_bias(graph, name), transB=1)


def _weight_and_bias(graph: Graph, name: str) -> list[Array]:
    return [graph.checkpoint[f"{name}.{part}"] for part in ("weight", "bias")]
