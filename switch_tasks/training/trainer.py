"""From a corpus to a student: encode each text once, teach the head, then perhaps tune the encoder too."""

import asyncio
import copy
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from math import ceil
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from transformers import set_seed

from ..authoring.examples import Example
from ..deciders.embedded.hub import Weights
from ..deciders.embedded.premises import State
from ..deciders.embedded.runtime.networks import Embedder, Vector, tokenizer_of
from ..deciders.trained.batches import Texts
from ..deciders.trained.encoder import Encoder
from ..deciders.trained.folder import Scores
from ..deciders.trained.head import HEAD_FILE, YES, Head, probabilities
from ..deciders.trained.network import Network
from ..deciders.trained.reading import Reading, Trust, first_odds, fitted_trust, reading
from ..deciders.trained.settings import Settings
from .corpus import PARTS, Corpus
from .examples import shares
from .learning import Stage
from .measures import scores, temperatures
from .progress import Progress

TRAINING = Stage("Training", steps=400, batch_size=32, options=256, head_rate=5e-4)
"""Its steps are the fewest that are taken, however few the examples."""
TUNING = Stage("Tuning", steps=1000, batch_size=8, options=8, head_rate=2e-4)
CHUNK, READ_AT_ONCE = 1024, 32


class Trainer:
    """Keeps the best encoder so far in `work/model`."""

    def __init__(self, corpus: Corpus, settings: Settings, work: Path, progress: Progress) -> None:
        self._settings, self._work, self._progress = settings, work, progress
        self._examples, texts = {part: corpus.examples(part) for part in PARTS}, Texts()
        self._rows = {
            part: [texts.row(e.state, e.question, shares(e.answer)) for e in examples]
            for part, examples in self._examples.items()
        }
        set_seed(settings.seed)
        self._encoder = Encoder(settings.base)
        self._encoder.save(work / "model")
        self._texts, self._tokenizer = texts.all(), tokenizer_of(work / "model")
        self._network = self._frozen(Head(self._encoder.model.config.hidden_size), work / "model", "Encoding")
        self._readings = self._read()
        self.encoder_tuned = False
        self._weigh({})

    def teach(self) -> None:
        pairs = zip(self._readings["training"], self._rows["training"], strict=True)
        self._weigh(fitted_trust((read, float(row.labels[YES])) for read, row in pairs if read))
        steps = ceil(self._settings.epochs * len(self._rows["training"]) / TRAINING.batch_size)
        self._learn(replace(TRAINING, steps=max(steps, TRAINING.steps)), self._network)

    def tune(self) -> None:
        """The tuned encoder is kept only if it does better on the validation cases."""
        if (steps := self._settings.tune_steps) is None:
            steps = TUNING.steps if torch.cuda.is_available() else 0
        if not steps:
            return
        head, folder = copy.deepcopy(self._network.head), self._work / "tuned"
        self._learn(replace(TUNING, steps=steps), Network(head, self._texts, self._tokenizer, self._encoder))
        self._encoder.save(folder)
        tuned = self._frozen(head, folder, "Encoding again")
        after, before = (self._scores("", network, "validation").log_loss or 0 for network in (tuned, self._network))
        if after < before:
            shutil.copytree(folder, self._work / "model", dirs_exist_ok=True)
            self._network, self.encoder_tuned = tuned, True

    def test(self, name: str) -> Scores:
        return self._scores(name, self._network, "test")

    def temperatures(self) -> dict[str, float]:
        return self._temperatures(self._network)

    def save_head(self) -> None:
        save_file(self._network.head.state_dict(), self._work / "model" / HEAD_FILE)

    def _read(self) -> dict[str, list[Reading | None]]:
        examples, found = [each for part in PARTS for each in self._examples[part]], list[Reading | None]()

        async def read(some: list[Example]) -> list[Reading | None]:
            reads = self._settings.reads
            return await asyncio.gather(*(reading(State(each.state), each.question, reads) for each in some))

        with ThreadPoolExecutor(1) as thread:  # A notebook's own thread already has an event loop.
            for start in range(0, len(examples), READ_AT_ONCE):
                found += (new := thread.submit(asyncio.run, read(examples[start : start + READ_AT_ONCE])).result())
                if any(new):
                    self._progress("Reading", len(found), len(examples))
        rest = iter(found)
        return {part: list(islice(rest, len(self._examples[part]))) for part in PARTS}

    def _weigh(self, trust: dict[str, Trust]) -> None:
        self.trust = trust
        for part in PARTS:
            pairs = zip(self._rows[part], self._readings[part], strict=True)
            self._rows[part] = [replace(row, odds=first_odds(read, trust)) for row, read in pairs]

    def _learn(self, stage: Stage, network: Network) -> None:
        rows, folder = self._rows, self._work / stage.name.lower()
        stage.run(network, rows["training"], rows["validation"], folder, self._settings.seed, self._progress)

    def _frozen(self, head: Head, encoder: Path, stage: str) -> Network:
        embed, vectors = Embedder(Weights(str(encoder))), list[Vector]()
        for start in range(0, len(self._texts), CHUNK):
            vectors += embed(self._texts[start : start + CHUNK])
            self._progress(stage, len(vectors), len(self._texts))
        return Network(head, self._texts, self._tokenizer, torch.from_numpy(np.stack(vectors)))

    def _temperatures(self, network: Network) -> dict[str, float]:
        return temperatures(self._examples["validation"], network.logits(self._rows["validation"]))

    def _scores(self, name: str, network: Network, part: str) -> Scores:
        fitted, examples = self._temperatures(network), self._examples[part]
        pairs = zip(examples, network.logits(self._rows[part]), strict=True)
        return scores(name, examples, [probabilities(logits, e.question.type, fitted) for e, logits in pairs])
