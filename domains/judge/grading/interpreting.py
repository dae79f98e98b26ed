"""Questions about a criterion alone: what kind it is, how to measure it, and whether it has a condition.

They are asked of an empty view, so each distinct criterion is paid for once.
"""

from collections.abc import Mapping

from switch_tasks import ChoiceQuestion

from ..measures.findings import checked
from ..measures.proposals import Proposal
from .case import Case
from .criteria import Criterion
from .hints import is_about_the_exchange
from .state import Measured, Need, Progress

GROUP = "criteria"
KINDS: dict[str, str | None] = {
    "says": "The answer must say, contain or do something",
    "avoids": "The answer must leave something out or never do it",
    "throughout": "The whole answer must have a quality, such as tone or consistency",
    "looks": "How the pages look: layout, fonts, colours",
    "picture": "A chart or picture in the answer",
    "sources": "The answer must agree with source documents or an original",
    "reference": "The answer must agree with a reference answer",
}
CONDITIONS: dict[str, str | None] = {
    "rule": "It says which answers this criterion applies to",
    "content": "It is part of the advice or the fact that the answer must state",
}
_NEEDS: dict[str, Need] = {"looks": "images", "picture": "pictures", "sources": "sources", "reference": "reference"}
_OF_ALL: tuple[Need, ...] = ("images", "sources", "reference")
OVERRULES = 0.75
"""How sure the model must be to go against what a criterion's words suggest."""
CERTAIN = 0.9
"""And to leave most of an answer unread against their suggestion."""
AGREES = 0.55
"""How sure it must be to follow a faint hint."""
ODDS = 9
"""How much likelier the plain reading of a criterion is held to be, before the model is asked."""

Probabilities = Mapping[str, float]


def questions_about(case: Case, criterion: Criterion) -> dict[str, ChoiceQuestion]:
    """By role. Only what the rubric leaves open, and what could matter for this answer."""
    wording, questions = case.judge.questions, {}
    if criterion.implied:
        questions["condition"] = _asking(wording.condition, case.criteria[criterion.condition_of or 0], CONDITIONS)
    if proposal := criterion.proposal:
        questions["measure"] = _asking(wording.measure, criterion, _measures(proposal))
    if wording.kind and _kind_matters(case, criterion):
        questions["kind"] = _asking(wording.kind, criterion, KINDS)
    return questions


def as_written(case: Case, number: int) -> Progress:
    """An item as its rubric describes it."""
    criterion = case.criteria[number]
    item = criterion.item
    if item.check:
        holds, said = checked(item.check, case.text)
        return Progress(number=number, measured=Measured(holds=holds, said=said))
    questions = questions_about(case, criterion)
    # Where the model will not be asked, a hint is all that there is to go by.
    is_hinted = "kind" not in questions and not _is_read_whole(case) and _may_be_everywhere(criterion)
    everywhere = item.scope == "everywhere" if item.scope else is_hinted
    return Progress(number=number, interpreting=bool(questions), everywhere=everywhere, needs=item.needs or ())


def may_start_at_once(case: Case, item: Progress) -> bool:
    """Whether the first reading goes out beside these questions, as their answers are unlikely to change it."""
    criterion = case.criteria[item.number]
    is_hinted = criterion.item.needs is None and not criterion.wording.strong_hints.isdisjoint(_NEEDS)
    return not (criterion.proposal or is_hinted)


def interpreted(case: Case, item: Progress, answers: Mapping[str, Probabilities]) -> Progress:
    """`answers` are by role."""
    item = item.changed(interpreting=False)
    if "condition" in answers:
        odds = ODDS if is_about_the_exchange(case.criteria[item.number].item.criterion) else 1 / ODDS
        item = item.changed(dismissed=odds * answers["condition"]["rule"] <= answers["condition"]["content"])
    if "kind" in answers:
        item = _of_kind(case, item, answers["kind"])
    if (proposal := case.criteria[item.number].proposal) and "images" not in item.needs:
        item = item.changed(measured=_measured(case, proposal, answers["measure"]))
    return item


