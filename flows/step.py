"""One step as a Prefect task: named, cached on its requests, and retried on transient failures."""

from typing import Any

from prefect import State, task
from prefect.runtime import task_run
from prefect.states import Failed
from pydantic import TypeAdapter

from switch_tasks import Stopped, TransientError
from switch_tasks.engine.reports import WITHHELD
from switch_tasks.engine.step import Replies, Step
from switch_tasks.errors import describe

_replies = TypeAdapter(Replies)


class StepJob:
    """A step on its way through Prefect. It is a plain object, so Prefect neither copies nor inspects it."""

    def __init__(self, step: Step, scope: str, *, evidence: bool) -> None:
        self.step, self.key, self.evidence = step, step.key(scope), evidence
        self.name = f"step {step.number}: {step.name}"
        self.replies: Replies | None = None
        self.error: Exception | None = None

    async def perform(self) -> Replies:
        try:
            stored = await step_task(self)
            if self.replies is None and self.error is None:
                self.replies = _replies.validate_python(stored)
        except Exception:
            # Trouble in Prefect or its cache is no failure of the step.
            if self.replies is None and self.error is None:
                self.replies = await self.step.ask()
        if self.error:
            raise self.error
        return self.replies or {}


def _job() -> StepJob:
    job: StepJob = task_run.parameters["job"]
    return job


@task(
    name="step",
    task_run_name=lambda: _job().name,
    cache_key_fn=lambda context, parameters: f"switch-tasks/{parameters['job'].key}",
    persist_result=True,
    result_serializer="json",
    retries=1,
    retry_delay_seconds=5,
    retry_condition_fn=lambda task, run, state: isinstance(_job().error, TransientError),
)
async def step_task(job: StepJob) -> dict[str, Any] | State[Any]:
    try:
        job.replies, job.error = await job.step.ask(), None
    except Exception as error:
        # Returned, not raised: Prefect would log the traceback, and a service's error can quote the request.
        job.error = error
        if isinstance(error, Stopped):
            return Failed(name="Stopped", message="The batch stopped before this step was answered.")
        return Failed(message=describe(error) if job.evidence else WITHHELD)
    return dict(_replies.dump_python(job.replies, mode="json"))
