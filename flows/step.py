"""One step as a Prefect task: named, cached on its requests, and retried on transient failures."""

import logging
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import Any

from prefect import State, Task
from prefect.cache_policies import NO_CACHE
from prefect.states import Cancelled, Failed
from pydantic import TypeAdapter

from switch_tasks import Stopped, TransientError
from switch_tasks.engine.cases import CaseRef
from switch_tasks.engine.player import Player
from switch_tasks.engine.reports import WITHHELD
from switch_tasks.engine.step import Replies, Step
from switch_tasks.errors import describe
from switch_tasks.questions.answers import Answer, BoolAnswer, ChoiceAnswer
from switch_tasks.toolkit.numbers import counted

from .internals.client import keep_out_of_cache

MOST_LINES, LONGEST_QUESTION = 50, 200

_replies = TypeAdapter(Replies)


@dataclass
class _Job:
    step: Step
    scope: str
    evidence: bool
    replies: Replies | None = None
    error: Exception | None = None


_job: ContextVar[_Job] = ContextVar("job")
"""Not a parameter, which Prefect would inspect and list."""


async def _ask() -> dict[str, Any] | State[Any]:
    job = _job.get()
    try:
        job.replies, job.error = await job.step.ask(), None
    except Exception as error:
        # Returned, not raised: Prefect would log the traceback, and a service's error can quote the request.
        job.error = error
        keep_out_of_cache()
        if isinstance(error, Stopped):
            return Cancelled(message="The run stopped before this step was answered.")
        return Failed(message=describe(error) if job.evidence else WITHHELD)
    return dict(_replies.dump_python(job.replies, mode="json"))


def _task(**caching: Any) -> Task[[], Any]:
    return Task(
        _ask,
        name="step",
        task_run_name=lambda: f"step {_job.get().step.number}: {_job.get().step.name}",
        retries=1,
        retry_delay_seconds=5,
        retry_condition_fn=lambda task, run, state: isinstance(_job.get().error, TransientError),
        **caching,
    )


_cached_step = _task(
    cache_key_fn=lambda context, parameters: f"switch-tasks/{_job.get().step.key(_job.get().scope)}",
    persist_result=True,
    result_serializer="json",
)
_step_of_an_alias = _task(cache_policy=NO_CACHE, persist_result=False)
"""An alias can move, so its answers hold only within their run, whose folder has them already."""


async def perform(player: Player, case: CaseRef, step: Step) -> Replies:
    job = _Job(step, player.cache_scope(case), player.evidence)
    task = _cached_step if player.domain.model.identity else _step_of_an_alias
    token = _job.set(job)
    try:
        state: State[Any] = await task(return_state=True)  # type: ignore[misc]
        if state.is_completed():
            job.replies = job.replies or _replies.validate_python(await state.aresult())
            _log(job, state)
    except Exception:
        # Trouble in Prefect or its cache is no failure of the step.
        if job.replies is None and job.error is None:
            job.replies = await step.ask()
    finally:
        _job.reset(token)
    if job.error:
        raise job.error
    return job.replies or {}


def _log(job: _Job, state: State[Any]) -> None:
    """What was asked and answered, for the step's page. Questions and options can quote a document."""
    replies, questions = job.replies or {}, job.step.questions
    answers = {id: answer for reply in replies.values() for id, answer in reply.answers.items() if id in questions}
    lines = [f"Asked {counted(len(questions), 'question')} in {counted(len(replies), 'request')}."]
    if job.evidence:
        for id, answer in islice(answers.items(), MOST_LINES):
            lines.append(f"{id}: {questions[id].instructions[:LONGEST_QUESTION]} -> {_in_words(answer)}")
    details = state.state_details
    ids = {"flow_run_id": details.flow_run_id, "task_run_id": details.task_run_id}
    names = {"task_run_name": f"step {job.step.number}", "flow_run_name": "case"}
    logging.getLogger("prefect.task_runs").info("\n".join(lines), extra=ids | names)


def _in_words(answer: Answer) -> str:
    if isinstance(answer, BoolAnswer):
        return f"{answer.p:.0%} yes"
    return answer.choice if isinstance(answer, ChoiceAnswer) else f"{answer.score:g}"