def _asking(template: str, criterion: Criterion, options: dict[str, str | None]) -> ChoiceQuestion:
    return ChoiceQuestion(
        template.format(criterion=criterion.described, gist=criterion.wording.gist), options, group=GROUP
    )


def _is_read_whole(case: Case) -> bool:
    return case.is_short and case.is_plain and not case.suspects


def _may_be_everywhere(criterion: Criterion) -> bool:
    return not criterion.wording.strong_hints.isdisjoint(("avoids", "throughout"))


def _kind_matters(case: Case, criterion: Criterion) -> bool:
    item, materials = criterion.item, case.materials
    if criterion.proposal and not criterion.proposal.may_ask_more:
        return False
    has_more = not case.is_plain or bool(materials.reference or materials.sources)
    may_need_more = has_more or not criterion.wording.hints.isdisjoint(_NEEDS)
    return (item.scope is None and not _is_read_whole(case)) or (item.needs is None and may_need_more)


def _of_kind(case: Case, item: Progress, ps: Probabilities) -> Progress:
    criterion, needs = case.criteria[item.number], item.needs
    if criterion.item.needs is None:
        needs = tuple(need for kind, need in _NEEDS.items() if _is_of_kind(case, criterion, kind, ps))
    if criterion.item.scope is not None:
        return item.changed(needs=needs)
    # In doubt, read more.
    if _may_be_everywhere(criterion):
        everywhere = ps["says"] < CERTAIN
    else:
        everywhere = ps["avoids"] + ps["throughout"] > 1 - case.judge.sure_of_scope
    return item.changed(needs=needs, everywhere=everywhere or not set(needs).isdisjoint(_OF_ALL))


def _is_of_kind(case: Case, criterion: Criterion, kind: str, ps: Probabilities) -> bool:
    if kind in criterion.wording.strong_hints:
        return ps["says"] < OVERRULES
    if kind in criterion.wording.hints:
        return ps[kind] >= AGREES
    # With no hint at all, an item is not left undecided for want of something that the case does not have.
    has_others = bool(case.materials.reference or case.materials.sources)
    return ps[kind] >= OVERRULES and (not case.is_plain if kind in ("looks", "picture") else has_others)


def _measures(proposal: Proposal) -> dict[str, str | None]:
    options: dict[str, str | None] = {
        f"check{n}": f"The answer {reading.statement}." for n, reading in enumerate(proposal.readings, 1)
    }
    first = proposal.readings[0].statement
    if proposal.may_be_a_part:
        options["part"] = f"One part of the answer, such as a section or the title, {first}."
    return options | {"other": "The answer states some fact or advice."}


def _measured(case: Case, proposal: Proposal, given: Probabilities) -> Measured | None:
    part = proposal.part_of(case.text)
    is_all_read = not (proposal.may_ask_more or proposal.may_be_a_part)
    other = given["other"] / (given["other"] + (1 - given["other"]) * (ODDS if is_all_read else 1))
    if other >= (OVERRULES if part else 0.5) or not proposal.readings[0].suits(part or case.text):
        return None
    missing = 0 if part else given.get("part", 0)
    if missing >= OVERRULES:
        return Measured(holds=None, said="It measures a part of the answer that code cannot find.", may_be_told=True)
    # The first reading is the plain one: "has 3 bullet points" has exactly 3.
    weights = [given[f"check{n + 1}"] * (1 if n else ODDS) for n in range(len(proposal.readings))]
    findings = [reading.test(part or case.text) for reading in proposal.readings]
    picked = weights.index(max(weights))
    holds, said = findings[picked]
    against = sum(weight for weight, each in zip(weights, findings, strict=True) if each.holds != holds)
    p = (1 - other) * (1 - missing) * (1 - against / (sum(weights) or 1))
    rest = f"The answer {proposal.readings[picked].statement}." if proposal.may_ask_more and holds else None
    return Measured(holds=holds, said=said, rest=rest, p=p)
