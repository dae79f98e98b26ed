"""The default model's second opinion: a linear probe on the hidden states of an instruction model.

A small model knows more than it says. Its own Yes and No favour fluent text, and it takes a criterion that describes
a fault for a good thing. The probe, which benchmarks/probes fits, errs less so, and needs only the first layers.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from ..prompts import state_text
from .batching import Batched
from .hub import INSTRUCTOR
from .models import probe
from .premises import Asked, State, paragraphs

if TYPE_CHECKING:
    from .runtime.instruction import StateReader

Message = tuple[str, str, str]
"""What comes before the criterion, the criterion, and what comes after."""

SYSTEM = "You are a careful and strict examiner. Answer from the given text alone."
LAYERS = (16, 18, 20, 22)
CONTEXT_WORDS = 500


async def holds(state: State, asked: Asked, evidence: Sequence[str], criterion: str) -> float:
    """The log-odds that the evidence meets the criterion."""
    [odds] = await instructor()([message(state, asked, evidence, criterion)])
    return odds


def message(state: State, asked: Asked, evidence: Sequence[str], criterion: str) -> Message:
    """The probe was fitted to these words. The criterion comes last, so that the text is read once for all of them."""
    beside = {name: value for name, value in state.beside(asked.names).items() if value}
    shown = {"other" if name == "answer" else name: _ends(paragraphs(value)) for name, value in beside.items()}
    start = state_text(shown | {"answer": "\n".join(evidence)})
    return f"{start}\n\nCriterion:", f" {criterion}", f"{asked.notes}\nDoes the answer meet this criterion?"


def state_reader() -> StateReader:
    from .runtime.instruction import StateReader

    return StateReader(INSTRUCTOR, SYSTEM, LAYERS)


@cache
def instructor() -> Batched[Message, float]:
    def load() -> Callable[[list[Message]], list[float]]:
        read, weights = state_reader(), probe("verdicts")
        return lambda messages: [float(states.ravel() @ weights[:-1] + weights[-1]) for states in read(messages)]

    return Batched(load, size=1, remembered=2000)


def _ends(texts: list[str]) -> str:
    """A long field's start and end, as a task is mostly set in one or the other."""
    kept = list(texts)
    while len(kept) > 2 and sum(len(text.split()) for text in kept) > CONTEXT_WORDS:
        del kept[len(kept) // 3]
    return "\n".join(kept)
