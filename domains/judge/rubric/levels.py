"""Levels as people write them: `Good (3)`, `3 - Good`, `Level 3`, `7-8 points`, or a name alone."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from switch_tasks import InputError

from ..documents.contents import tidy
from . import names
from .items import Level
from .names import quoted, text_of
from .weights import weighed_line, without_emphasis

_RANKS = (  # only their order matters, and only for levels that have no points
    r"no|none|missing|absent|no evidence|not (met|yet|attempted|evident|present|done)"
    r"|unmet|fail(s|ed|ing)?|incorrect|never",
    r"poor|bad|beginn(ing|er)|novice|unsatisfactory|inadequate|unacceptable|insufficient|weak|low|minimal|deficient"
    r"|incomplete|(does not|doesn't|did not|fails to) meet|(far |well )?below( basic| average)?|rarely",
    r"needs (improvement|work|revision)|emerging|limited|marginal",
    r"fair|developing|approach(ing|es)|basic|partial(ly)?( met| meets| correct)?|average|medium|moderate|apprentice"
    r"|progressing|sometimes",
    r"satisfactory|adequate|acceptable|sufficient|pass(es|ed|ing)?|ok",
    r"good|proficient|(fully )?me(et|ets|eting|t)|competent|merit|yes|correct|complete|above average|often",
    r"very good|great|accomplished|strong|high|full",
    r"excellent|exemplary|outstanding|advanced|exceed(s|ing)|distinguished|exceptional|mastery|expert|superior"
    r"|distinction|always",
)
_RANKED = [re.compile(rf"(very )?({words})( (expectations?|standards?|credit|marks))?", re.I) for words in _RANKS]
_LETTERS = tuple("FEDCBA")
_POINTS = re.compile(
    r"(?P<open>[(\[] ?)?(?P<beyond>[<≤>≥]=? ?)?(?P<first>(?:(?<![\w ])[-−]|(?<= )[-−](?=\d))?\d{1,4}(?:[.,]\d{1,2})?)"
    r"(?: ?%?(?: ?[-–—/] ?| to )(?P<second>\d{1,4}(?:[.,]\d{1,2})?))?\+? ?"
    r"(?P<unit>%|pts?\b\.?|points?\b|marks?\b)? ?[)\]]?",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"\b(level|l|score( of)?|band|grade|rating|points?|desc(ription|riptor)?)\b|\([A-F][-+/A-F]{0,2}\)",
    re.IGNORECASE,
)
_ASKS_FOR_A_GRADE = re.compile(
    r"(score|rating|grade|level|points|marks?) ?(\(\d+( ?(-|–|to) ?\d+)?\)|\(?/ ?\d+\)?)|.*\b(total|weight|max|out of)",
    re.I,
)
_SEPARATOR = re.compile(r":|=| [-–] |—|(?<=[)\]])[. ]")
_NOTHING = re.compile(r"[\W_]*|[xX✓✔☐]|n/?a", re.IGNORECASE)
_NOT_APPLICABLE = re.compile(r"(n/a|na|not applicable)\b\W*", re.IGNORECASE)
_RANGE = re.compile(r"(\d{1,2}) ?(?:-|–|to) ?(\d{1,2})")
_LONGEST_NAME = 60
_HIGHEST_BARE = 100
_NAME = (*names.LEVEL_NAME, *names.TITLE)
_DESCRIPTION = (*names.LEVEL_TEXT, "text", "criteria", "criterion")
_NO_SUBJECT = re.compile(
    r"(\W*(grading|scoring|rating|marking|holistic|performance"
    r"|scale|key|legend|levels?|scores?|guide|bands|criteria|sheet\d*)\b)*\W*"
    r"|.*\b(rubric|each (criterion|item))\b.*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Draft:
    """A level as it was written, which may lack its score or its description."""

    label: str = ""
    score: float | None = None
    description: str = ""
    has_unit: bool = False
    """Whether its score says that it is points, as a weight would."""
    is_range: bool = False

    @property
    def rank(self) -> int | None:
        return _rank(self.label)

    @property
    def is_plainly_one(self) -> bool:
        """Whether it has points and a name, such as Poor, that no item would have."""
        return self.score is not None and self.label.casefold() in ("excellent", "good", "fair", "poor")

    @property
    def order(self) -> int | None:
        """Its rank, or that of a letter grade. A letter alone does not show that a line is a level."""
        return _LETTERS.index(self.label) + 1 if self.label in _LETTERS else self.rank


@lru_cache(maxsize=4096)
def _rank(label: str) -> int | None:
    return next((rank for rank, words in enumerate(_RANKED) if words.fullmatch(label)), None)


@lru_cache(maxsize=4096)
def level_heading(text: str) -> Draft | None:
    """A column's header or a key, if it may name a level. "Rater 2" and "Score (1-4)" do not."""
    if len(text) > _LONGEST_NAME or _ASKS_FOR_A_GRADE.match(text):
        return None
    text = re.sub(r"(?<=[a-zA-Z])(?=\d)|_|\*|\s+", " ", unicodedata.normalize("NFKC", text))
    figures = list(_POINTS.finditer(text))
    label = " ".join(_FILLER.sub(" ", _POINTS.sub(" ", text)).split()).strip(" -–—:=.,/()[]")
    if not figures:
        return Draft(label) if Draft(label).order is not None else None
    figure = max(figures, key=lambda each: (bool(each["unit"]), bool(each["open"])))
    ends = [float(end.replace(",", ".").replace("−", "-")) for end in figure.group("first", "second") if end]
    is_range = len(ends) > 1 and "/" not in figure[0]
    is_open_ended = figure["unit"] == "%" and re.search(r"[>≥+]", figure[0])
    score = 100 if is_open_ended else max(ends) if is_range else ends[0]
    if score > _HIGHEST_BARE and not (figure["unit"] or figure["open"]):  # such as a year
        return None
    draft = Draft(label, score, has_unit=bool(figure["unit"]), is_range=is_range or bool(figure["beyond"]))
    is_set_apart = (
        figure["open"] or figure["unit"] or re.search(r"[-–—:=]|^ [A-Z(]", text.replace(figure[0].strip(), ""))
    )
    return draft if is_set_apart or not label or draft.rank is not None else None


