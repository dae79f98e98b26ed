"""Playing cases that are in memory, with nothing written to disk."""

import asyncio
import os
import threading
from collections import OrderedDict
from collections.abc import Coroutine, Hashable
from concurrent.futures import Future
from functools import cache
from typing import Any

from ..authoring.domain import Domain, awaited
from ..deciders.base import Decider, Usage
from ..deciders.finding import as_decider
from ..runs.journal import Journal
from ..runs.log import NoLog
from ..runs.record import Outcome
from ..runs.trace import NoTrace
from .batch import CONCURRENCY, cases_at_once, new_gate
from .loop import play
from .reuse import AnswerCache, Keys
from .sending import Sender
from .step import Step

KEPT = 8
"""So many shared runners keep their models open."""
_shared: OrderedDict[Hashable, Runner[Any]] = OrderedDict()
_lock = threading.Lock()


class Runner[DomainT: Domain[Any, Any]]:
    """One domain and one gate, on an event loop of our own, so that they serve any thread and outlive any loop."""

    def __init__(
        self,
        domain: DomainT,
        model: Decider | str = "local",
        *,
        concurrency: int = CONCURRENCY,
        requests_per_minute: float | None = None,
        max_cost: float | None = None,
    ) -> None:
        self._gate = new_gate(as_decider(model), concurrency, requests_per_minute, max_cost)
        self._cache: AnswerCache | None = AnswerCache(self._gate.decider)
        self.domain = domain.for_model(self._gate.decider.model)
        self.cases_at_once = cases_at_once(self._gate)

    @classmethod
    def shared(cls, domain: DomainT, model: Decider | str) -> Runner[DomainT]:
        """For calls that stand alone: they share an open model and its gate, but no answers."""
        keys = None if isinstance(model, Decider) else tuple(os.environ.items())  # They say where a model is.
        key = os.getpid(), type(domain), domain.options.model_dump_json(), id(model) if keys is None else model, keys
        with _lock:
            runner = _shared.pop(key, None)
            if runner is None or runner._gate.stop_reason:
                runner = cls(domain, model)
                runner._cache = None
            _shared[key] = runner
            if len(_shared) > KEPT:
                _shared.popitem(last=False)
        return runner

    async def play(self, case: Any) -> tuple[Outcome, Usage]:
        """`case` is as `domain.load` would give it. Run this through `wait` or `call`. A failure is raised."""
        domain, journal = self.domain, Journal(NoLog())
        trace = NoTrace(domain.dump(await awaited(domain.start(case))))
        sender = Sender(self._gate, journal, self._cache or AnswerCache(self._gate.decider), Keys())
        _, state = await play(domain, case, trace, sender, Step.ask, domain.max_steps)
        return domain.outcome(case, state), journal.usage

    def wait[T](self, work: Coroutine[Any, Any, T]) -> T:
        future = _started(work)
        try:
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C, it must not go on spending.

    async def call[T](self, work: Coroutine[Any, Any, T]) -> T:
        return await asyncio.wrap_future(_started(work))

    def close(self) -> None:
        self.wait(self._gate.close())
        self.wait(self.domain.close())


def _started[T](work: Coroutine[Any, Any, T]) -> Future[T]:
    with _lock:
        return asyncio.run_coroutine_threadsafe(work, _loop(os.getpid()))


@cache
def _loop(pid: int) -> asyncio.AbstractEventLoop:
    """A forked process has none of its parent's threads, so it needs its own."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="switch-tasks", daemon=True).start()
    return loop
