"""One level as people write it: `Good (3)`, `3 - Good`, `Level 3`, `7-8 points`, or a name alone."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from ..weights import weighed_line, without_emphasis

_RANKS = (  # The usual names, worst first. Only their order matters.
    r"no|none|missing|absent|no evidence|not (met|yet|attempted|evident|present|done)"
    r"|unmet|fail(s|ed|ing)?|incorrect|never",
    r"poor|bad|beginn(ing|er)|novice|unsatisfactory|inadequate|unacceptable|insufficient|weak|low|minimal|deficient"
    r"|incomplete|(does not|doesn't|did not|fails to) meet|(far |well )?below( basic| average)?|rarely"
    r"|strongly disagree",
    r"needs (improvement|work|revision)|emerging|limited|marginal|disagree",
    r"fair|developing|approach(ing|es)|basic|partial(ly)?( met| meets| correct)?|average|medium|moderate|apprentice"
    r"|progressing|sometimes|neutral",
    r"satisfactory|adequate|acceptable|sufficient|pass(es|ed|ing)?|ok",
    r"good|proficient|(fully )?me(et|ets|eting|t)|competent|merit|yes|correct|complete|above average|often|agree",
    r"very good|great|accomplished|strong|high|full",
    r"excellent|exemplary|outstanding|advanced|exceed(s|ing)|distinguished|exceptional|mastery|expert|superior"
    r"|distinction|always|strongly agree",
)
_RANKED = [re.compile(rf"(very )?({words})( (expectations?|standards?|credit|marks))?", re.I) for words in _RANKS]
_LETTER_GRADES = tuple("FEDCBA")

_FIGURE = r"\d{1,4}(?:[.,]\d{1,2})?"
_UNIT = r"pts?\b\.?|(?:points?|marks?|punkte?|punt(?:os?|i|en)?|pontos?)\b"
_POINTS = re.compile(  # As in `(3)`, `<50%`, `-1`, `7-8 pts`, `3/4` and `20 to >15 pts`.
    r"(?P<open>[(\[] ?)?(?P<beyond>[<≤>≥]=? ?|\b(?:below|under) (?=\d+%))?"
    rf"(?P<first>(?:(?<![\w ])[-−]|(?<= )[-−](?=\d))?{_FIGURE})"
    rf"(?: ?%?(?: ?[-–—/] ?| to >?)(?P<second>{_FIGURE}))?\+? ?"
    rf"(?P<unit>%|{_UNIT})? ?[)\]]?",
    re.IGNORECASE,
)
_STARTS_WITH_POINTS = re.compile(rf"{_POINTS.pattern}(?(unit)|(?!))(?<!%)(?<!% )(?=\n|\s*(?-i:[A-Z]))", re.IGNORECASE)
_NOT_OF_THE_NAME = re.compile(
    r"\b(level|l|score( of)?|band|grade|rating|points?|desc(ription|riptor)?)\b|\([A-F][-+/A-F]{0,2}\)", re.IGNORECASE
)
_ASKS_FOR_A_GRADE = re.compile(  # As in `Score (1-4)`, `Marks /10` and `Total`.
    r"(score|rating|grade|level|points|marks?) ?(\(\d+( ?(-|–|to) ?\d+)?\)|\(?/ ?\d+\)?)|.*\b(total|weight|max|out of)",
    re.IGNORECASE,
)
_END_OF_HEADING = re.compile(r":|=| [-–] |—|(?<=[)\]])[. ]")
_LONGEST_HEADING = 60
_HIGHEST_BARE = 100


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
        """Where its name stands among the usual ones."""
        return _rank(self.label)

    @property
    def order(self) -> int | None:
        """Its rank, or that of a letter grade. A letter alone does not show that a line is a level."""
        return _LETTER_GRADES.index(self.label) + 1 if self.label in _LETTER_GRADES else self.rank

    @property
    def is_unmistakable(self) -> bool:
        """Whether it has points and a name, such as Poor, that no item would have."""
        return self.score is not None and self.label.casefold() in ("excellent", "good", "fair", "poor")


@lru_cache(maxsize=4096)
def _rank(label: str) -> int | None:
    return next((rank for rank, words in enumerate(_RANKED) if words.fullmatch(label)), None)


@lru_cache(maxsize=4096)
def level_heading(text: str) -> Draft | None:
    """A column's header or a key, if it may name a level. "Rater 2" and "Score (1-4)" do not."""
    if len(text) > _LONGEST_HEADING or _ASKS_FOR_A_GRADE.match(text):
        return None
    text = re.sub(r"(?<=[a-zA-Z])(?=\d)|_|\*|\s+", " ", unicodedata.normalize("NFKC", text))
    text = re.sub(r"[★⭐]+☆*", lambda stars: f"({len(stars[0].rstrip('☆'))})", text)
    label = " ".join(_NOT_OF_THE_NAME.sub(" ", _POINTS.sub(" ", text)).split()).strip(" -–—:=.,/()[]")
    points = max(_POINTS.finditer(text), key=lambda each: (bool(each["unit"]), bool(each["open"])), default=None)
    if points is None:
        return Draft(label) if Draft(label).order is not None else None
    draft, is_marked = replace(_scored(points), label=label), points["open"] or points["unit"]
    if not is_marked and (draft.score or 0) > _HIGHEST_BARE:  # such as a year
        return None
    is_set_apart = is_marked or re.search(r"[-–—:=]|^ [A-Z(]", text.replace(points[0].strip(), ""))
    return draft if is_set_apart or not label or draft.rank is not None else None