def level_line(line: str) -> Draft | None:
    """A heading and a description on one line."""
    line = without_emphasis(line)
    cuts = [found.span() for found in _SEPARATOR.finditer(line[:_LONGEST_NAME])][:2]
    drafts = [
        replace(draft, description=line[end:].lstrip(" :=").removeprefix("- ").removeprefix("– "))
        for start, end in [*cuts, (len(line), len(line))]
        if (draft := level_heading(line[:start].strip()))
    ]
    drafts = [draft for draft in drafts if draft.description or not draft.label or draft.rank is not None]
    if not drafts:  # "Clear enough (3 points)"
        weighed = weighed_line(line, bare=True)
        draft = level_heading(f"{weighed.weight} points") if weighed.weight else None
        return draft and replace(draft, description=weighed.text)
    first, *longer = drafts
    if first.score is None and first.rank is None:
        return None
    if first.score is None:  # "Good: clear enough (3 points)"
        scored = next((each for each in longer if each.score is not None), None)
        weighed = weighed_line(first.description)
        own = level_heading(f"{weighed.weight} points") if weighed.weight else None
        return scored or (replace(own, label=first.label, description=weighed.text) if own else first)
    # In "3 - Good: clear enough", the name belongs to the heading.
    return next((each for each in longer if each.description and not first.label and each.rank is not None), first)


