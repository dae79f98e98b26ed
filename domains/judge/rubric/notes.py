"""Notes on what a rubric's author may have meant to count, and was not read so."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache

from ..documents.contents import tidy
from . import names
from .fields import is_brief, weight_name
from .items import Item
from .names import Fields, quoted
from .weights import is_figure

_OFTEN_MISSPELT = ("weight", "points", "levels", "category", "guidance", "appliesif", "scope", "needs", "check")
_LIKE_A_WEIGHT = re.compile(r"importance|priority|severity|value|worth|penalty|deduction|bonus|percent|.*(score|mark)")
_SECOND_TEXT = ("question", "text", "requirement")
_PENALTY = ("penalty", "negative", "deduction")
_PENALTIES = re.compile(r"penalties|deduction|\bavoid\b|must not|don'?ts?\b|red flags|pitfalls", re.IGNORECASE)
_LIKE_A_SCALE = re.compile(r"(?:[(\[]|scale (?:of |from )?)[01] ?(?:[-–]|to) ?\d\d?(?:[)\].:]|$)")


def on_fields(fields: Fields, item: Item, *, is_weighted: bool) -> Iterator[str]:
    """`is_weighted` is whether the rubric's items differ in weight."""
    taken = weight_name(fields)
    for name, value in fields.items():
        word = str(value).lower() if is_brief(value) else None
        if name == taken or value is None or word in ("", "false"):
            continue
        if item.weight > 0 and (word in _PENALTY or (name in _PENALTY and word == "true")):
            yield f"{name}: {value} does not make an item a penalty. Give it a negative weight."
        elif name in names.WEIGHT or name in names.WEIGHT_OR_GRADE:
            yield f"The weights were taken from {taken!r}, so {name!r} was not read."
        elif name in _SECOND_TEXT and isinstance(value, str) and tidy(value) not in item.criterion:
            yield f"The field {name!r} was not read. To add it to the criterion, name it 'description'."
        elif name in names.KNOWN:
            continue
        elif meant := _meant(name):
            yield f"The field {quoted(name)} was not read. Is it meant to be {meant!r}?"
        elif not is_weighted and (is_figure(value) or (word and _LIKE_A_WEIGHT.match(name))):
            yield f"The field {quoted(name)} was not read. If it holds the weights, name it 'weight'."
    if not (item.levels or item.check) and ("minscore" in fields or _LIKE_A_SCALE.search(item.criterion)):
        yield f"Item {item.id} is only met or unmet. To rate it on a scale, give it levels, as in `levels: 1-5`."


@lru_cache(maxsize=1024)
def _meant(name: str) -> str | None:
    close = get_close_matches(name, _OFTEN_MISSPELT, n=1, cutoff=0.8) if name != "level" else []
    return close[0].replace("appliesif", "applies_if") if close else None


def on_items(items: Sequence[Item], weights: Sequence[str]) -> Iterator[str]:
    """`weights` are as they were written."""
    unweighted = [item for item, weight in zip(items, weights, strict=True) if not weight and item.weight == 1]
    if any("%" in weight for weight in weights):
        for item in unweighted:
            yield f"Item {item.id} has no weight, so it counts 1 beside the others' percentages."
    elif len({item.levels[-1].score for item in unweighted if item.levels}) > 1:
        yield "Items with no weight count 1 each, though their top levels have different points. Give them weights."
    penalised = {item.category for item in items if item.weight < 0}
    for category in dict.fromkeys(item.category for item in items):
        if category and category not in penalised and _PENALTIES.search(category):
            yield f"The items under {quoted(category)} earn points when met. For penalties, write negative weights."
    questions = Counter(
        (item.criterion, item.category, item.levels, item.applies_if) for item in items if not item.check
    )
    for (criterion, *_), count in questions.items():
        if count > 1:
            yield f"{quoted(criterion)} stands {count} times, and counts each time."
