"""trace.jsonl: a header with the first state, then each step's questions, answers and changes to the state."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from pydantic import BaseModel, TypeAdapter

from ..deciders.base import Model
from ..questions.answers import Answer
from ..questions.kinds import Question
from ..questions.views import Cut
from .edits import Edit, edited, edits
from .formats import FORMAT, DomainRef, check_format
from .log import Log

TRACE = "trace.jsonl"


class Header(BaseModel):
    format: int = FORMAT
    case: str
    source: str
    files: dict[str, str]
    """The hash of each input file."""
    programs: dict[str, str | None] = {}
    domain: DomainRef
    definition_hash: str
    model: Model
    state: dict[str, Any]


@dataclass(frozen=True)
class StepRecord:
    step: int
    """Counted from 1."""
    name: str
    questions: dict[str, Question]
    answers: dict[str, Answer]
    cuts: list[Cut]
    requests: list[str]
    """Keys into requests.jsonl."""
    edits: list[Edit] = field(default_factory=list)


@dataclass(frozen=True)
class Trace:
    header: Header
    steps: list[StepRecord]

    @classmethod
    def read(cls, log: Log, where: str) -> Trace | None:
        if not (records := list(log.read())):
            return None
        check_format(records[0], where)
        return cls(Header.model_validate(records[0]), _steps().validate_python(records[1:]))

    def states(self) -> Iterator[dict[str, Any]]:
        """The first state, then the one after each step."""
        yield (state := self.header.state)
        for step in self.steps:
            yield (state := edited(state, step.edits))

    def state(self, after: int | None = None) -> dict[str, Any]:
        """The state after so many steps; by default the last."""
        state: dict[str, Any] = edited(self.header.state, (e for step in self.steps[:after] for e in step.edits))
        return state


class TraceWriter:
    def __init__(self, log: Log, trace: Trace) -> None:
        self._log, self.steps, self.state = log, len(trace.steps), trace.state()

    async def write(self, record: StepRecord, state: dict[str, Any]) -> None:
        await self._log.append(replace(record, edits=list(edits(self.state, state))))
        self.steps, self.state = record.step, state


class NoTrace(TraceWriter):
    """For a case that is played in memory."""

    def __init__(self, state: dict[str, Any]) -> None:
        self.steps, self.state = 0, state

    async def write(self, record: StepRecord, state: dict[str, Any]) -> None:
        self.steps, self.state = record.step, state


@cache
def _steps() -> TypeAdapter[list[StepRecord]]:
    return TypeAdapter(list[StepRecord])
