"""Replay checks today's code against a trace. Fork goes on live from one of its steps."""

import asyncio
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..authoring.domain import Domain, Questions
from ..authoring.registry import build_domain
from ..deciders.base import Decider
from ..deciders.finding import as_decider
from ..errors import InputError, describe
from ..questions.answers import ChoiceAnswer
from ..questions.picks import Pick
from ..runs.folder import Run
from ..runs.journal import REQUESTS
from ..runs.locations import Location, local_copy, open_folder
from ..runs.log import Log
from ..runs.record import CaseRecord, Outcome
from ..runs.trace import TRACE, StepRecord, Trace
from .batch import Batch
from .cases import Fingerprint, load


@dataclass(frozen=True)
class Replay:
    steps: int
    """How many recorded steps the code still agrees with."""
    difference: str | None = None
    """The first step where it does not, and why."""
    outcome: Outcome | None = None
    """What the code makes of the last state, if the case is over there."""
    changed_files: tuple[str, ...] = ()


def replay(
    case: Location, trace: Location, *, domain: Domain[Any, Any] | None = None, steps: int | None = None
) -> Replay:
    """Check that the code asks each recorded question and offers each pick. Asks no model and runs no transition."""
    record, recorded = _open(trace)
    header, given = recorded.header, record.case_row() or local_copy(str(case))
    if isinstance(given, Path) and not given.is_dir():
        raise InputError(f"{case} is not a folder. Name the case's folder first, then its trace.")
    domain = domain.for_model(header.model) if domain else build_domain(header.domain, header.model)
    changed = tuple(Fingerprint.of(given, domain).changed_since(header))
    loaded, result = load(given, domain), record.result()
    checked = recorded.steps[:steps]
    for done, stored in zip(range(len(checked) + 1), recorded.states(), strict=False):
        try:
            state = domain.state_type.model_validate(stored)
            questions = domain.questions(loaded, state)
        except Exception as error:
            return Replay(done, f"Step {done + 1}: {describe(error)}", None, changed)
        if done < len(checked) and (difference := _difference(checked[done], questions)):
            return Replay(done, f"Step {done + 1}: {difference}.", None, changed)
    if questions and steps is None and result and result.ended == "done":
        return Replay(done, f"Step {done + 1}: the case was over, but the code asks {list(questions)}.", None, changed)
    return Replay(done, None, None if questions else domain.outcome(loaded, state), changed)


def forked_batch(
    case: Location, trace: Location, steps: int, out: Location, decider: Decider, domain: Domain[Any, Any] | None = None
) -> Batch:
    """A batch whose one case already holds the first `steps` steps of a trace."""
    record, recorded = _open(trace)
    if not 0 <= steps <= len(recorded.steps):
        raise InputError(f"{trace} has {len(recorded.steps)} steps, so a fork can keep 0 to that many, not {steps}.")
    checked = replay(case, trace, domain=domain, steps=steps)
    if checked.difference:
        raise InputError(f"{trace} cannot be forked there. {checked.difference}")
    if checked.changed_files:
        raise InputError(f"{case} has changed since the trace ({', '.join(checked.changed_files)}). Run it afresh.")
    origin = recorded.header.domain
    batch = Batch([case], out, decider, domain or origin.reference, options=origin.options)
    if record.case_row():
        batch.cases = batch.cases.only([id for id in batch.cases.ids if id == recorded.header.case.partition("~")[0]])
        if not batch.cases:
            raise InputError(f"{case} no longer holds the row {recorded.header.case}. Name the dataset that was run.")
        if Fingerprint.of(batch.player.input_of(batch.cases[0]), batch.domain).changed_since(recorded.header):
            raise InputError(f"{batch.cases[0].source} has changed since the trace. Run it afresh.")
    if batch.run.exists():
        raise InputError(f"{out} already holds a run. Fork into a new folder, or go on with `run {case} --out {out}`.")
    target, info = batch.run.case(batch.cases[0].id).folder, batch.info()
    batch.run.folder.make_private()
    batch.run.save(info.model_copy(update={"forked_from": recorded.header.case}))
    update = {"case": batch.cases[0].id, "source": batch.cases[0].source, "model": decider.model}
    header = recorded.header.model_copy(update=update | {"definition_hash": info.definition_hash})
    trace_log, request_log = Log(target, TRACE), Log(target, REQUESTS)
    for exchange in record.exchanges():
        if exchange.step <= steps:
            request_log.append_now(replace(exchange, cached=exchange.reply is not None, billed=None))
    for line in (header, *recorded.steps[:steps]):
        trace_log.append_now(line)
    return batch


def fork(
    case: Location,
    trace: Location,
    steps: int,
    *,
    out: Location,
    model: Decider | str = "local",
    domain: Domain[Any, Any] | None = None,
) -> Run:
    """Keep a trace's first `steps` steps, and go on from there with `model`, in the new run folder `out`."""
    decider = as_decider(model)
    return asyncio.run(forked_batch(case, trace, steps, out, decider, domain).complete())


def _open(trace: Location) -> tuple[CaseRecord, Trace]:
    folder = open_folder(str(trace).removesuffix(TRACE) or ".")
    record = CaseRecord(folder, folder.location.rpartition("/")[2])
    if (recorded := record.trace()) is None:
        raise InputError(f"{trace} is not a trace. Name RUN/cases/ID/{TRACE}, or its folder.")
    return record, recorded


def _difference(step: StepRecord, questions: Questions) -> str | None:
    then = {id: question.type for id, question in step.questions.items()}
    now = {id: question.type for id, question in questions.items()}
    for id in then | now:
        if then.get(id) != now.get(id):
            return f"the question {id!r} was {then.get(id, 'not asked')} and is now {now.get(id, 'not asked')}"
    for id, answer in step.answers.items():
        question = questions[id]
        offered = question.choices if isinstance(question, Pick) else getattr(question, "options", ())
        if isinstance(answer, ChoiceAnswer) and answer.choice not in offered:
            return f"{id!r} no longer offers {answer.choice!r}, which was picked"
    return None
