"""Playing cases as subflows, so that Prefect's troubles never become a case's and its pace is not the model's."""

import asyncio
import logging
from typing import Any

from prefect import Flow, get_run_logger
from prefect.results import ResultStore
from prefect.states import Cancelled

from switch_tasks import Stopped
from switch_tasks.engine.cases import CaseRef
from switch_tasks.engine.player import Played, Player
from switch_tasks.engine.step import Replies, Step
from switch_tasks.toolkit.numbers import counted

from ..endings import case_state, stopped_state
from ..internals.client import detached_flow_run, has_hooks
from ..server.connection import PATIENCE
from ..settings import Settings
from ..step import perform
from .outbox import CaseRun, Outbox
from .watch import SECONDS, Watch

BACKLOG = 1000
"""How many cases Prefect may be behind. Then new ones wait for it, or go unrecorded if it has gone."""
MORE_FAILURES = 100
"""So many failed cases get a flow run beyond `max_subflows`."""


class Subflows:
    """Cases can be played before there is a server. `record` then catches it up."""

    def __init__(self, flow: Flow[..., Any], player: Player, model: str, settings: Settings, cache: ResultStore):
        self._flow, self._player, self._cache = flow, player, cache
        parameters = {"out": player.run.location, "model": model, "settings": settings.given()}
        self._outbox = Outbox(flow, parameters)
        self._watch: Watch | None = None
        self._open: dict[str, CaseRun] = {}
        # A hook must hear of every case.
        self._room = float("inf") if has_hooks(flow) else settings.max_subflows
        self._room_for_failures = MORE_FAILURES
        self._left_out = 0

    @property
    def unrecorded(self) -> int:
        return len(self._outbox.waiting)

    async def play(self, case: CaseRef) -> None:
        run = self._open.get(case.id) or await self._begin(case)
        try:
            played = await self._play(run)
        except Stopped:
            if not run.cancelled:
                raise
            run.ending = Cancelled(message="Running the batch again goes on from the last step.")
        else:
            self._end(run, played)
        self._open.pop(case.id, None)

    async def record(self, watch: Watch, playing: asyncio.Future[Any]) -> None:
        """Report to the server below the current flow run, until the cases are over and it knows."""
        self._watch, over = watch, asyncio.get_running_loop().create_future()
        sending = asyncio.create_task(self._outbox.send(watch, over))
        try:
            await asyncio.wait([playing])
            for run in self._open.values():
                run.ending = stopped_state(self._player)
            over.set_result(None)
            patience = PATIENCE  # For a server that has gone, and for the last records of a run that must end.
            while patience and (await asyncio.wait([sending], timeout=SECONDS))[1]:
                patience -= watch.down.is_set() or bool(self._player.gate.stop_reason)
        finally:
            sending.cancel()
        self._log_gaps()

    async def _begin(self, case: CaseRef) -> CaseRun:
        if self._room <= 0:
            self._left_out += 1
            return CaseRun(case)
        self._room -= 1
        waiting = self._outbox.waiting
        while len(waiting) >= BACKLOG and self._watch and not self._watch.down.is_set():
            await asyncio.sleep(SECONDS / 10)
        run = CaseRun(case)
        if len(waiting) < BACKLOG + 2 * self._player.gate.concurrency:
            waiting[run], self._open[case.id] = None, run
        else:
            self._outbox.lost_cases += 1
        return run

    async def _play(self, run: CaseRun) -> Played:
        player = self._player
        if run.case.id not in self._open and not player.domain.model.identity:
            return await player.play(run.case)  # Its tasks would be neither shown nor cached.

        async def unless_cancelled(step: Step) -> Replies:
            if run.cancelled:
                raise Stopped("The case was cancelled in Prefect.")
            return await perform(player, run.case, step)

        with detached_flow_run(self._flow, self._cache, run):
            return await player.play(run.case, unless_cancelled)

    def _end(self, run: CaseRun, played: Played) -> None:
        has_failed = played.result.ended == "failed"
        if run.case.id not in self._open:
            if not (has_failed and self._room <= 0 < self._room_for_failures):
                return
            self._room_for_failures -= 1
            self._left_out -= 1
            self._outbox.waiting[run] = None
        run.report, run.ending = played.report, case_state(played.result, self._player)
        message = f"{(run.ending.message or 'Done').rstrip('.')}. It took {played.result.seconds:.1f} s."
        run.log(f"{message} The report is under Artifacts.", logging.ERROR if has_failed else logging.INFO)

    def _log_gaps(self) -> None:
        logger, outbox = get_run_logger(), self._outbox
        if self._left_out > 0:
            cases = counted(self._left_out, "case")
            logger.info("%s past settings.max_subflows got no flow run. The run folder has every case.", cases)
        if (lost := outbox.lost_cases + len(outbox.waiting)) or outbox.lost_steps:
            what = f"{counted(lost, 'case')} and {counted(outbox.lost_steps, 'step')} of other cases"
            logger.warning("Prefect could not record %s. The run folder is whole.", what)
