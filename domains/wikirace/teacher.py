"""Shortest paths as a decider, for a small model to learn from: `--model shortest/GRAPH_FOLDER`."""

import random
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from switch_tasks import (
    Answer,
    ChoiceAnswer,
    ChoiceQuestion,
    Decider,
    InputError,
    Limits,
    Model,
    ModelError,
    Reply,
    Request,
)

from .graph import load_graph

DETOUR = 0.02
"""Each hop more makes a link this much as likely."""
UNREACHABLE = 100


class ShortestPaths(Decider):
    def __init__(self, folder: str | None = None) -> None:
        if not folder:
            raise InputError("Name the races' graph: --model shortest/FOLDER, with articles.tsv and links.tsv in it.")
        self._folder = Path(folder).expanduser().resolve()
        links = load_graph(self._folder).links
        self._numbers = numbers = {title: number for number, title in enumerate(links)}
        self._sources = np.array([numbers[title] for title, targets in links.items() for _ in targets], int)
        self._targets = np.array([numbers[target] for targets in links.values() for target in targets], int)
        self._hops_to = lru_cache(maxsize=128)(self._search)
        self.model = Model(id=f"shortest/{self._folder}", limits=Limits(price=0))

    async def decide(self, request: Request) -> Reply:
        target = request.state.get("target") if isinstance(request.state, dict) else None
        if not isinstance(target, str) or target not in self._numbers:
            raise ModelError(f"Shortest paths answer only races on the graph in {self._folder}.")
        choices = {id: question for id, question in request.questions.items() if isinstance(question, ChoiceQuestion)}
        return Reply({id: self._answer(question, target) for id, question in choices.items()}, "shortest")

    def _answer(self, question: ChoiceQuestion, target: str) -> Answer:
        known = self._hops_to(target)
        hops = {
            key: int(known[self._numbers[key]]) if key in self._numbers else UNREACHABLE for key in question.options
        }
        fewest = min(hops.values())
        weights = {key: DETOUR ** (count - fewest) for key, count in hops.items()}
        total = sum(weights.values())
        # Among equals, the first every time would teach only the start of the alphabet.
        choice = random.Random(target).choice([key for key, count in hops.items() if count == fewest])
        return ChoiceAnswer(choice, {key: weight / total for key, weight in weights.items()})

    def _search(self, target: str) -> NDArray[np.int8]:
        """Breadth first and backwards: how far each article is from the target."""
        hops = np.full(len(self._numbers), UNREACHABLE, np.int8)
        reached, count = np.array([self._numbers[target]]), 0
        while len(reached) and count < UNREACHABLE:
            hops[reached] = count
            linking = self._sources[hops[self._targets] == count]
            reached, count = linking[hops[linking] == UNREACHABLE], count + 1
        return hops
