"""The networks that a process shares, each behind its queue."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic_core import to_json

from ...questions.kinds import BoolQuestion, ChoiceQuestion
from ..base import Request
from .batching import Batched, on_worker
from .hub import EMBEDDER, Weights

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from .runtime.networks import Vector

Scorer = Batched[tuple[str, str], float]
Prompt = tuple[str, tuple[str, ...]]
"""A message, and the labels that the reply may start with."""
Replier = Batched[Prompt, list[float]]


@cache
def scorer(weights: Weights, identity: str = "") -> Scorer:
    """`identity` keeps a folder's new weights apart from its old ones."""

    def load() -> Callable[[list[tuple[str, str]]], list[float]]:
        from .runtime.networks import PairScorer

        return PairScorer(weights)

    return Batched(load, size=16)


@cache
def replier(weights: Weights, system: str, identity: str = "") -> Replier:
    def load() -> Callable[[list[Prompt]], list[list[float]]]:
        from .runtime.instruction import ReplyScorer

        return ReplyScorer(weights, system)

    return Batched(load, size=1, remembered=2000)


@cache
def embedder(weights: Weights = EMBEDDER) -> Batched[str, Vector]:
    def load() -> Callable[[list[str]], list[Vector]]:
        from .runtime.networks import Embedder

        return Embedder(weights)

    return Batched(load, size=256)


@cache
def probe(name: str) -> Vector:
    """The weights of one of our own linear models."""
    import numpy as np

    return np.asarray(np.load(Path(__file__).with_name("probes") / f"{name}.npy"))


async def similarities(query: str, texts: Sequence[str]) -> list[float]:
    """The cosine of each text's embedding with the query's. Needs the `local` extra."""
    target, *vectors = await embedder()([query, *texts])
    return [float(vector @ target) for vector in vectors]


async def import_libraries() -> None:
    await on_worker(lambda: import_module(".runtime.networks", __package__))


async def count_input_tokens(request: Request) -> int:
    """The state and the questions once each, as a service would bill them."""
    texts: list[str | None] = [request.state if isinstance(request.state, str) else to_json(request.state).decode()]
    for question in request.questions.values():
        texts.append(question.instructions)
        if isinstance(question, BoolQuestion):
            texts += [question.if_true, question.if_false]
        elif isinstance(question, ChoiceQuestion):
            texts += [*question.options, *question.options.values()]
        else:
            texts += question.levels
    text = " ".join(filter(None, texts))
    return await on_worker(lambda: len(_tokenizer().encode(text, add_special_tokens=False)))


@cache
def _tokenizer() -> Tokenizer:
    from .runtime.networks import tokenizer_of

    return tokenizer_of(EMBEDDER.folder())
