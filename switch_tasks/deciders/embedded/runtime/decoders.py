"""Instruction models of Llama's kind, as a graph that reads tokens and gives logits or hidden states."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..hub import LONGEST_PROMPT
from .graph import Graph


def supports(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") in ("llama", "granite", "smollm3", "qwen2")
        and config.get("hidden_act") == "silu"
        and _rope(config).get("rope_type", _rope(config).get("type", "default")) == "default"
        and not any(map(config.get, ("attention_bias", "mlp_bias", "use_sliding_window", "quantization_config")))
    )


def build(graph: Graph, states_after: Sequence[int] = ()) -> None:
    """It ends in the logits of a few `labels`, or else in each token's state after so many layers.

    `past_N` and `present_N` are each layer's keys, then its values, so that a prompt's start is read only once.
    """
    config, checkpoint = graph.config, graph.checkpoint
    heads = config["num_attention_heads"]
    shared_heads = config.get("num_key_value_heads") or heads
    width = config.get("head_dim") or config["hidden_size"] // heads
    residual = float(config.get("residual_multiplier", 1))
    positions = graph.input("positions", np.int64, [1, "new"])
    mask = graph.input("mask", np.float32, ["new", "all"])
    angles = np.outer(np.arange(LONGEST_PROMPT), _rope(config)["rope_theta"] ** -(np.arange(0, width, 2) / width))
    cos, sin = (graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin))
    ones = graph.constant(np.ones(config["hidden_size"], np.float32))

    def normed(x: str) -> str:
        return graph("RMSNormalization", x, ones, epsilon=config["rms_norm_eps"])

    x = graph("Mul", graph.rows("words", "embed_tokens", [1, "new"]), float(config.get("embedding_multiplier", 1)))
    states = []
    for number in range(max(states_after, default=config["num_hidden_layers"])):
        layer = f"layers.{number}"
        gain = checkpoint[f"{layer}.input_layernorm.weight"]
        query, key, value = graph.linear(normed(x), *(f"{layer}.self_attn.{n}_proj" for n in "qkv"), gain=gain)
        if not config.get("no_rope_layers") or config["no_rope_layers"][number]:
            query = graph("RotaryEmbedding", query, cos, sin, positions, num_heads=heads)
            key = graph("RotaryEmbedding", key, cos, sin, positions, num_heads=shared_heads)
        slots = (2 * number, 2 * number + 1)
        past = [graph.input(f"past_{slot}", np.float32, [1, shared_heads, "past", width]) for slot in slots]
        scale = float(config.get("attention_multiplier", width**-0.5))
        attended, *present = graph.several(
            3, "Attention", query, key, value, mask, *past, q_num_heads=heads, kv_num_heads=shared_heads, scale=scale
        )
        for slot, tensor in zip(slots, present, strict=True):
            graph.output(f"present_{slot}", tensor)
        x = graph("Add", x, *graph.linear(attended, f"{layer}.self_attn.o_proj", gain=residual))
        gain = checkpoint[f"{layer}.post_attention_layernorm.weight"]
        gate, up = graph.linear(normed(x), f"{layer}.mlp.gate_proj", f"{layer}.mlp.up_proj", gain=gain)
        widened = graph("Mul", graph("Mul", gate, graph("Sigmoid", gate)), up)
        x = graph("Add", x, *graph.linear(widened, f"{layer}.mlp.down_proj", gain=residual))
        states.append(x)

    if states_after:
        graph.output("states", graph("Concat", *(states[count - 1] for count in states_after), axis=0))
        return
    gain = checkpoint["norm.weight"] / np.float32(config.get("logits_scaling", 1))
    last = graph("Mul", normed(graph("Gather", x, -1, axis=1)), gain)
    head = graph.rows("labels", "lm_head" if "lm_head.weight" in checkpoint else "embed_tokens", ["labels"])
    graph.output("logits", graph("Gemm", last, head, transB=1))


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    stated = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta", 10_000.0), **stated}
