"""From a corpus to a student: encode each text once, teach the head, then perhaps tune the encoder too."""

import copy
from math import ceil
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from transformers import set_seed

from .batches import Texts
from .corpus import PARTS, Corpus
from .encoder import Encoder
from .examples import shares
from .folder import Scores
from .head import HEAD_FILE, Head
from .learning import HEAD_RATE, learn
from .measures import probabilities, scores, temperatures
from .network import Network
from .progress import Progress
from .settings import Settings

BATCH, OPTIONS, FEWEST_STEPS = 32, 48, 200
TUNING_BATCH, TUNING_OPTIONS, GPU_TUNING_STEPS = 8, 8, 1000
CHUNK = 2048


class Schooling:
    def __init__(self, corpus: Corpus, settings: Settings, work: Path, progress: Progress) -> None:
        self._settings, self._work, self._progress = settings, work, progress
        self._examples = {part: corpus.examples(part) for part in PARTS}
        texts = Texts()
        self._rows = {
            part: [texts.row(e.state, e.question, shares(e.answer)) for e in examples]
            for part, examples in self._examples.items()
        }
        set_seed(settings.seed)
        self._encoder = Encoder(settings.base)
        self._windows = self._encoder.tokenize(texts.all())
        self._network = self._frozen(Head(self._encoder.size), self._encoder, "Encoding")
        self.encoder_tuned = False

    def teach(self) -> None:
        steps = max(FEWEST_STEPS, ceil(self._settings.epochs * len(self._rows["training"]) / BATCH))
        self._learn("Training", self._network, steps, BATCH, OPTIONS, HEAD_RATE)

    def tune(self) -> None:
        """The tuned encoder is kept only if it does better on the validation cases."""
        steps = self._settings.tune_steps
        if not (steps := GPU_TUNING_STEPS * torch.cuda.is_available() if steps is None else steps):
            return
        head, encoder = copy.deepcopy(self._network.head), copy.deepcopy(self._encoder)
        self._learn(
            "Tuning", Network(head, self._windows, encoder), steps, TUNING_BATCH, TUNING_OPTIONS, HEAD_RATE / 10
        )
        tuned = self._frozen(head, encoder, "Encoding again")
        after, before = (self._scores("", network, "validation").log_loss or 0 for network in (tuned, self._network))
        if after < before:
            self._network, self._encoder, self.encoder_tuned = tuned, encoder, True

    def test(self, name: str) -> Scores:
        return self._scores(name, self._network, "test")

    def temperatures(self) -> dict[str, float]:
        return self._temperatures(self._network)

    def save(self, folder: Path) -> None:
        self._encoder.save(folder)
        save_file(self._network.head.state_dict(), folder / HEAD_FILE)

    def _learn(self, stage: str, network: Network, steps: int, batch: int, options: int, rate: float) -> None:
        learn(
            network,
            self._rows["training"],
            self._rows["validation"],
            self._work / stage.lower(),
            steps=steps,
            batch_size=batch,
            options=options,
            head_rate=rate,
            seed=self._settings.seed,
            on_step=lambda done: self._progress(stage, done, steps),
        )

    @torch.no_grad()
    def _frozen(self, head: Head, encoder: Encoder, stage: str) -> Network:
        chunks = list[Tensor]()
        for start in range(0, len(self._windows), CHUNK):
            chunks.append(encoder.eval()(self._windows[start : start + CHUNK]).cpu())
            self._progress(stage, start + len(chunks[-1]), len(self._windows))
        return Network(head.to(encoder.model.device), self._windows, torch.cat(chunks))

    def _temperatures(self, network: Network) -> dict[str, float]:
        return temperatures(self._examples["validation"], network.logits(self._rows["validation"]))

    def _scores(self, name: str, network: Network, part: str) -> Scores:
        fitted, examples = self._temperatures(network), self._examples[part]
        pairs = zip(examples, network.logits(self._rows[part]), strict=True)
        return scores(name, examples, [probabilities(logits, e.question.type, fitted) for e, logits in pairs])