def are_levels(drafts: Sequence[Draft]) -> bool:
    """Whether some headings, each of which may be a level, make a scale."""
    unknown = Counter(draft.label for draft in drafts if draft.label and draft.rank is None)
    are_letters = all(len(draft.label) == 1 and draft.score is None for draft in drafts)
    return len(drafts) > (2 if are_letters else 1) and all(count == 1 for count in unknown.values())


def is_graded(drafts: Sequence[Draft]) -> bool:
    """Whether their scores only rise, or only fall."""
    scores = [draft.score for draft in drafts if draft.score is not None]
    steps = list(pairwise(scores))
    return len(scores) == len(drafts) > 1 and (all(a < b for a, b in steps) or all(a > b for a, b in steps))


def are_named_levels(drafts: Sequence[Draft]) -> bool:
    """Whether at least half have the usual names, each its own, and in an order."""
    named = [draft for draft in drafts if draft.rank is not None]
    are_distinct = len({draft.label.casefold() for draft in named}) == len(named)
    are_scored = all(draft.score is not None for draft in drafts)
    are_ranked = len({draft.rank for draft in named}) > 1 if are_scored else _direction(named) != 0
    return 2 * len(named) >= len(drafts) and are_distinct and are_ranked


def _direction(drafts: Sequence[Draft]) -> int:
    """1 if their names run from the worst to the best, -1 the other way, and 0 if they do neither."""
    ranks = [draft.order for draft in drafts if draft.order is not None]
    if len(set(ranks)) < 2 or {ranks[0], ranks[-1]} != {min(ranks), max(ranks)}:
        return 0
    return 1 if ranks[0] < ranks[-1] else -1


def described(headings: Sequence[Draft], cells: Sequence[str]) -> list[Draft]:
    """A grid's row. Cells may give their own points, and an empty one is a level that this row does not have."""
    filled = [(heading, cell) for heading, cell in zip(headings, cells, strict=True) if not _NOTHING.fullmatch(cell)]
    own = [draft for _, cell in filled if (draft := level_line(cell))]
    # Below a heading's own points, "1-2" and "90%" describe the work.
    are_points = all(
        heading.score is None or (draft.has_unit and "%" not in cell)
        for draft, (heading, cell) in zip(own, filled, strict=False)
    )
    if len(own) == len(filled) and is_graded(own) and are_points:
        return [
            replace(draft, label=heading.label or draft.label) for draft, (heading, _) in zip(own, filled, strict=True)
        ]
    if len(filled) > 1:
        return [replace(heading, description=cell) for heading, cell in filled]
    return [replace(each, description=dict(filled).get(each, "")) for each in headings] if filled else []


def keyed_levels(fields: Mapping[object, object]) -> list[Draft]:
    """From keys that name levels, as in `{4: "Clear", 1: "Vague"}`; none if they do not."""
    found = [(heading, value) for key, value in fields.items() if (heading := level_heading(str(key)))]
    if not are_levels([heading for heading, _ in found]):
        return []
    if all(isinstance(value, dict) for _, value in found):
        drafts = [(heading, _entry(value)) for heading, value in found]
        return [
            replace(own, label=own.label or key.label, score=key.score if own.score is None else own.score)
            for key, own in drafts
        ]
    if not all(isinstance(value, str | int | float) and not isinstance(value, bool) for _, value in found):
        return []
    return described([heading for heading, _ in found], [str(value) for _, value in found])


def written_levels(value: object) -> list[Draft]:
    """The value of a field named `levels`: a list, a mapping, lines of text, or a range such as `1-5`."""
    if isinstance(value, str):
        if ends := _RANGE.fullmatch(value.strip()):
            return [Draft(score=score) for score in range(int(ends[1]), int(ends[2]) + 1)]
        is_json = value.lstrip().startswith(("[{", '["', "{", "[\n"))
        value = json.loads(value) if is_json else [line.strip("- ") for line in re.split(r"\n|;(?= ?\d)| \| ", value)]
    if isinstance(value, dict):
        value = [{key: each} for key, each in value.items()]
    if not isinstance(value, list | tuple):
        raise InputError(f"its levels should be a list, not {quoted(value)}.")
    return [_entry(entry) for entry in value if entry != ""]


