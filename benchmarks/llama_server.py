"""Serves a chat model of the hub with llama.cpp, on one thread, until it is killed.

python -m benchmarks.llama_server [--model NAME] [--bits 4|8] [--port 8080] [--window 8192]

The models are published as safetensors, so the first start converts one. Only Llama's and Granite's designs are known.
"""

import json
import threading
from pathlib import Path

import click
import gguf

from switch_tasks.toolkit.files import cache_folder

GRANITE = "ibm-granite/granite-3.3-2b-instruct"
QUANTIZED = {4: gguf.GGMLQuantizationType.Q4_0, 8: gguf.GGMLQuantizationType.Q8_0}
TOKENIZERS = {"llama": "smollm", "granite": "refact"}
"""llama.cpp's names for how each one splits a text."""


def converted(model: str, bits: int) -> Path:
    from huggingface_hub import snapshot_download

    path = cache_folder("gguf") / f"{model.replace('/', '--')}-{bits}.gguf"
    if not path.exists():
        folder = Path(snapshot_download(model, allow_patterns=["*.json", "model*.safetensors"], ignore_patterns="*/*"))
        config = json.loads((folder / "config.json").read_text())
        writer = gguf.GGUFWriter(unfinished := path.with_suffix(".part"), config["model_type"])
        _add_settings(writer, config)
        _add_tokenizer(writer, folder, config)
        _add_weights(writer, folder, config, bits)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        unfinished.rename(path)
    return path


def _add_settings(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    controls = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | controls
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(TOKENIZERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in controls else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _add_weights(writer: gguf.GGUFWriter, folder: Path, config: dict, bits: int) -> None:
    from safetensors.torch import load_file

    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for shard in sorted(folder.glob("model*.safetensors")):
        for name, tensor in load_file(shard).items():
            layer = name.split(".")[-2]
            if count := heads.get(layer):
                # llama.cpp rotates neighbouring rows of a head, where transformers rotates its two halves.
                tensor = tensor.unflatten(0, (count, 2, -1)).transpose(1, 2).flatten(0, 2)
            # The embeddings also give the reply's probabilities, so they keep 8 bits.
            kind = QUANTIZED[8 if layer == "embed_tokens" else bits]
            kind = kind if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
            weights = gguf.quantize(tensor.float().numpy(), kind)
            writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights, raw_dtype=kind)


@click.command(help=__doc__)
@click.option("--model", default=GRANITE)
@click.option("--bits", type=click.Choice(list(QUANTIZED)), default=4)
@click.option("--port", default=8080)
@click.option("--window", default=8192)
def main(model: str, bits: int, port: int, window: int) -> None:
    import xllamacpp

    settings = xllamacpp.CommonParams()
    settings.model.path, settings.port, settings.n_ctx = str(converted(model, bits)), port, window
    settings.hostnames, settings.n_parallel = ["127.0.0.1"], 1
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = 1
    _server = xllamacpp.Server(settings)  # It serves for as long as it is held.
    print("ready", flush=True)
    threading.Event().wait()


if __name__ == "__main__":
    main()
