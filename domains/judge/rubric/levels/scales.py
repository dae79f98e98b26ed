"""Whether some drafts make a scale, and the levels that they then are."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from switch_tasks import InputError

from ...documents.contents import tidy
from ..items import Level
from ..names import OVERALL, quoted
from .drafts import Draft, level_cell

NOT_APPLICABLE = re.compile(r"(n/a|na|not applicable)\b\W*", re.IGNORECASE)
NOTHING = re.compile(r"[\W_]*|[xX✓✔☐]|n/?a", re.IGNORECASE)
"""A cell that describes no level."""
_NO_SUBJECT = re.compile(
    r"(\W*(grading|scoring|rating|marking|holistic|performance"
    r"|scale|key|legend|levels?|scores?|guide|bands|criteria|sheet\d*)\b)*\W*"
    r"|.*\b(rubric|each (criterion|item))\b.*",
    re.IGNORECASE,
)


def are_levels(drafts: Sequence[Draft]) -> bool:
    """Whether there are enough, and no unusual name recurs, as in "Rater (1)" and "Rater (2)"."""
    unknown = Counter(draft.label for draft in drafts if draft.label and draft.rank is None)
    are_letters = all(len(draft.label) == 1 and draft.score is None for draft in drafts)
    return len(drafts) > (2 if are_letters else 1) and all(count == 1 for count in unknown.values())


def is_graded(drafts: Sequence[Draft]) -> bool:
    """Whether all have scores, which only rise or only fall."""
    scores = _scores(drafts)
    steps = list(pairwise(scores))
    return len(scores) == len(drafts) > 1 and (all(a < b for a, b in steps) or all(a > b for a, b in steps))


def are_named_levels(drafts: Sequence[Draft]) -> bool:
    """Whether at least half have the usual names, each its own, and in an order."""
    named = [draft for draft in drafts if draft.rank is not None]
    are_distinct = len({draft.label.casefold() for draft in named}) == len(named)
    are_scored = all(draft.score is not None for draft in drafts)
    are_ranked = len({draft.rank for draft in named}) > 1 if are_scored else _direction(named) != 0
    return 2 * len(named) >= len(drafts) and are_distinct and are_ranked


def are_deductions(drafts: Sequence[Draft]) -> bool:
    """Levels such as 0, -1 and -3 are those of a penalty."""
    scores = _scores(drafts)
    return bool(scores) and min(scores) < 0 and max(scores) <= 0


def described(headings: Sequence[Draft], cells: Sequence[str]) -> list[Draft]:
    """A grid's row. Cells may give their own points, and an empty one is a level that this row does not have."""
    filled = [(heading, cell) for heading, cell in zip(headings, cells, strict=True) if not NOTHING.fullmatch(cell)]
    own = [draft for heading, cell in filled if (draft := _with_own_points(heading, cell))]
    if len(own) == len(filled) and is_graded(own) and not _only_count_faults(own):
        return own
    if len(filled) > 1:
        return [replace(heading, description=cell) for heading, cell in filled]
    return [replace(each, description=dict(filled).get(each, "")) for each in headings] if filled else []


def _with_own_points(heading: Draft, cell: str) -> Draft | None:
    """A percentage alone describes the work. Below a heading that has points, so does a number with no unit."""
    draft = level_cell(cell)
    if draft is None or ("%" in cell and not draft.description):
        return None
    is_points = heading.score is None or (draft.has_unit and "%" not in cell)
    return replace(draft, label=heading.label or draft.label) if is_points else None


def _only_count_faults(drafts: Sequence[Draft]) -> bool:
    """As "0" under Excellent and "3-5" under Poor do."""
    return _is_upside_down(drafts) and not any(draft.description or draft.has_unit for draft in drafts)


def _is_upside_down(drafts: Sequence[Draft]) -> bool:
    """Whether the better names have fewer points."""
    return is_graded(drafts) and _direction(sorted(drafts, key=lambda draft: draft.score or 0)) < 0


def scale(drafts: Sequence[Draft], notes: list[str]) -> tuple[Level, ...]:
    drafts = [draft for draft in drafts if not NOT_APPLICABLE.match(draft.label)]
    scores = _scores(drafts)
    if any(draft.is_range for draft in drafts):
        notes.append("A level with a range of points earns the top of its range.")
    if _is_upside_down([draft for draft in drafts if draft.is_unmistakable]):
        notes.append("Its better levels have the lower points, and so earn less. If 1 is the best, number them anew.")
    if not scores:
        scores = _assumed_scores(drafts)
        named = ", ".join(f"{draft.label} {score:g}" for draft, score in zip(drafts, scores, strict=True))
        notes.append(f"Levels with no points were scored {named}. To change that, write them as in 'Good (3)'.")
    elif unscored := next((draft for draft in drafts if draft.score is None), None):
        raise InputError(f"the level {quoted(unscored.label or unscored.description)} has no score. Give it one.")
    if are_deductions(drafts):
        scores = [-score for score in scores]
    levels = []
    for draft, score in zip(drafts, scores, strict=True):
        description = draft.description or draft.label or f"{score:g} on a scale of {min(scores):g} to {max(scores):g}"
        levels.append(Level(score=score, description=tidy(description), label=tidy(draft.label) or None))
    return tuple(levels)


def top_score(drafts: Sequence[Draft]) -> float:
    with suppress(InputError):  # which is raised again where it can name the item
        return max(level.score for level in scale(drafts, []))
    return 1


def condition(drafts: Sequence[Draft]) -> str | None:
    """An item's `applies_if`, from a level that says when the item does not apply."""
    for draft in drafts:
        if (found := NOT_APPLICABLE.match(draft.label)) and (said := draft.description or draft.label[found.end() :]):
            return f"This is not true of the answer: {said}"
    return None


def title_of_scale(title: str) -> str:
    """The criterion of the levels under a title. One such as "Scoring guide" names none."""
    return OVERALL if _NO_SUBJECT.fullmatch(title) else title.strip(": ")


def _scores(drafts: Sequence[Draft]) -> list[float]:
    return [draft.score for draft in drafts if draft.score is not None]


def _direction(drafts: Sequence[Draft]) -> int:
    """1 if their names run from the worst to the best, -1 the other way, and 0 if they do neither."""
    ranks = [draft.order for draft in drafts if draft.order is not None]
    if len(set(ranks)) < 2 or {ranks[0], ranks[-1]} != {min(ranks), max(ranks)}:
        return 0
    return 1 if ranks[0] < ranks[-1] else -1


def _assumed_scores(drafts: Sequence[Draft]) -> list[float]:
    """One point a step. The bottom earns 1, as on most grids, or 0 if its name says that nothing is there."""
    if not (direction := _direction(drafts)):
        raise InputError("its levels have no scores, and their names do not give their order. Give each a score.")
    bottom = 0 if len(drafts) == 2 or any(draft.order == 0 for draft in drafts) else 1
    scores: list[float] = list(range(bottom, bottom + len(drafts)))
    return scores[::direction]
