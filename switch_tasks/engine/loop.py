"""The one loop: questions of a state, the model's answers, the next state."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal

from ..authoring.domain import Domain, awaited
from ..runs.trace import TraceWriter
from .planning import Planner
from .sending import Sender
from .step import Replies, Step

Perform = Callable[[Step], Awaitable[Replies]]
"""Performs a step's requests. `Step.ask` does so plainly; the case flow wraps it in a cached Prefect task."""


async def play(
    domain: Domain[Any, Any],
    case: Any,
    trace: TraceWriter,
    sender: Sender,
    perform: Perform,
    max_steps: int | None,
) -> tuple[Literal["done", "step limit"], Any]:
    """Go on from the trace's last state until nothing is left to ask. Returns how that ended, and the last state."""
    state = domain.state_type.model_validate(trace.state)
    while questions := domain.questions(case, state):
        if max_steps is not None and trace.steps >= max_steps:
            return "step limit", state
        sender.gate.check()
        step = Step(trace.steps + 1, questions, Planner(domain, case, state), sender)
        await step.plan()
        answers, record = await step.finish(await perform(step))
        state = await awaited(domain.advance(case, state, answers))
        await trace.write(record, domain.dump(state))
    return "done", state
