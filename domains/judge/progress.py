"""How a case starts, and what each step's answers change."""

import asyncio
from collections import defaultdict

from switch_tasks import Answers, Choice, awaited

from .case import Case, Criterion
from .checks import Check, Plan, bans_to_check
from .choices import AT_ONCE, STOP, choice_types
from .ranking import ranking
from .state import Grading, Move, Progress
from .views import ids_in


async def start(case: Case) -> Grading:
    return Grading(items=[await _begun(case, number, criterion) for number, criterion in enumerate(case.criteria)])


async def _begun(case: Case, number: int, criterion: Criterion) -> Progress:
    """Code chooses the first reading, since asking for it would cost a round trip."""
    item, demands = Progress(number=number), criterion.demands
    if case.is_empty or criterion.wrong_length or (demands.visual and not case.whole(criterion)):
        return item
    await asyncio.sleep(0)  # A long rubric must not hold up other cases.
    item = item.model_copy(update={"ranking": await ranking(case, criterion.item.criterion)})
    first = case.of_kind("text") if case.is_short else item.ranking[: case.judge.first]
    if any(ban.opposite for ban in bans_to_check(case, criterion)):
        suspects = case.whole(criterion) if case.is_short and not demands.visual else [] if demands.visual else first
        item = item.model_copy(update={"suspects": suspects})
    if criterion.claim:
        types = choice_types(case.judge.choices)
        for choice in list(types.offer(case, item)):
            if choice.priority == AT_ONCE:
                item = await awaited(types.take(case, item, choice))
        item = item.queued(first, "read all" if case.is_short else "read the likeliest")
    return item


async def advance(plan: Plan, answers: Answers) -> Grading:
    checks: dict[int, dict[int, Check]] = defaultdict(dict)
    for check in plan.checks.values():
        checks[check.item][id(check)] = check
    step, items = plan.state.step + 1, list(plan.state.items)
    for number, own in checks.items():
        item = await _after_seeking(plan.case, items[number], list(own.values()), answers, step)
        items[number] = _after_sweeping(
            plan.case, item, [c for c in own.values() if "breaks" in c.roles], answers, step
        )
    return Grading(step=step, items=items)


async def _after_seeking(case: Case, item: Progress, checks: list[Check], answers: Answers, step: int) -> Progress:
    judge, roles = case.judge, {role: id for check in checks for role, id in check.roles.items()}
    check = next((check for check in checks if "meets" in check.roles), None)
    if check is None or not (sent := _sent(check, "meets", answers)):
        return item
    p = min(
        [answers.p(roles[role]) for role in ("meets", "addresses") if role in roles]
        + [1 - answers.p(roles[role]) for role in ("misses", "denies") if role in roles]
    )
    found = [id for id in _pointed_out(roles.get("where"), answers) if id in sent]
    p = p if any(case.parts[id].kind != "source" for id in sent) else 0
    # A check that saw the best evidence so far replaces the earlier ones. One that did not can only add to them.
    replaces = item.support is None or p > item.support or sent[-1] in item.evidence
    queue = [id for id in item.queue if id not in sent]
    update = {
        "support": p if replaces else item.support,
        "evidence": list(dict.fromkeys([*found, *item.evidence] if replaces else [*item.evidence, *found])),
        "read": list(dict.fromkeys([*item.read, *sent])),
        "queue": queue,
        "picked": item.picked if queue else [],
        "rounds": item.rounds + (not queue),
    }
    item = _moved(item.model_copy(update=update), step, item.picked, [id for id in sent if id not in item.read])
    if item.p >= judge.sure or (item.breach or 0) >= judge.threshold:
        return item.model_copy(update={"queue": [], "picked": []})
    if not queue and "next" in roles and item.p >= judge.hopeless:
        types = choice_types(judge.choices)
        for choice in _taken(case, item, roles["next"], answers):
            item = await awaited(types.take(case, item, choice))
    return item


def _taken(case: Case, item: Progress, id: str, answers: Answers) -> list[Choice]:
    """The model's pick and, since a round trip costs more than a passage, its runners-up."""
    if answers.choice(id) == STOP:
        return []
    offered = {choice.key: choice for choice in choice_types(case.judge.choices).offer(case, item)}
    keys = [key for key in _pointed_out(id, answers) if key in offered and key != STOP]
    return [offered[key] for key in keys[: case.judge.takes]]


def _after_sweeping(case: Case, item: Progress, checks: list[Check], answers: Answers, step: int) -> Progress:
    checks = [check for check in checks if _sent(check, "breaks", answers)]
    if not checks:
        return item
    worst = max(checks, key=lambda check: answers.p(check.roles["breaks"]))
    p, sent = answers.p(worst.roles["breaks"]), _sent(worst, "breaks", answers)
    cut = {id for check in checks for id in set(check.shown).difference(_sent(check, "breaks", answers))}
    swept = [id for check in checks for id in check.shown if id not in cut]
    update: dict[str, object] = {
        "breach": max(p, item.breach or 0),
        "swept": list(dict.fromkeys([*item.swept, *swept])),
        "suspects": [],
    }
    if "breaks-where" in worst.roles:
        if p >= case.judge.threshold or not item.breaches or item.p < case.judge.threshold:
            update["breaches"] = [id for id in _pointed_out(worst.roles["breaks-where"], answers) if id in sent][
                : case.judge.evidence
            ]
    elif p >= case.judge.threshold:
        update |= {"suspects": sent, "breaches": []}  # The next step finds the place.
    did = "check the likeliest against the ban" if item.suspects and not case.is_short else "check all against the ban"
    return _moved(item.model_copy(update=update), step, [did], swept if item.suspects else [])


def _sent(check: Check, role: str, answers: Answers) -> list[str]:
    """A view that had to shrink may have left parts out."""
    shown = ids_in(answers.view(check.roles[role]))
    return [id for id in check.shown if id in shown]


def _pointed_out(id: str | None, answers: Answers) -> list[str]:
    if id is None:
        return []
    probabilities, choice = answers.probabilities(id), answers.choice(id)
    return sorted(probabilities, key=lambda key: (key != choice, -probabilities[key]))


def _moved(item: Progress, step: int, did: list[str], read: list[str]) -> Progress:
    return item.model_copy(update={"moves": [*item.moves, Move(step=step, did=did, read=read, p=round(item.p, 4))]})
