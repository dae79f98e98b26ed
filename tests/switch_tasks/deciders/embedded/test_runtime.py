"""Our graphs for ONNX Runtime, beside what `transformers` makes of the same files."""

import numpy as np
import pytest

from switch_tasks import InputError
from switch_tasks.deciders.embedded.hub import EMBEDDER, RERANKER, SCREENER, Weights
from switch_tasks.deciders.embedded.runtime import encoders, sessions
from switch_tasks.deciders.embedded.runtime.networks import Embedder, PairScorer
from switch_tasks.deciders.embedded.runtime.pytorch import TorchDecoder

REVIEW = "The kettle arrived broken and the shop never answered. I am furious."
PAIRS = [
    (REVIEW, "The kettle works."),
    (REVIEW, "The shop was slow to answer."),
    ("It rained.", "The weather was wet."),
    (REVIEW * 18, "Someone is angry."),
]


@pytest.fixture(autouse=True)
def exact_reference(monkeypatch):
    monkeypatch.setenv("SWITCH_TASKS_FLOAT32", "1")


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """Makes a small model of any architecture, with random weights."""
    import torch
    import transformers

    monkeypatch.setattr(sessions, "cached_assets_path", lambda *names: tmp_path)

    def make(kind, **settings):
        sizes = {"hidden_size": 64, "intermediate_size": 96, "num_attention_heads": 4, "num_key_value_heads": 2}
        tokens = {"vocab_size": 50, "pad_token_id": 0, "bos_token_id": 0, "eos_token_id": 0}
        config = transformers.AutoConfig.for_model(kind, num_hidden_layers=4, **sizes, **tokens, **settings)
        torch.manual_seed(0)
        model = transformers.AutoModelForCausalLM.from_config(config)
        for name, weight in model.named_parameters():
            torch.nn.init.normal_(weight, 1 if "norm" in name else 0, 0.1)
        model.to(torch.bfloat16).save_pretrained(tmp_path / kind)
        (tmp_path / kind / "tokenizer.json").write_text("{}")
        return Weights(str(tmp_path / kind))

    return make


@pytest.mark.parametrize("weights", [RERANKER, SCREENER], ids=["bert", "deberta"])
def test_a_classifier_scores_as_transformers_does(weights, monkeypatch):
    ours = PairScorer(weights)(PAIRS)
    monkeypatch.setattr(encoders, "supports", lambda config: False)
    assert ours == pytest.approx(PairScorer(weights)(PAIRS), abs=0.5)


def test_an_embedding_points_where_that_of_transformers_does(monkeypatch):
    texts = [REVIEW, REVIEW + " Really.", "", REVIEW * 60]
    ours = Embedder(EMBEDDER)(texts)
    monkeypatch.setattr(encoders, "supports", lambda config: False)
    assert min(a @ b for a, b in zip(ours, Embedder(EMBEDDER)(texts), strict=True)) > 0.995


def test_a_score_does_not_depend_on_the_rest_of_its_batch():
    score = PairScorer(SCREENER)
    assert score(PAIRS[:3]) == pytest.approx([score([pair])[0] for pair in PAIRS[:3]], abs=0.05)


GRANITE = {"embedding_multiplier": 12.0, "residual_multiplier": 0.2, "attention_multiplier": 0.1, "logits_scaling": 2.0}


@pytest.mark.parametrize(("kind", "settings"), [("llama", {}), ("qwen2", {}), ("smollm3", {}), ("granite", GRANITE)])
def test_a_decoder_scores_as_transformers_does_whatever_it_read_before(tiny, kind, settings):
    weights = tiny(kind, **settings)
    ours, theirs = sessions.OnnxDecoder(weights), TorchDecoder(weights)
    long, labels = np.random.default_rng(0).integers(50, size=300).tolist(), list(range(50))
    for prompt in long, long, [*long[:280], 1, 2, 3], long[:9], long[:40], [7]:
        wanted = theirs.logits(prompt, labels)
        assert np.abs(ours.logits(prompt, labels) - wanted).mean() < 0.1 * wanted.std()


def test_hidden_states_are_those_of_transformers_whatever_was_read_before(tiny):
    weights = tiny("smollm3")
    ours, theirs = sessions.OnnxDecoder(weights, (1, 3)), TorchDecoder(weights, (1, 3))
    long = np.random.default_rng(0).integers(50, size=300).tolist()
    for prompt, first in (long, 250), (long, 290), (long, 0), ([*long[:280], 1, 2, 3], 282), ([7], 0):
        got, wanted = ours.states(prompt, first), theirs.states(prompt, first)
        assert got.shape == wanted.shape == (2, len(prompt) - first, 64)
        assert np.abs(got - wanted).mean() < 0.1 * wanted.std()


def test_a_file_that_was_cut_short_is_named(tiny):
    weights = tiny("llama")
    (weights.folder() / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(InputError, match="llama is damaged"):
        sessions.OnnxDecoder(weights)
