"""How far a batch has come, for the terminal and for Prefect."""

from switch_tasks import Batch, Result
from switch_tasks.toolkit.numbers import counted, dollars

NAMED = 3
"""So many failed cases are kept, to be named."""


class Tally:
    """Counts the results of an opened batch."""

    def __init__(self, batch: Batch) -> None:
        self.total = len(batch.cases)
        self.ended, self.failed = self.total - len(batch.pending), 0
        self.first_failures: list[Result] = []
        self._gate = batch.gate
        batch.on_result = self._add

    def _add(self, result: Result) -> None:
        self.ended += 1
        if result.ended == "failed":
            self.failed += 1
            self.first_failures = [*self.first_failures, result][:NAMED]

    def __str__(self) -> str:
        usage = self._gate.usage
        parts = [f"{self.ended:,} of {counted(self.total, 'case')}", f"{self.failed:,} failed" if self.failed else ""]
        if usage.requests:
            parts += [counted(usage.requests, "request"), counted(usage.input_tokens, "token"), dollars(usage.cost)]
        return ", ".join(filter(None, parts))
