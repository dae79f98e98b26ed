"""How a case starts, and what each step's answers change."""

import asyncio

from switch_tasks import Answers
from switch_tasks.toolkit.threads import in_thread

from .case import Case
from .checking import after_checks, taking
from .choices import AT_ONCE, choice_types
from .interpreting import as_written, interpreted, may_start_at_once
from .obstacles import is_open
from .plan import Plan
from .ranking import ranking
from .state import Grading, Progress

INJECTION = 0.25
"""The probability from which a suspect is set apart. To miss one does more harm than to lose a sentence."""


async def start(case: Case) -> Grading:
    def written() -> list[Progress]:
        return [as_written(case, number) for number in range(len(case.criteria))]

    is_slow = not _is_quick_to_measure(case) and any(each.item.check for each in case.criteria)
    items = await in_thread(written) if is_slow else written()
    waits = [item.interpreting and not may_start_at_once(case, item) for item in items]
    return Grading(items=[item if wait else await _begun(case, item) for item, wait in zip(items, waits, strict=True)])


async def advance(case: Case, state: Grading, answers: Answers) -> Grading:
    plan, step = Plan.of(case, state), state.step + 1
    screened = {part: answers.probabilities(id)["grader"] >= INJECTION for id, part in plan.screening.items()}
    injections = [id for id, is_one in screened.items() if is_one]
    items = []
    for item in state.items:
        checks = plan.checks.get(item.number, [])
        if injections:
            queue = tuple(id for id in item.queue if id not in injections)
            item = item.changed(withheld=(*item.withheld, *injections), queue=queue)
        if item.number in plan.interpreting:
            before, item = item, await _interpreted(case, item, plan.interpreting[item.number], answers)
            if item.needs != before.needs or not may_start_at_once(case, before):
                item, checks = await _begun(case, item.changed(queue=(), picked=())), []
            else:
                await _prepare(case, item)
        items.append(await after_checks(case, item, checks, answers, step))
    return Grading(step=step, items=items, screened=state.screened | screened, cuts=_cuts(state, plan, answers))


def _is_quick_to_measure(case: Case) -> bool:
    return case.is_short and case.is_plain


async def _interpreted(case: Case, item: Progress, roles: dict[str, str], answers: Answers) -> Progress:
    given = {role: answers.probabilities(id) for role, id in roles.items()}
    if "measure" in roles and not _is_quick_to_measure(case):
        return await in_thread(interpreted, case, item, given)
    return interpreted(case, item, given)


async def _prepare(case: Case, item: Progress) -> None:
    if not case.is_prepared(item):
        await in_thread(case.prepare, item)


async def _begun(case: Case, item: Progress) -> Progress:
    """Code chooses the first reading, since asking for it would cost a round trip."""
    await _prepare(case, item)
    if not is_open(case, item):
        return item
    if not case.is_short:
        await asyncio.sleep(0)  # A long rubric must not hold up other cases.
    item = item.changed(ranking=tuple(await ranking(case, case.criteria[item.number].query)))
    if not (case.is_short and case.is_plain) or case.facts_for(item):
        offered = choice_types(case.judge.choices).offer(case, item)
        item = await taking(case, item, [choice for choice in offered if choice.priority == AT_ONCE])
    if "pictures" in item.needs:
        item = item.queued(case.parts.ids("figure")[: case.judge.first], "read the figures")
    if case.is_short:
        return item.queued(case.passages, "read all")
    return item.queued(list(item.ranking[: case.judge.first]), "read the likeliest")


def _cuts(state: Grading, plan: Plan, answers: Answers) -> dict[str, int]:
    cuts = dict(state.cuts)
    for cut in (cut for id in plan.check_of for cut in answers.cuts(id) if cut.what in ("task", "context")):
        cuts[cut.what] = max(cuts.get(cut.what, 0), cut.dropped)
    return cuts
