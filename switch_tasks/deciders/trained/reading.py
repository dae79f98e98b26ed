"""First odds for a yes-or-no question, which the head then corrects.

A few cases cannot teach whether a text bears a statement out. They can teach how far to trust a frozen entailment
model about it, and how often each recurring question is answered yes.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from ...questions.kinds import BoolQuestion, Question
from ..embedded.hub import SCREENER
from ..embedded.models import embedder, scorer, similarities
from ..embedded.premises import State
from ..embedded.statements import statements_in

READER = SCREENER
SPREAD = 2.0
"""The standard deviation that is expected of each weight, in log-odds."""

_NAMES = re.compile(r"`[^`]*`[, ]*")


class Reading(NamedTuple):
    """Texts are hashed, so that a model's folder quotes no case. Figures are scaled to vary by about 1."""

    lead_in: str
    """It may turn the question round, as "Does `answer` miss this:" does."""
    statement: str
    entailed: float
    nearness: float


async def load_reader() -> None:
    await embedder().load()
    await scorer(READER).load()


async def reading(state: State, question: Question, reads: int) -> Reading | None:
    """The entailment model is the slow part, so it reads only the paragraphs nearest to the question."""
    if not reads or not isinstance(question, BoolQuestion):
        return None
    lead_in, asked, _, _, paragraphs = state.asked(question.instructions)
    paragraphs = paragraphs or [""]
    nearest = sorted(zip(await similarities(asked, paragraphs), paragraphs, strict=True), reverse=True)[:reads]
    statement = " ".join(wordings[0] for wordings in statements_in(asked))
    odds = await scorer(READER)((text, statement) for _, text in nearest)
    return Reading(_hash(_NAMES.sub("", lead_in)), _hash(asked), max(odds) / 3, (nearest[0][0] - 0.5) * 10)


class Trust(BaseModel):
    """A logistic regression on the readings with one lead-in. Untrained, it takes the entailment model's word."""

    entailed: float = 1
    nearness: float = 0
    constant: float = 0
    statements: dict[str, float] = {}


def first_odds(read: Reading | None, trust: dict[str, Trust]) -> float | None:
    if read is None:
        return None
    weights = trust.get(read.lead_in, Trust())
    usual = weights.constant + weights.statements.get(read.statement, 0)
    return usual + weights.entailed * read.entailed + weights.nearness * read.nearness


def fitted_trust(taught: Iterable[tuple[Reading, float]]) -> dict[str, Trust]:
    """For each lead-in, from readings and their probabilities of yes."""
    groups = defaultdict(list)
    for read, yes in taught:
        groups[read.lead_in].append((read, yes))
    return {lead_in: _fitted(*zip(*group, strict=True)) for lead_in, group in groups.items() if len(group) > 1}


def _fitted(readings: Sequence[Reading], yes: Sequence[float]) -> Trust:
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits as log_loss

    recurring = [statement for statement, count in Counter(read.statement for read in readings).items() if count > 1]
    numbers = {statement: number for number, statement in enumerate(recurring)}
    which = torch.tensor([numbers.get(read.statement, -1) for read in readings])
    features, wanted = torch.tensor([(read.entailed, read.nearness, 1) for read in readings]), torch.tensor(yes)
    weights = torch.zeros(3 + len(recurring), requires_grad=True)
    optimizer: Any = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        logits = features @ weights[:3] + weights[3 + which] * (which >= 0)
        total = log_loss(logits, wanted, reduction="sum") + weights.square().sum() / (2 * SPREAD**2)
        (weights.grad,) = torch.autograd.grad(total, weights)
        return total

    optimizer.step(loss)
    entailed, nearness, constant, *rest = weights.tolist()
    statements = dict(zip(recurring, rest, strict=True))
    return Trust(entailed=entailed, nearness=nearness, constant=constant, statements=statements)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
