"""Grading from Python: strings or turns in, a typed result out, and nothing written to disk."""

import asyncio
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self, overload

from pydantic import BaseModel, ConfigDict

from switch_tasks import Decider, InputError, Runner, Usage
from switch_tasks.toolkit.threads import in_thread

from .domain import Judge
from .inputs.rows import read_row, stored_answer, stored_task
from .rubric import Verdict

Text = str | Sequence[Mapping[str, Any]]
"""Plain text, or turns such as `[{"role": "user", "content": "Hello"}]`."""
Answer = Text | Mapping[str, Any]
"""Also `{"files": [PATH, ...]}`."""


class ItemGrade(BaseModel):
    """It has the other keys of an outcome's item as attributes too."""

    model_config = ConfigDict(frozen=True, extra="allow")

    criterion: str
    verdict: Verdict
    p: float | None = None
    """The probability that the criterion is met."""
    level: float | None = None
    reason: str | None = None
    evidence: list[dict[str, Any]] = []


class Grade(BaseModel):
    """It has the other keys of an outcome as attributes too."""

    model_config = ConfigDict(frozen=True, extra="allow")

    score: float | None
    """None if no item applies."""
    score_max: float | None
    """What the score would be if every undecided item went the answer's way."""
    items: dict[str, ItemGrade]
    usage: Usage

    def explanation(self) -> str:
        """Each verdict on a line, for a log or an assertion's message."""
        return "\n".join(f"{item.verdict}: {item.criterion}" for item in self.items.values())


class Grader:
    """Grades through one gate, from any thread or event loop, and asks no question twice. A failure is raised."""

    def __init__(self, model: Decider | str = "local", *, judge: str | None = None, **limits: Any) -> None:
        """`limits` are `concurrency`, `requests_per_minute` and `max_cost`."""
        self._runner = Runner(Judge(judge=judge), model, **limits)

    def grade(self, answer: Answer, rubric: Any, *, task: Text | None = None, reference: Answer | None = None) -> Grade:
        return self._runner.wait(_graded(self._runner, answer, rubric, task, reference))

    async def grade_async(
        self, answer: Answer, rubric: Any, *, task: Text | None = None, reference: Answer | None = None
    ) -> Grade:
        return await self._runner.call(_graded(self._runner, answer, rubric, task, reference))

    @overload
    def grade_many(self, rows: Iterable[Mapping[str, Any]], *, keep_errors: Literal[False] = False) -> list[Grade]: ...
    @overload
    def grade_many(self, rows: Iterable[Mapping[str, Any]], *, keep_errors: bool) -> list[Grade | Exception]: ...
    def grade_many(self, rows: Iterable[Mapping[str, Any]], *, keep_errors: bool = False) -> list[Any]:
        """Each row holds the arguments of `grade`. With `keep_errors`, a row that fails gives its error."""
        return self._runner.wait(self._all(list(rows), keep_errors))

    def close(self) -> None:
        self._runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _all(self, rows: list[Mapping[str, Any]], keep_errors: bool) -> list[Grade | BaseException]:
        room = asyncio.Semaphore(self._runner.cases_at_once)

        async def one(row: Mapping[str, Any]) -> Grade:
            async with room:
                return await _graded(self._runner, *map(row.get, ("answer", "rubric", "task", "reference")))

        tasks = [asyncio.create_task(one(row)) for row in rows]
        try:
            return await asyncio.gather(*tasks, return_exceptions=keep_errors)
        finally:
            for task in tasks:
                task.cancel()


def grade(
    answer: Answer,
    rubric: Any,
    *,
    task: Text | None = None,
    reference: Answer | None = None,
    model: Decider | str = "local",
    judge: str | None = None,
) -> Grade:
    """Grade one answer. `rubric` is a list of criteria or items, a rubric's text, or a `Path` to its file."""
    runner = Runner.shared(Judge(judge=judge), model)
    return runner.wait(_graded(runner, answer, rubric, task, reference))


async def grade_async(
    answer: Answer,
    rubric: Any,
    *,
    task: Text | None = None,
    reference: Answer | None = None,
    model: Decider | str = "local",
    judge: str | None = None,
) -> Grade:
    """`grade`, for async code. Calls with the same model share its gate."""
    runner = Runner.shared(Judge(judge=judge), model)
    return await runner.call(_graded(runner, answer, rubric, task, reference))


def grade_many(
    rows: Iterable[Mapping[str, Any]], *, model: Decider | str = "local", judge: str | None = None, **limits: Any
) -> list[Grade]:
    """Grade many at once, in their order. Each row has `answer` and `rubric`, and may have `task` and `reference`."""
    with Grader(model, judge=judge, **limits) as grader:
        return grader.grade_many(rows)


async def _graded(runner: Runner[Judge], answer: Any, rubric: Any, task: Any, reference: Any) -> Grade:
    if answer is None or rubric is None:
        raise InputError("Grading needs an answer and a rubric, but one of them is None.")
    row: dict[str, Any] = {"task": stored_task(task), "rubric": rubric}
    paths = {"rubric": [str(rubric)]} if isinstance(rubric, os.PathLike) else {}
    row["answer"], paths["answer"] = stored_answer(answer, "")
    row["reference"], paths["reference"] = stored_answer(reference, "")

    def load() -> Any:
        return runner.domain.case_of(read_row(row | {"paths": paths}, "The rubric"))

    outcome, usage = await runner.play(await in_thread(load) if any(paths.values()) else load())
    return Grade(**outcome, usage=usage)
