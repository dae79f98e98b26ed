"""What a batch would use, found by playing its cases against a stand-in for the model."""

import random
import tempfile
from dataclasses import replace

from ..authoring.registry import run_info
from ..deciders.base import Decider, Model, Reply, Request, Usage
from ..questions.kinds import BoolQuestion
from ..questions.views import BYTES_PER_TOKEN, count_tokens
from ..runs.folder import Run
from ..testing.scripted import as_answer, at_random
from .batch import Batch, play_all
from .fitting import question_tokens
from .gate import Gate

TYPICAL_BYTES_PER_TOKEN = 3.6
TOKENS_PER_REQUEST = 261
"""What Jev is reported to bill on top."""
MOST_STEPS = 200
MOST_CASES = 500
"""A larger batch is estimated from a sample."""


class _StandIn(Decider):
    def __init__(self, model: Model, p: float) -> None:
        self.model, self._p = model, p
        self._billed = model.escalation.first if model.escalation else model

    async def decide(self, request: Request) -> Reply:
        questions = request.questions
        bools = {id: as_answer(q, self._p) for id, q in questions.items() if isinstance(q, BoolQuestion)}
        answers = {**at_random()(request), **bools}
        is_service = self._billed.endpoint.startswith("http")
        if is_service and self._billed.kind == "chat":
            from ..deciders.chat.billing import likely_bill

            return replace(likely_bill(request, self._billed.limits), answers=answers, model=self.model.id)
        cautious = count_tokens(request.state) + sum(map(question_tokens, questions.values()))
        tokens = round(cautious * BYTES_PER_TOKEN / TYPICAL_BYTES_PER_TOKEN)
        return Reply(answers, self.model.id, tokens + (TOKENS_PER_REQUEST if is_service else 0))


async def estimate(batch: Batch) -> tuple[Usage, Usage, dict[str, str]]:
    """The usage if the model always says yes and always no, lower first; and the errors of cases that fail."""
    usages: list[Usage] = []
    errors = {case.id: case.problem for case in batch.cases if case.problem}
    runnable = [case for case in batch.cases if not case.problem]
    sample = random.Random(0).sample(runnable, MOST_CASES) if len(runnable) > MOST_CASES else runnable
    for p in 0.99, 0.01:
        with tempfile.TemporaryDirectory() as scratch:
            run, gate = Run(f"{scratch}/run"), Gate(_StandIn(batch.domain.model, p), concurrency=2)
            update = {"cases": [case.id for case in sample], "reuse": [each.location for each in batch.reuse]}
            run.save(run_info(batch.domain).model_copy(update=update))
            player = replace(batch.player, run=run, gate=gate, max_steps=batch.player.max_steps or MOST_STEPS)
            await play_all(sample, player.play, gate)
            usages.append(_scaled(gate.usage, len(runnable) / max(1, len(sample))))
            errors |= {result.case: result.error for result in run.results() if result.error}
    await batch.player.close()
    low, high = sorted(usages, key=lambda usage: usage.input_tokens)
    return low, high, errors


def _scaled(usage: Usage, factor: float) -> Usage:
    cost = usage.cost and usage.cost * factor
    return Usage(round(usage.requests * factor), round(usage.input_tokens * factor), cost=cost)
