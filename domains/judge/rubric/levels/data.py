"""Levels in YAML, JSON or a row's fields."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from switch_tasks import InputError

from ...documents.contents import tidy
from .. import names
from ..names import Fields, quoted, text_of
from .drafts import Draft, level_heading, level_line, level_score
from .scales import NOT_APPLICABLE, are_levels, described

_RANGE = re.compile(r"(\d{1,2}) ?(?:-|–|to) ?(\d{1,2})")
_NAME = (*names.LEVEL_NAME, *names.TITLE)
_DESCRIPTION = (*names.LEVEL_TEXT, "text", "criteria", "criterion")
_SCORE = (*names.LEVEL_SCORE, "range", "scorerange", "pointsrange", "max", "maxscore", "maxpoints")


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


def keyed_levels(fields: Mapping[object, object]) -> list[Draft]:
    """From keys that name levels, as in `{4: "Clear", 1: "Vague"}`; none if they do not."""
    found = [(heading, value) for key, value in fields.items() if (heading := level_heading(str(key)))]
    headings, values = [heading for heading, _ in found], [value for _, value in found]
    if not are_levels(headings):
        return []
    if all(isinstance(value, dict) for value in values):
        return [
            replace(own, label=own.label or key.label, score=key.score if own.score is None else own.score)
            for key, own in zip(headings, map(_entry, values), strict=True)
        ]
    are_texts = all(isinstance(value, str | int | float) and not isinstance(value, bool) for value in values)
    return described(headings, list(map(str, values))) if are_texts else []


def level_of(fields: Fields) -> Draft:
    """From an object or a row with a level's score, name and description."""
    fields = {name: _joined_range(value) if name in _SCORE else value for name, value in fields.items()}
    name, points, description = text_of(fields, _NAME) or "", text_of(fields, _SCORE), _description(fields)
    if str(fields.get("na")).lower() == "true":  # autorubric's
        return Draft(name if NOT_APPLICABLE.match(name) else f"N/A {name}")
    if points is None:
        return replace(level_heading(name) or Draft(name), description=description)
    if not (scored := level_score(points)):
        raise InputError(f"the level's score {quoted(points)} is not a number.")
    return replace(scored, label=name or scored.label, description=description)


def _joined_range(value: object) -> object:
    return f"{value[0]}-{value[1]}" if isinstance(value, list) and len(value) == 2 else value


def _description(fields: Fields) -> str:
    """Under one of the usual names, or else in the only other field that has words."""
    if said := [text for text in (text_of(fields, _DESCRIPTION), text_of(fields, ("longdescription",))) if text]:
        return ": ".join(said)
    others = [value for name, value in fields.items() if name not in (*_NAME, *_SCORE, *names.ID, "na")]
    worded = [value for value in others if isinstance(value, str) and re.search(r"[^\W\d]", value)]
    return worded[0] if len(worded) == 1 else ""


def _entry(entry: object) -> Draft:
    if isinstance(entry, Draft):
        return entry
    if not isinstance(entry, dict):
        return level_line(tidy(str(entry))) or Draft(description=str(entry))
    fields = names.named(entry)
    if len(entry) != 1 or fields.keys() & {*_SCORE, *_NAME, *_DESCRIPTION}:
        return level_of(fields)
    [(key, value)] = entry.items()
    return _entry({"label": key} | value if isinstance(value, dict) else f"{key}: {value}")
