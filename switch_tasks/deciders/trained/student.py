"""A trained model, loaded and ready to answer."""

import asyncio
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from ...questions.answers import Answer, BoolAnswer, ChoiceAnswer, ScoreAnswer
from ...questions.kinds import BoolQuestion, ChoiceQuestion, Question
from ..base import Request
from ..embedded.batching import Batched, on_worker
from ..embedded.hub import Weights
from ..embedded.premises import State
from ..embedded.runtime.networks import Embedder, Vector, tokenizer_of
from .batches import Row, Texts
from .folder import Trained
from .head import HEAD_FILE, Head, probabilities
from .network import Network
from .reading import first_odds, reading


class Student:
    def __init__(self, folder: Path, trained: Trained) -> None:
        embedder = Embedder(Weights(str(folder)))
        self._embed = Batched[str, Vector](lambda: embedder, size=256)
        self._tokenizer, self._trained = tokenizer_of(folder), trained
        self._head = Head(len(embedder([""])[0]))
        self._head.load_state_dict(load_file(folder / HEAD_FILE))

    async def answer(self, request: Request) -> dict[str, Answer]:
        texts, asked, trained = Texts(), request.questions, self._trained
        state = State(request.state)
        readings = await asyncio.gather(*(reading(state, q, trained.settings.reads) for q in asked.values()))
        rows = [
            replace(texts.row(request.state, question), odds=first_odds(read, trained.trust))
            for question, read in zip(asked.values(), readings, strict=True)
        ]
        vectors = await self._embed(texts.all())
        found = await on_worker(lambda: self._logits(texts.all(), vectors, rows))
        return {
            id: _answer(question, probabilities(logits, question.type, trained.temperatures))
            for (id, question), logits in zip(asked.items(), found, strict=True)
        }

    def _logits(self, texts: list[str], vectors: list[Vector], rows: list[Row]) -> list[torch.Tensor]:
        return Network(self._head, texts, self._tokenizer, torch.from_numpy(np.stack(vectors))).logits(rows)


def _answer(question: Question, shares: list[float]) -> Answer:
    if isinstance(question, BoolQuestion):
        return BoolAnswer(shares[1])
    if isinstance(question, ChoiceQuestion):
        return ChoiceAnswer.likeliest(dict(zip(question.options, shares, strict=True)))
    return ScoreAnswer(shares)
