"""What the answers to an item's checks change."""

from collections.abc import Iterable, Sequence

from switch_tasks import Answers, Choice, ScoreAnswer, awaited

from . import views
from .asking import Check
from .case import Case
from .choices import STOP, choice_types
from .ranking import by_overlap
from .state import Progress


async def after_checks(case: Case, item: Progress, checks: list[Check], answers: Answers, step: int) -> Progress:
    """An item's checks in one step all have the same purpose."""
    # A shared view that had to shrink may hold nothing of a check, which is then asked again.
    missed = [check for check in checks if check.showing.parts and not _sent(check, answers)]
    checks = [check for check in checks if check not in missed]
    if not checks or (missed and missed[0].purpose == "seek"):
        return item
    if checks[0].purpose == "seek":
        return await _after_seeking(case, item, checks, answers, step)
    if checks[0].purpose == "scan":
        return _after_scanning(case, item, checks, answers, step)
    if "level" in checks[0].roles:
        return _after_rating_all(case, item, checks, answers, step)
    return _after_sweeping(case, item, checks, answers, step)


async def _after_seeking(case: Case, item: Progress, checks: list[Check], answers: Answers, step: int) -> Progress:
    roles = {role: id for check in checks for role, id in check.roles.items()}
    sent, levels = _sent(checks[0], answers), _levels(checks[0], answers)
    p = min(
        ([_height(levels)] if levels else [])
        + [answers.p(roles[role]) for role in ("meets", "addresses") if role in roles]
        + [1 - answers.p(roles[role]) for role in ("misses", "denies") if role in roles]
    )
    found = _places(case, item, checks[0], "where", answers)
    # A check that saw the best evidence so far replaces the earlier ones. One that did not can only add to them.
    if item.support is None or p > item.support or any(id in sent for id in item.evidence[:1]):
        best = {"support": p, "levels": levels, "evidence": _joined(found, item.evidence)}
    else:
        best = {"evidence": _joined(item.evidence, found)}
    # A whole answer that meets the criterion needs no second look for what breaks it.
    is_whole = "images" in item.needs or (case.is_short and set(sent).issuperset(item.queue) and not item.read)
    is_swept = item.everywhere and is_whole and (bool(levels) or case.passes(item, p))
    swept = _joined(item.swept, sent) if is_swept else item.swept
    new, queue = [id for id in sent if id not in item.read], tuple(id for id in item.queue if id not in sent)
    item = item.changed(**best, read=_joined(item.read, sent), swept=swept, queue=queue).moved(
        step, list(item.picked), new
    )
    if queue and case.is_short and case.criteria[item.number].item.scope is None and not item.needs:
        item = item.changed(everywhere=True)  # It was to be read whole, so its scope may never have been asked.
    is_sure = item.p >= case.judge.enough and case.passes(item, item.p)
    if queue and not is_sure:
        return item
    item = item.changed(queue=(), picked=(), rounds=item.rounds + 1)
    if is_sure or (item.everywhere and levels):
        return item
    # A breach settles what a mere "not found" would leave open, in an answer that was not all read.
    is_all_read = case.is_short and not (case.parts.unread(figures_read=False) or "images" in item.needs)
    if item.everywhere and not is_all_read and item.breach is None and not case.passes(item, p):
        item = item.changed(suspects=tuple(id for id in checks[0].showing.parts if id in sent))
    # One reading may well miss the place. After two, a model that is sure of no is believed too.
    least = case.judge.hopeless if item.rounds == 1 else max(case.judge.hopeless, 1 - case.judge.sure)
    return await _reading_on(case, item, roles.get("next"), answers) if item.p >= least else item


async def _reading_on(case: Case, item: Progress, pick: str | None, answers: Answers) -> Progress:
    judge = case.judge
    if pick:
        return await taking(case, item, _picks(case, item, pick, answers))
    if judge.questions.next or item.rounds >= judge.rounds or case.scans_for(item):
        return item
    seen = item.seen
    return item.queued([id for id in item.ranking if id not in seen][: judge.takes], "read the next likeliest")


def _after_scanning(case: Case, item: Progress, checks: list[Check], answers: Answers, step: int) -> Progress:
    """Windows that seem to hold it are queued, best first, for the full check."""

    def p(check: Check) -> float:
        levels = _levels(check, answers)
        return 1 - levels[0] if levels else answers.p(check.roles["meets"])

    cleared, promising = list[str](), list[str]()
    for check in sorted(checks, key=p, reverse=True):
        sent = set(_sent(check, answers))
        (promising if case.passes(item, p(check)) else cleared).extend(id for id in check.new if id in sent)
    doubt = max((p(check) for check in checks if not case.passes(item, p(check)) and not item.levels), default=0)
    item = item.changed(read=_joined(item.read, cleared), support=max(item.support or 0, doubt))
    item = item.moved(step, ["check all for it"], [])
    return item.changed(queue=tuple(promising), picked=("read where it seemed to be",) if promising else ())


