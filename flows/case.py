"""One case as a Prefect flow."""

import asyncio
from typing import Any

from prefect import State, flow, get_run_logger
from prefect.states import Cancelled, Completed, Failed

from switch_tasks import Stopped
from switch_tasks.engine.cases import CaseRef
from switch_tasks.engine.player import Player
from switch_tasks.engine.reports import headline
from switch_tasks.engine.step import Replies, Step

from .step import StepJob


class CaseJob:
    """A case on its way through Prefect."""

    def __init__(self, player: Player, case: CaseRef) -> None:
        self.player, self.case = player, case
        self.taken = False
        """Whether the case is being played, in its flow or without one."""
        self.cancelled = False
        self.ended: asyncio.Future[Stopped | None] = asyncio.get_running_loop().create_future()
        self.report = ""

    async def perform(self, step: Step) -> Replies:
        if self.cancelled:
            raise Stopped("The case was cancelled in Prefect.")
        return await StepJob(step, self.player.cache_scope(self.case), evidence=self.player.evidence).perform()


@flow(name="case", persist_result=False, validate_parameters=False)
async def case_flow(job: CaseJob) -> State[Any]:
    """One case of a batch. Each step is a task, and the report is an artifact."""
    if job.taken:
        return Cancelled(message="The case ran while this server could not be reached.")
    job.taken = True
    try:
        played = await job.player.play(job.case, job.perform)
    except Stopped as stop:
        job.ended.set_result(stop)
        return Cancelled(message="Stopped. Running the batch again goes on from the last step.")
    job.report = played.report
    job.ended.set_result(None)
    message = headline(played.result, job.player.domain, evidence=job.player.evidence)
    get_run_logger().info("%s. The report is under Artifacts.", message.rstrip("."))
    return Failed(message=message) if played.result.ended == "failed" else Completed(message=message)
