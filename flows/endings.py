"""The states that flows end in, and what they may say to the server."""

import re
import traceback
from collections.abc import Awaitable
from typing import Any

from prefect import State
from prefect.states import Cancelled, Completed, Crashed, Failed

from switch_tasks import InputError, Result
from switch_tasks.engine.player import Player
from switch_tasks.engine.reports import headline
from switch_tasks.errors import INTERRUPTED

from .settings import Settings

CANCELLED = "The run was cancelled in Prefect."
SUSPENDED = "The run was paused in Prefect."
TERMINATED = "The process was told to end."
GIVEN_UP = "Prefect took the run for ended."
CANNOT_START = "A worker could not start."
"""Why a batch stopped."""

_STATE_AFTER = {
    CANCELLED: Cancelled, SUSPENDED: Cancelled, INTERRUPTED: Cancelled, TERMINATED: Crashed, GIVEN_UP: Crashed,
}  # fmt: skip
_FIELDS = {f"--{name.replace('_', '-')}": f"settings.{name}" for name in Settings.model_fields}
_FIELDS |= {"--limit": "settings.limits", "--out": "`out`", "--model": "`model`"}
LONGEST_REASON = 300


def stop_reason(player: Player) -> str:
    """Unless the words are our own, they are a service's, which can quote a document."""
    reason = player.gate.stop_reason or TERMINATED
    if player.evidence or player.gate.out_of_money or reason in _STATE_AFTER or reason.startswith(CANNOT_START):
        return with_field_names(reason)
    return "The run had to stop. The reason is in the run folder's run.json."


def stopped_state(player: Player, more: str = "") -> State[Any]:
    ending = _STATE_AFTER.get(player.gate.stop_reason or TERMINATED, Failed)
    return ending(message=f"{stop_reason(player)} {more}".strip())


def in_brief(result: Result, player: Player) -> str:
    """With no leading path, since the UI shows only the start of a message."""
    text = headline(result, player.domain, evidence=player.evidence)
    return with_field_names(text.replace(f"{result.source}/", "").replace(result.source, result.case))[:LONGEST_REASON]


def case_state(result: Result, player: Player) -> State[Any]:
    message = in_brief(result, player)
    return Failed(message=message) if result.ended == "failed" else Completed(message=message, data=result)


def with_field_names(message: str) -> str:
    """Errors name the command line's options. A flow has parameters in their place."""
    return re.sub(r"(?<![\w/-])--[a-z][a-z-]*", lambda flag: _FIELDS.get(flag[0], flag[0]), message)


async def guarded(work: Awaitable[State[Any]], settings: Settings) -> State[Any]:
    """A wrong call ends in one plain message. A bug's traceback can quote a document, so it counts as evidence."""
    try:
        return await work
    except InputError as error:
        return Failed(message=with_field_names(str(error)))
    except Exception as error:
        if settings.may_quote():
            raise
        traceback.print_exc()
        return Failed(message=f"{type(error).__name__}. The details are in the output of the process.")