def _scored(points: re.Match[str]) -> Draft:
    """A range earns its top, and "90%+" has the top 100."""
    ends = [float(end.replace(",", ".").replace("−", "-")) for end in points.group("first", "second") if end]
    is_range = len(ends) > 1 and "/" not in points[0]
    is_open_ended = points["unit"] == "%" and re.search(r"[>≥+]", points[0])
    score = 100 if is_open_ended else max(ends) if is_range else ends[0]
    return Draft(score=score, has_unit=bool(points["unit"]), is_range=is_range or bool(points["beyond"]))


def level_score(text: str) -> Draft | None:
    """From a field that holds nothing else."""
    is_number = re.fullmatch(r"-?\d{1,12}(\.\d+)?([eE][-+]?\d{1,2})?", text)
    return Draft(score=float(text)) if is_number else level_heading(text)


def is_points(text: str) -> bool:
    """Whether it is a level's points with no name."""
    draft = level_score(text)
    return draft is not None and not draft.label


def level_cell(cell: str) -> Draft | None:
    """In a grid, a cell's points often have a line to themselves, with no colon after them."""
    points = _STARTS_WITH_POINTS.match(cell)
    return level_line(cell) or (level_line(f"{points[0].strip()}: {cell[points.end() :].strip()}") if points else None)


def level_line(line: str) -> Draft | None:
    """A heading and a description on one line."""
    line = without_emphasis(line)
    readings = _readings(line)
    if not readings:  # "Clear enough (3 points)"
        return _with_weight_as_score(line, "", bare=True)
    first, *longer = readings
    if first.score is not None:  # In "3 - Good: clear enough", the name belongs to the heading.
        return next((each for each in longer if each.description and not first.label and each.rank is not None), first)
    if first.rank is None:
        return None
    scored = next((each for each in longer if each.score is not None), None)  # "Good - 3: clear enough"
    return scored or _with_weight_as_score(first.description, first.label, bare=False) or first


def _readings(line: str) -> list[Draft]:
    """One for each place at which its heading may end."""
    ends = [found.span() for found in _END_OF_HEADING.finditer(line[:_LONGEST_HEADING])][:2]
    drafts = (
        replace(draft, description=line[end:].lstrip(" :=").removeprefix("- ").removeprefix("– "))
        for start, end in [*ends, (len(line), len(line))]
        if (draft := level_heading(line[:start].strip()))
    )
    return [draft for draft in drafts if draft.description or not draft.label or draft.rank is not None]


def _with_weight_as_score(text: str, label: str, *, bare: bool) -> Draft | None:
    weighed = weighed_line(text, bare=bare)
    draft = level_heading(f"{weighed.weight} points") if weighed.weight else None
    return draft and replace(draft, label=label or draft.label, description=weighed.text)
