"""Playing cases that are in memory, with nothing written to disk."""

from typing import Any

from ..authoring.domain import Domain, awaited
from ..deciders.base import Usage
from ..runs.journal import Journal
from ..runs.log import NoLog
from ..runs.record import Outcome
from ..runs.trace import TraceWriter
from .gate import Gate
from .loop import play
from .reuse import AnswerCache, Keys
from .sending import Sender
from .step import Step


async def play_in_memory(domain: Domain[Any, Any], case: Any, gate: Gate, cache: AnswerCache) -> tuple[Outcome, Usage]:
    """`case` is as `domain.load` would give it. A failure is raised."""
    trace = TraceWriter(NoLog(), 0, domain.dump(await awaited(domain.start(case))))
    journal = Journal(NoLog())
    _, state = await play(domain, case, trace, Sender(gate, journal, cache, Keys()), Step.ask, domain.max_steps)
    return domain.outcome(case, state), journal.usage
