"""Runs networks off the event loop, on the inputs of all waiting requests together."""

import asyncio
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

# One thread for every network: the runtime spreads each batch over the cores by itself.
_worker = ThreadPoolExecutor(1, thread_name_prefix="embedded-model")


async def on_worker[Out](function: Callable[[], Out]) -> Out:
    return await asyncio.wrap_future(_worker.submit(function))


class Batched[In: Hashable, Out]:
    """A function of many inputs, loaded when first needed. An input seen lately is not computed again."""

    def __init__(
        self, load: Callable[[], Callable[[list[In]], Sequence[Out]]], *, size: int = 32, remembered: int = 20_000
    ) -> None:
        self._load, self._size, self._remembered = load, size, remembered
        self._function: Callable[[list[In]], Sequence[Out]] | None = None
        self._lock = threading.Lock()
        self._known: OrderedDict[In, Out] = OrderedDict()
        self._waiting: list[_Job[In, Out]] = []

    async def __call__(self, inputs: Iterable[In]) -> list[Out]:
        job = _Job[In, Out](list(inputs))
        if not job.inputs:
            return []
        with self._lock:
            self._waiting.append(job)
        _worker.submit(self._turn)
        return await asyncio.wrap_future(job.future)

    async def load(self) -> None:
        await on_worker(self._loaded)

    def _loaded(self) -> Callable[[list[In]], Sequence[Out]]:
        self._function = self._function or self._load()
        return self._function

    def _turn(self) -> None:
        """One batch, so that other networks get their turns and a cancelled request soon stops costing time."""
        with self._lock:
            jobs, self._waiting = [job for job in self._waiting if not job.future.cancelled()], []
        try:
            self._compute(jobs)
        except Exception as error:
            for job in jobs:
                if job.future.set_running_or_notify_cancel():
                    job.future.set_exception(error)
            return
        for job in jobs:
            if not job.missing and job.future.set_running_or_notify_cancel():
                job.future.set_result([job.outputs[each] for each in job.inputs])
        if unfinished := [job for job in jobs if job.missing]:
            with self._lock:
                self._waiting[:0] = unfinished
            _worker.submit(self._turn)

    def _compute(self, jobs: list[_Job[In, Out]]) -> None:
        for job in jobs:
            if job.new:
                job.new = False
                job.take({each: self._known[each] for each in job.missing if each in self._known})
        batch = list(dict.fromkeys(islice((each for job in jobs for each in job.missing), self._size)))
        outputs = dict(zip(batch, self._loaded()(batch), strict=True)) if batch else {}
        for job in jobs:
            job.take(outputs)
        self._known.update(outputs)
        while len(self._known) > self._remembered:
            self._known.popitem(last=False)


class _Job[In: Hashable, Out]:
    def __init__(self, inputs: list[In]) -> None:
        self.inputs = inputs
        self.missing = OrderedDict.fromkeys(inputs)
        self.outputs: dict[In, Out] = {}
        self.new = True
        self.future: Future[list[Out]] = Future()

    def take(self, outputs: dict[In, Out]) -> None:
        for each in outputs:
            if each in self.missing:
                del self.missing[each]
                self.outputs[each] = outputs[each]