def _after_rating_all(case: Case, item: Progress, checks: list[Check], answers: Answers, step: int) -> Progress:
    """A level that must hold everywhere is that of the weakest part. The first few passages alone count for nothing."""
    weakest = min(checks, key=lambda check: _height(_levels(check, answers)))
    rated = [_levels(check, answers) for check in checks] + ([item.levels] if item.swept else [])
    levels = min(rated, key=_height)
    uneven = item.uneven or len({each.index(max(each)) for each in rated}) > 1
    evidence = _places(case, item, weakest, "where", answers) if levels == _levels(weakest, answers) else item.evidence
    swept = _joined(item.swept, (id for check in checks for id in _sent(check, answers)))
    item = item.changed(levels=levels, support=_height(levels), uneven=uneven, swept=swept, evidence=tuple(evidence))
    return item.moved(step, ["rate all of it"], [])


def _after_sweeping(case: Case, item: Progress, checks: list[Check], answers: Answers, step: int) -> Progress:
    """A breach is first found in a window, and then on a passage."""
    asked = [check for check in checks if "breaks" in check.roles]
    worst = max(asked, key=lambda check: answers.p(check.roles["breaks"]), default=checks[0])
    was_suspected, was_broken = bool(item.suspects), case.is_broken(item)
    if asked and not was_broken:
        swept = _joined(item.swept, (id for check in asked for id in _sent(check, answers)))
        item = item.changed(breach=max(answers.p(worst.roles["breaks"]), item.breach or 0), swept=swept)
    item = item.changed(suspects=())
    if case.is_broken(item):
        places = tuple(_places(case, item, worst, "breaks-where", answers)[: case.judge.evidence])
        among = tuple(id for id in _sent(worst, answers) if id in worst.showing.parts)
        is_placed = "breaks-where" in worst.roles or len(among) == 1
        item = item.changed(breaches=places, suspects=() if is_placed else among, queue=(), picked=())
    did = "find what breaks it" if was_suspected else "check all for what breaks it"
    return item.moved(step, [did], list(item.breaches[:1]) if was_suspected else [])


def _levels(check: Check, answers: Answers) -> tuple[float, ...]:
    if "level" not in check.roles:
        return ()
    id = check.roles["level"]
    answer = answers[id]
    ps = answer.probabilities if isinstance(answer, ScoreAnswer) else list(answers.probabilities(id).values())
    return tuple(p / (sum(ps) or 1) for p in ps)


def _height(levels: Sequence[float]) -> float:
    """From 0 for the lowest level to 1 for the top one."""
    return sum(number * p for number, p in enumerate(levels)) / (len(levels) - 1)


def _places(case: Case, item: Progress, check: Check, role: str, answers: Answers) -> list[str]:
    """The parts of the answer that were sent, best first: by the model's word or, failing that, by search."""
    sent = [id for id in _sent(check, answers) if id in check.showing.parts]
    if role in check.roles:
        return [id for id in _best_first(check.roles[role], answers) if id in sent]
    ranks = {id: rank for rank, id in enumerate(item.ranking)}
    if not ranks:
        return by_overlap(case, case.criteria[item.number].query, sent)
    return sorted(sent, key=lambda id: ranks.get(id, len(ranks) if case.parts[id].kind == "text" else -1))


def _picks(case: Case, item: Progress, id: str, answers: Answers) -> list[Choice]:
    """The model's pick and, since a round trip costs more than a passage, its runners-up."""
    if answers.choice(id) == STOP:
        return []
    offered = {choice.key: choice for choice in choice_types(case.judge.choices).offer(case, item)}
    keys = [key for key in _best_first(id, answers) if key in offered and key != STOP]
    return [offered[key] for key in keys[: case.judge.takes]]


async def taking(case: Case, item: Progress, choices: list[Choice]) -> Progress:
    for choice in choices:
        item = await awaited(choice_types(case.judge.choices).take(case, item, choice))
    return item


def _sent(check: Check, answers: Answers) -> list[str]:
    return views.sent(check.showing, answers.view(next(iter(check.roles.values()))))


def _best_first(id: str, answers: Answers) -> list[str]:
    probabilities, choice = answers.probabilities(id), answers.choice(id)
    return sorted(probabilities, key=lambda key: (key != choice, -probabilities[key]))


def _joined(first: Iterable[str], second: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*first, *second]))
