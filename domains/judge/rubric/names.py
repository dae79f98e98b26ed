"""The names that an item's fields go by, as `column_name` gives them and the likeliest first."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from switch_tasks.toolkit.tables import column_name

MAX_ITEMS = 10_000
MAX_DEPTH = 50
MAX_LINES, MAX_COLUMNS = 10 * MAX_ITEMS, 500
TOO_MANY = f"it has more than the limit of {MAX_ITEMS:,} items, or of {MAX_LINES:,} lines. Split it."

Fields = Mapping[str, object]

_KINDS_OF_CRITERIA = ("evaluation", "assessment", "grading", "marking", "scoring", "acceptance", "success", "rubric")
CRITERION = (
    *("criterion", "criteriondescription", "criteriontext", "requirement", "criteria", "criterionname", "criterianame"),
    *("requirements", "text", "description", "rubricitem", "question", "check", "statement"),
    *(kind + noun for kind in _KINDS_OF_CRITERIA for noun in ("criterion", "criteria")),
    *("checklistitem", "item", "rubric"),
)
DETAIL = ("description", "details", "criteriadescription", "longdescription", "definition")
TITLE = ("name", "title")
ID = ("id", "rubricitemid", "requirementid", "criterionid", "itemid", "key", "ref", "no", "number", "itemno")
WEIGHT = ("weight", "maxpoints", "pointspossible", "possiblepoints", "maxscore", "maxmarks", "points", "wt")
# These count only where there is no weight: beside one, they hold someone's grades or their scale.
WEIGHT_OR_GRADE = ("max", "maximum", "outof", "score", "point", "pts", "marks")
LIKE_A_WEIGHT = re.compile(r"(?!.*(earned|awarded|given|weighted)).*(weight|points|multiplier|maxmark|marksavailable)")
CATEGORY = ("category", "taskcategory", "criteriontype", "section", "axis", "dimension", "group")
LEVELS = (
    *("levels", "options", "ratings", "scale", "anchors", "bands", "descriptors"),
    *("performancelevels", "scoringlevels", "scorelevels", "ratingscale", "scoredescriptions"),
)
LEVEL_NAME = ("label", "level", "rating", "band", "grade", "performancelevel", "levelname", "ratingname")
LEVEL_SCORE = ("score", "points", "value", "pts", "marks", "levelpoints", "ratingpoints")
LEVEL_TEXT = ("description", "descriptor", "leveldescription", "ratingdescription", "details", "meaning", "definition")
GUIDANCE = ("guidance", "gradernotes", "gradingnotes", "gradingguidance")
SETTINGS = ("scope", "needs", "check", "appliesif", "tags")
KNOWN = frozenset(
    (*CRITERION, *DETAIL, *TITLE, *ID, *WEIGHT, *WEIGHT_OR_GRADE, *CATEGORY, *LEVELS, *GUIDANCE, *SETTINGS)
)
REMARKS = re.compile(
    r".*(comment|note|feedback|remark|rationale|reason|example|evidence|source|reference|author|owner|rubricname|range)"
)
"""Fields that people keep beside their items, and that nobody expects to count."""

TOTAL = re.compile(
    r"(sub-?|grand |section )?(total|sum|max(imum)?)"
    r"([^\w.]+(points?|pts|score|marks?|weight|possible|available|max(imum)?|[\d._]+))*\W*",
    re.IGNORECASE,
)
OVERALL = "The overall quality of the answer"
"""The criterion of a scale that names none."""

field_name = lru_cache(maxsize=4096)(column_name)


def named(node: Mapping[Any, object]) -> dict[str, object]:
    return {field_name(str(key)): value for key, value in node.items()}


def text_of(fields: Fields, names: tuple[str, ...]) -> str | None:
    """The first of these fields that is a word or a number; None if that is empty."""
    for name in names:
        if name in fields and isinstance(value := fields[name], str | int | float):
            return " ".join(str(value).split()) or None
    return None


def spelling(text: str) -> str:
    """The same for a name that was typed in several ways."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def quoted(text: object) -> str:
    """Enough of a text for a message to point at it."""
    return repr(text if len(text := " ".join(str(text).split())) <= 60 else f"{text[:59]}…")
