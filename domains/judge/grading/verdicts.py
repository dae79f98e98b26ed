"""From what was read for an item to its verdict. No reason quotes a document."""

from dataclasses import dataclass, replace

from ..rubric import Verdict
from .case import Case
from .obstacles import is_settled_by_code, obstacle
from .plan import Plan
from .state import Progress

UNKNOWN = 0.5
"""The probability given to an undecided item."""
NAMED = 3
"""The most unreadable files that a reason names."""


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    p: float
    """That it is met or, with levels, that it has the top one."""
    reason: str | None = None
    doubtful: bool = False
    level: float | None = None
    level_p: float = 1
    by_model: bool = False
    """Whether the model's probability for the criterion decided it."""

    @property
    def confidence(self) -> float:
        """The probability of this very verdict or level."""
        if self.level is not None:
            return self.level_p
        return self.p if self.verdict == "met" else 1 - self.p


def ruling(plan: Plan, item: Progress, condition: Progress | None) -> Ruling:
    own = _ruling(plan, item)
    if condition is None or condition.dismissed or plan.case.is_empty(item):
        return own
    applies = _ruling(plan, condition)
    if applies.verdict == "met":
        return replace(own, doubtful=own.verdict != "undecided" and (own.doubtful or applies.doubtful))
    implied, is_penalty = plan.case.criteria[condition.number].implied, plan.case.criteria[item.number].item.weight < 0
    harmless: Verdict = "unmet" if is_penalty else "met"
    if implied and own.verdict == harmless:
        return own
    if applies.verdict == "undecided":
        return _undecided(f"It is not known whether it applies. {applies.reason}")
    if not implied:
        return Ruling("not applicable", applies.p, "What it applies to is not so.", applies.doubtful)
    return Ruling(harmless, applies.p if is_penalty else 1 - applies.p, "Its condition is not so.", applies.doubtful)


def _ruling(plan: Plan, item: Progress) -> Ruling:
    case, levels = plan.case, plan.case.criteria[item.number].item.levels
    if case.is_empty(item):
        return Ruling("unmet", 0, "The answer is empty.", level=levels[0].score if levels else None)
    if is_settled_by_code(item):
        return _by_code(case, item)
    if case.is_broken(item) and not _unread_source(case, item):
        return _by_model(case, item, "A part of the answer goes against it.")
    doubt = obstacle(case, item) or ("The case reached its step limit." if plan.is_unfinished(item) else None)
    if item.support is None:
        doubt = doubt or _unread(case, item, figures=True) or "The answer has no text to check."
    if doubt:
        return _undecided(doubt)
    found = _at_a_level(case, item) if levels else _by_model(case, item, item.measured.said if item.measured else None)
    doubt = (_doubt_of_a_pass(case, item) if found.verdict != "unmet" else None) or (
        _doubt_of_a_fail(case, item) if found.verdict != "met" else None
    )
    return _undecided(doubt) if doubt else found


def _undecided(reason: str) -> Ruling:
    return Ruling("undecided", UNKNOWN, reason)


def _by_code(case: Case, item: Progress) -> Ruling:
    assert item.measured
    if doubt := _unread(case, item, figures=False) or _unseen_scans(case, item):
        return _undecided(doubt)
    measured = item.measured
    sure = (1 + measured.p) / 2  # By a wrong measure, code would still be right half the time.
    doubtful = measured.p < UNKNOWN + case.judge.doubt
    return Ruling("met" if measured.holds else "unmet", sure if measured.holds else 1 - sure, measured.said, doubtful)


def _by_model(case: Case, item: Progress, reason: str | None) -> Ruling:
    p, met = case.calibrated(item, item.p), case.passes(item, item.p) and not case.is_broken(item)
    is_guess = item.measured is not None and item.measured.holds is None
    doubtful = (p if met else 1 - p) < UNKNOWN + case.judge.doubt or is_guess
    return Ruling("met" if met else "unmet", p, reason, doubtful, by_model=True)


def _at_a_level(case: Case, item: Progress) -> Ruling:
    own, calibration = case.criteria[item.number].item, case.judge.calibration
    ps = calibration.level_probabilities(own.criterion, item.levels) if calibration else item.levels
    by_score = own.by_score(ps)
    score = max(by_score, key=by_score.__getitem__)
    reason = "Parts of the answer are on different levels. This is the lowest." if item.uneven else None
    doubtful = by_score[score] < UNKNOWN + case.judge.doubt or item.uneven
    return Ruling(
        own.verdict_at(score), by_score[own.levels[-1].score], reason, doubtful, score, by_score[score], by_model=True
    )


def _doubt_of_a_pass(case: Case, item: Progress) -> str | None:
    """Finding something settles it. Finding nothing against it does so only if nothing was left unseen."""
    if not item.everywhere:
        return _unread(case, item, figures=False) if item.measured else None
    if doubt := _unread(case, item, figures=True) or _unread_source(case, item):
        return doubt
    may_have_charts = case.has_pictures or any(each.format in ("pdf", "slides") for each in case.documents)
    if _is_about_pictures(case, item) and not case.sees and may_have_charts:
        return "It is about every picture, and the model is shown no images."
    return None


def _doubt_of_a_fail(case: Case, item: Progress) -> str | None:
    """Why not finding it does not show that it is absent."""
    pictorial = "pictures" in item.needs
    if doubt := _unread(case, item, figures=pictorial or case.rests_on_absence(item)) or _unread_source(case, item):
        return doubt
    if pictorial and not case.sees and case.has_pictures:
        return "The text does not show it. A picture may, and the model is shown no images."
    return _unseen_scans(case, item)


def _is_about_pictures(case: Case, item: Progress) -> bool:
    criterion = case.criteria[item.number]
    return "pictures" in item.needs or (criterion.item.needs is None and "picture" in criterion.wording.hints)


def _unseen_scans(case: Case, item: Progress) -> str | None:
    seen = {*item.read, *item.swept}.issuperset(case.parts.scans)
    return None if seen else "Some scanned pages or image files were not looked at."


def _unread(case: Case, item: Progress, *, figures: bool) -> str | None:
    unread = case.parts.unread(figures_read=figures and case.reads_figures(item))
    return _depends_on([each.name for each in unread if figures or not each.figure])


def _unread_source(case: Case, item: Progress) -> str | None:
    sources = case.parts.sources if "sources" in item.needs else []
    reference = case.materials.reference if "reference" in item.needs else []
    return _depends_on([each.name for each in (*sources, *reference) if each.unreadable])


def _depends_on(names: list[str]) -> str | None:
    more = f" and {len(names) - NAMED} more" if len(names) > NAMED else ""
    return f"It may depend on what could not be read: {', '.join(names[:NAMED])}{more}." if names else None