def _entry(entry: object) -> Draft:
    if isinstance(entry, Draft):
        return entry
    if not isinstance(entry, dict):
        return level_line(tidy(str(entry))) or Draft(description=str(entry))
    fields = names.named(entry)
    if len(entry) == 1 and not fields.keys() & {*names.LEVEL_SCORE, *_NAME, *_DESCRIPTION}:
        [(key, value)] = entry.items()
        if not isinstance(value, dict):
            return _entry(f"{key}: {value}")
        return _entry({"label": key} | value)
    return level_of(fields)


def level_score(text: str) -> Draft | None:
    """From a field that holds nothing else."""
    is_number = re.fullmatch(r"-?\d{1,12}(\.\d+)?([eE][-+]?\d{1,2})?", text)
    return Draft(score=float(text)) if is_number else level_heading(text)


def level_of(fields: Mapping[str, object]) -> Draft:
    """From an object or a row with a level's score, name and description."""
    name, points = text_of(fields, _NAME) or "", text_of(fields, names.LEVEL_SCORE)
    description = ": ".join(filter(None, [text_of(fields, _DESCRIPTION), text_of(fields, ("longdescription",))]))
    if str(fields.get("na")).lower() == "true":  # autorubric's
        return Draft(name if _NOT_APPLICABLE.match(name) else f"N/A {name}")
    if points is None:
        return replace(level_heading(name) or Draft(name), description=description)
    if not (scored := level_score(points)):
        raise InputError(f"the level's score {quoted(points)} is not a number.")
    return replace(scored, label=name or scored.label, description=description)


def condition(drafts: Sequence[Draft]) -> str | None:
    """An item's `applies_if`, from a level that says when the item does not apply."""
    for draft in filter(_is_not_applicable, drafts):
        if said := draft.description or _NOT_APPLICABLE.sub("", draft.label, count=1):
            return f"This is not true of the answer: {said}"
    return None


def _is_not_applicable(draft: Draft) -> bool:
    return bool(_NOT_APPLICABLE.match(draft.label))


def are_deductions(drafts: Sequence[Draft]) -> bool:
    """Levels such as 0, -1 and -3 are those of a penalty."""
    scores = [draft.score for draft in drafts if draft.score is not None]
    return bool(scores) and min(scores) < 0 and max(scores) <= 0


def scale(drafts: Sequence[Draft], notes: list[str]) -> tuple[Level, ...]:
    drafts = [draft for draft in drafts if not _is_not_applicable(draft)]
    if any(draft.is_range for draft in drafts):
        notes.append("A level with a range of points earns the top of its range.")
    scores = [draft.score for draft in drafts if draft.score is not None]
    if not scores:
        scores = _assumed_scores(drafts)
        named = ", ".join(f"{draft.label} {score:g}" for draft, score in zip(drafts, scores, strict=True))
        notes.append(f"Levels with no points were scored {named}. To change that, write them as in 'Good (3)'.")
    elif len(scores) < len(drafts):
        unscored = next(draft for draft in drafts if draft.score is None)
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


def title_of_scale(title: str) -> str:
    """The criterion of the levels under a title."""
    return names.OVERALL if _NO_SUBJECT.fullmatch(title) else title.strip(": ")


def _assumed_scores(drafts: Sequence[Draft]) -> list[float]:
    """One point a step. The bottom earns 1, as on most grids, or 0 if its name says that nothing is there."""
    if not (direction := _direction(drafts)):
        raise InputError("its levels have no scores, and their names do not give their order. Give each a score.")
    bottom = 0 if len(drafts) == 2 or any(draft.order == 0 for draft in drafts) else 1
    scores: list[float] = list(range(bottom, bottom + len(drafts)))
    return scores[::direction]
