"""How a case starts, and what each step's answers change."""

import asyncio
from collections.abc import Sequence

from switch_tasks import Answers, Choice, awaited

from .case import Case
from .choices import AT_ONCE, STOP, choice_types
from .criteria import Criterion
from .obstacles import is_open
from .plan import Check, Plan
from .ranking import ranking
from .state import Grading, Progress
from .views import ids_in


async def start(case: Case) -> Grading:
    return Grading(items=[await _begun(case, number, criterion) for number, criterion in enumerate(case.criteria)])


async def advance(case: Case, state: Grading, answers: Answers) -> Grading:
    step, items = state.step + 1, list(state.items)
    for number, checks in Plan.of(case, state).checks.items():
        item = items[number]
        if seeks := [check for check in checks if check.purpose == "seek"]:
            item = await _after_seeking(case, item, seeks, answers, step)
        if scans := [check for check in checks if check.purpose == "scan"]:
            item = _after_scanning(case, item, scans, answers, step)
        if sweeps := [check for check in checks if check.purpose == "sweep"]:
            item = _after_sweeping(case, item, sweeps, answers, step)
        is_settled = (item.support is not None and item.support >= case.judge.enough) or item.is_broken(
            case.judge.threshold
        )
        items[number] = item.changed(queue=[], picked=[]) if is_settled else item
    return Grading(step=step, items=items)


async def _begun(case: Case, number: int, criterion: Criterion) -> Progress:
    """Code chooses the first reading, since asking for it would cost a round trip."""
    item = Progress(number=number)
    if not is_open(case, criterion):
        return item
    await asyncio.sleep(0)  # A long rubric must not hold up other cases.
    item = item.changed(ranking=await ranking(case, criterion.item.criterion))
    first = list(case.of_kind("text")) if case.is_short else item.ranking[: case.judge.first]
    if any(ban.opposite for ban in criterion.bans) and not criterion.demands.visual:
        item = item.changed(suspects=case.whole(criterion) if case.is_short else first)
    if criterion.claim:
        offered = choice_types(case.judge.choices).offer(case, item)
        item = await _taking(case, item, [choice for choice in offered if choice.priority == AT_ONCE])
        item = item.queued(first, "read all" if case.is_short else "read the likeliest")
    return item


async def _after_seeking(case: Case, item: Progress, checks: list[Check], answers: Answers, step: int) -> Progress:
    roles = {role: id for check in checks for role, id in check.roles.items()}
    sent = _sent(checks[0], "meets", answers)
    p = min(
        [answers.p(roles[role]) for role in ("meets", "addresses") if role in roles]
        + [1 - answers.p(roles[role]) for role in ("misses", "denies") if role in roles]
    )
    found = [id for id in _best_first(roles["where"], answers) if id in sent]
    # A check that saw the best evidence so far replaces the earlier ones. One that did not can only add to them.
    if item.support is None or p > item.support or any(id in sent for id in item.evidence[:1]):
        item = item.changed(support=p, evidence=_joined(found, item.evidence))
    else:
        item = item.changed(evidence=_joined(item.evidence, found))
    item = item.moved(step, item.picked, [id for id in sent if id not in item.read])
    item = item.changed(read=_joined(item.read, sent), queue=[id for id in item.queue if id not in sent])
    if item.queue:
        return item
    item = item.changed(picked=[], rounds=item.rounds + 1)
    # One reading may well miss the place. After two, a model that is sure of no is believed too.
    least = case.judge.hopeless if item.rounds == 1 else max(case.judge.hopeless, 1 - case.judge.sure)
    if "next" in roles and least <= item.p < case.judge.enough:
        return await _taking(case, item, _picks(case, item, roles["next"], answers))
    return item


def _after_scanning(case: Case, item: Progress, checks: list[Check], answers: Answers, step: int) -> Progress:
    """Windows that seem to hold the claim are queued, best first, for the full check."""
    cleared, promising = list[str](), list[str]()
    for check in sorted(checks, key=lambda check: -answers.p(check.roles["meets"])):
        sent = set(_sent(check, "meets", answers))
        is_promising = answers.p(check.roles["meets"]) >= case.judge.threshold
        (promising if is_promising else cleared).extend(id for id in check.new if id in sent)
    item = item.changed(read=_joined(item.read, cleared), scanned=True).moved(step, ["check all for it"], [])
    return item.queued(promising, "read where it seemed to be")


def _after_sweeping(case: Case, item: Progress, checks: list[Check], answers: Answers, step: int) -> Progress:
    threshold, suspects = case.judge.threshold, item.suspects
    worst = max(checks, key=lambda check: answers.p(check.roles["breaks"]))
    p, sent = answers.p(worst.roles["breaks"]), _sent(worst, "breaks", answers)
    # With several bans, a part is swept once it was sent for every one of them.
    cut = {id for check in checks for id in set(check.new).difference(_sent(check, "breaks", answers))}
    swept = [id for check in checks for id in check.shown if id not in cut]
    item = item.changed(breach=max(p, item.breach or 0), swept=_joined(item.swept, swept), suspects=[])
    if "breaks-where" in worst.roles:
        places = [id for id in _best_first(worst.roles["breaks-where"], answers) if id in sent]
        item = item.changed(breaches=places[: case.judge.evidence])
    elif p >= threshold:  # The next step finds the place.
        item = item.changed(suspects=[id for id in worst.new if id in sent], breaches=[])
    if suspects and not case.is_short:
        return item.moved(step, ["check the likeliest against the ban"], swept)
    return item.moved(step, ["check all against the ban"], swept if suspects else [])


def _picks(case: Case, item: Progress, id: str, answers: Answers) -> list[Choice]:
    """The model's pick and, since a round trip costs more than a passage, its runners-up."""
    if answers.choice(id) == STOP:
        return []
    offered = {choice.key: choice for choice in choice_types(case.judge.choices).offer(case, item)}
    keys = [key for key in _best_first(id, answers) if key in offered and key != STOP]
    return [offered[key] for key in keys[: case.judge.takes]]


async def _taking(case: Case, item: Progress, choices: list[Choice]) -> Progress:
    for choice in choices:
        item = await awaited(choice_types(case.judge.choices).take(case, item, choice))
    return item


def _sent(check: Check, role: str, answers: Answers) -> list[str]:
    """A view that had to shrink may have left parts out."""
    shown = ids_in(answers.view(check.roles[role]))
    return [id for id in check.shown if id in shown]


def _best_first(id: str, answers: Answers) -> list[str]:
    probabilities, choice = answers.probabilities(id), answers.choice(id)
    return sorted(probabilities, key=lambda key: (key != choice, -probabilities[key]))


def _joined(first: Sequence[str], second: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*first, *second]))
