"""From what was read for an item to its verdict. No reason quotes a document."""

from typing import Literal, NamedTuple

from .case import Case
from .criteria import Criterion
from .obstacles import obstacle
from .state import Progress

UNKNOWN = 0.5
"""The probability given to an undecided item."""
NAMED = 3
"""The most unreadable files that a reason names."""


class Verdict(NamedTuple):
    verdict: Literal["met", "unmet", "undecided"]
    p: float
    reason: str | None


def verdict_of(case: Case, item: Progress, *, unfinished: bool) -> Verdict:
    criterion, threshold = case.criteria[item.number], case.judge.threshold
    if case.is_empty:
        return Verdict("unmet", 0, "The answer is empty.")
    if criterion.wrong_length:
        doubt = _unread(case, figures=False)
        return Verdict("undecided", UNKNOWN, doubt) if doubt else Verdict("unmet", 0, _counts(criterion))
    if item.is_broken(threshold) and not _unread_source(case, criterion):
        return Verdict("unmet", item.p, "A part of the answer goes against it.")
    passes = item.p >= threshold
    doubt = obstacle(case, criterion) or ("The case reached its step limit." if unfinished else None)
    doubt = doubt or _nothing_checked(case, criterion, item)
    doubt = doubt or (_doubt_of_a_pass if passes else _doubt_of_a_fail)(case, criterion, item)
    if doubt:
        return Verdict("undecided", UNKNOWN, doubt)
    return Verdict("met" if passes else "unmet", item.p, _counts(criterion))


def _nothing_checked(case: Case, criterion: Criterion, item: Progress) -> str | None:
    if (criterion.claim and item.support is None) or (criterion.bans and not (item.read or item.swept)):
        return _unread(case, figures=True) or "The answer has no text to check."
    return None


def _doubt_of_a_pass(case: Case, criterion: Criterion, item: Progress) -> str | None:
    """Finding a claim settles it. Finding nothing against a ban does so only if nothing was left unseen."""
    if not criterion.is_about_the_whole:
        return _unread(case, figures=False) if criterion.counts else None
    if doubt := _unread(case, figures=True):
        return doubt
    may_have_charts = case.has_pictures or any(each.format in ("pdf", "slides") for each in case.documents)
    if criterion.demands.pictorial and not case.sees and may_have_charts:
        return "It is about every picture, and the model is shown no images."
    if criterion.has_unworded_ban and not set(item.read).issuperset(case.of_kind("text")):
        return "It is about the whole answer, which is more than this model can weigh at once."
    return None


def _doubt_of_a_fail(case: Case, criterion: Criterion, item: Progress) -> str | None:
    """Why not finding the claim does not show that it is absent."""
    pictorial = criterion.demands.pictorial
    if doubt := _unread(case, figures=pictorial) or _unread_source(case, criterion):
        return doubt
    if pictorial and not case.sees and case.has_pictures:
        return "The text does not show it. A picture may, and the model is shown no images."
    if not set(item.read).issuperset(case.inventory.scans):
        return "Some scanned pages or image files were not looked at."
    return None


def _unread(case: Case, *, figures: bool) -> str | None:
    return _depends_on([each.name for each in case.inventory.unread if figures or not each.figure])


def _unread_source(case: Case, criterion: Criterion) -> str | None:
    compared = case.source_documents if "sources" in criterion.demands.needs else []
    return _depends_on([f"documents/{each.name}" for each in compared if each.unreadable])


def _depends_on(names: list[str]) -> str | None:
    more = f" and {len(names) - NAMED} more" if len(names) > NAMED else ""
    return f"It may depend on what could not be read: {', '.join(names[:NAMED])}{more}." if names else None


def _counts(criterion: Criterion) -> str | None:
    pairs = zip(criterion.counts, criterion.demands.lengths, strict=True)
    said = (
        f"Counted {count:,} {length.unit}{'' if count == 1 else 's'}." for count, length in pairs if count is not None
    )
    return " ".join(said) or None
