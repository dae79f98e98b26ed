"""Calibrating a model's probabilities, and scoring them on held-out examples."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..authoring.examples import Example
from ..deciders.trained.folder import Scores
from ..deciders.trained.head import NEVER
from .examples import shares

BINS = 10
TIE = 0.99
"""An option this near the best one's probability is as right."""


def temperatures(examples: Sequence[Example], logits: Sequence[Tensor]) -> dict[str, float]:
    """For each type of question, what to divide logits by."""
    by_type = defaultdict(list)
    for example, each in zip(examples, logits, strict=True):
        by_type[example.question.type].append((each, torch.tensor(shares(example.answer))))
    return {type: _temperature(*zip(*pairs, strict=True)) for type, pairs in by_type.items()}


def scores(model: str, examples: Sequence[Example], given: Sequence[Sequence[float] | None]) -> Scores:
    """`given` has None where the model was not asked."""
    hits, on_labels, losses, gaps = [], [], [], np.zeros(BINS)
    for example, said in zip(examples, given, strict=True):
        if said is None:
            continue
        wanted, pick = shares(example.answer), int(np.argmax(said))
        hits.append(wanted[pick] >= TIE * max(wanted))
        if example.label:
            on_labels.append(hits[-1])
        losses.append(abs(np.dot(wanted, np.log(np.maximum(said, 1e-6)))))
        gaps[min(int(said[pick] * BINS), BINS - 1)] += said[pick] - wanted[pick]
    return Scores(
        model=model,
        agreement=fmean(hits) if hits else None,
        on_labels=fmean(on_labels) if on_labels else None,
        log_loss=fmean(losses) if hits else None,
        calibration_error=np.abs(gaps).sum() / len(hits) if hits else None,
    )


def _temperature(logits: Sequence[Tensor], wanted: Sequence[Tensor]) -> float:
    given = pad_sequence(list(logits), batch_first=True, padding_value=NEVER)
    targets = pad_sequence(list(wanted), batch_first=True)
    logs = torch.linspace(-2, 2, 81)
    losses = torch.stack([-(targets * (given / log.exp()).log_softmax(1)).sum() for log in logs])
    return float(logs[(losses + 2 * logs**2).argmin()].exp())  # The prior keeps a few examples from moving it far.
