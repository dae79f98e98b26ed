"""A trained model, loaded and ready to answer."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from ..answers import Answer, BoolAnswer, ChoiceAnswer, ScoreAnswer
from ..deciders.base import Request
from ..questions import BoolQuestion, ChoiceQuestion, Question
from .batches import Texts
from .encoder import Encoder, Windows
from .head import HEAD_FILE, Head
from .measures import probabilities
from .network import Network

REMEMBERED = 30_000
"""Texts whose vectors are kept between requests."""


class Student:
    def __init__(self, folder: Path, temperatures: dict[str, float]) -> None:
        self._encoder, self._temperatures = Encoder(str(folder)), temperatures
        self._head = Head(self._encoder.size).to(self._encoder.model.device)
        self._head.load_state_dict(load_file(folder / HEAD_FILE))
        self._known: dict[str, tuple[Windows, Tensor]] = {}

    @torch.no_grad()
    def answer(self, request: Request) -> dict[str, Answer]:
        texts = Texts()
        rows = [texts.row(request.state, question) for question in request.questions.values()]
        windows, vectors = zip(*self._encoded(texts.all()), strict=True)
        found = Network(self._head, windows, torch.stack(vectors)).logits(rows)
        return {
            id: _answer(question, probabilities(logits, question.type, self._temperatures))
            for (id, question), logits in zip(request.questions.items(), found, strict=True)
        }

    def _encoded(self, texts: list[str]) -> list[tuple[Windows, Tensor]]:
        if new := [text for text in texts if text not in self._known]:
            windows = self._encoder.tokenize(new)
            vectors = (vector.clone() for vector in self._encoder(windows).cpu())
            self._known.update(zip(new, zip(windows, vectors, strict=True), strict=True))
        for text in texts:
            self._known[text] = self._known.pop(text)  # Now among the last to be forgotten.
        encoded = [self._known[text] for text in texts]
        while len(self._known) > REMEMBERED:
            del self._known[next(iter(self._known))]
        return encoded


def _answer(question: Question, shares: list[float]) -> Answer:
    if isinstance(question, BoolQuestion):
        return BoolAnswer(shares[1])
    if isinstance(question, ChoiceQuestion):
        return ChoiceAnswer.likeliest(dict(zip(question.options, shares, strict=True)))
    return ScoreAnswer(shares)
