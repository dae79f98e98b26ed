"""An item from its fields, under whichever names they have."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import chain
from math import fsum, isclose
from typing import Any

from pydantic import ValidationError

from switch_tasks import InputError
from switch_tasks.toolkit.validation import first_fault

from ..documents.contents import tidy
from . import names
from .items import Item
from .levels.data import keyed_levels, written_levels
from .levels.drafts import Draft, level_heading
from .levels.scales import are_deductions, condition, scale, top_score
from .markup import yaml_data
from .names import Fields, field_name, named, quoted, text_of
from .weights import Weighed, is_figure, parse_weight, shares, weighed_field, weighed_line

_MAY_HOLD_LEVELS = ("scoring", "scores", "score", "points", "grading", "scoringguide")

Written = dict[str, object]
"""An item's fields, as they were found."""


def fields_of(node: object) -> dict[str, object]:
    """By `field_name`. Levels that are written as keys, and a weight inside the criterion, get fields of their own."""
    if isinstance(node, str):
        node = {"criterion": node}
    if not isinstance(node, dict):
        return {}
    fields = named(node)
    if not fields.keys() <= names.KNOWN or any(isinstance(value, dict) for value in fields.values()):
        _gather_levels(node, fields)
    if len(node) == 1 and not fields.keys() & names.KNOWN:
        [(key, value)] = node.items()
        if str(key)[:1].isupper() and isinstance(value, str) and not is_figure(value):  # YAML's `- Tone: is polite`
            fields = {"criterion": f"{key}: {value}"}
    criterion = text_of(fields, names.CRITERION)
    if criterion and (weighed := weighed_field(criterion)).weight and not written_weight(fields):
        fields |= {"criterion": weighed.text, "weight": weighed.weight}
        fields = {name: value for name, value in fields.items() if value != criterion}
    return fields


def _gather_levels(node: Mapping[object, object], fields: dict[str, object]) -> None:
    if any(fields.get(name) for name in names.LEVELS):
        return
    others = {key: value for key, value in node.items() if field_name(str(key)) not in names.KNOWN}
    if levels := keyed_levels(others):
        for key in filter(level_heading, map(str, others)):
            fields.pop(field_name(key), None)
        fields["levels"] = levels
        return
    for name, value in list(fields.items()):
        if (
            name in (*names.CRITERION, *_MAY_HOLD_LEVELS)
            and isinstance(value, dict)
            and 1 < len(value) == len(levels := keyed_levels(value))
        ):
            del fields[name]
            fields["levels"] = levels
            return


def with_levels(fields: Fields, drafts: list[Draft], *, by_top_score: bool) -> dict[str, object]:
    """In a grid or a list, levels' scores are points. So an item with no weight may be worth its top one."""
    criterion, weight = fields.get("criterion"), written_weight(fields)
    if not weight:
        weighed = weighed_line(str(criterion), bare=True)
        criterion, weight = weighed.text, weighed.weight or ("x1" if by_top_score else "1")
    is_multiplier = re.search("[x×]", weight.lower())
    kept = {name: value for name, value in fields.items() if name != weight_name(fields)}
    worth = parse_weight(weight) * top_score(drafts) if is_multiplier else weight
    return kept | {"criterion": criterion, "weight": worth, "levels": drafts}


def in_group(heading: Weighed, members: list[Written], notes: list[str]) -> list[Written]:
    """A heading's weight is shared among its members, unless they state points of their own."""
    if not heading.weight or not members:
        return members
    if heading.each:
        return [member if written_weight(member) else member | {"weight": heading.weight} for member in members]
    whole = parse_weight(heading.weight)
    # A weight that is no text was worked out by us, and not stated.
    stated = [written_weight(member) for member in members if isinstance(member.get("weight", ""), str)]
    if any(stated) and not any("%" in weight for weight in (heading.weight, *stated)):
        if not isclose(total_weight(members), whole):
            counted = f"its items' own weights count, and make {total_weight(members):g}"
            notes.append(f"{quoted(heading.text)} is worth {whole:g}, but {counted}.")
        return members
    weights = shares([weight_of(member, 1) for member in members], whole)
    return [
        {name: value for name, value in member.items() if name != weight_name(member)} | {"weight": weight}
        for member, weight in zip(members, weights, strict=True)
    ]


def total_weight(items: Sequence[Fields]) -> float:
    weights = [weight_of(item, 1) for item in items]
    return fsum(weight for weight in weights if weight > 0) or fsum(weights)


def item_of(fields: Fields, id: str, weight: float | None, category: str | None, notes: list[str]) -> Item:
    """`id` and `category` count if it has none of its own. `weight`, if given, counts in place of its own."""
    id = text_of(fields, names.ID) or id
    try:
        item = _item(fields, id, weight, category, notes)
    except InputError as error:
        raise InputError(f"item {id}: {error}") from None
    except ValidationError as error:
        raise InputError(f"item {id}: {str(first_fault(error)).replace('counts.', '')}.") from None
    if item is None:
        raise InputError(f"item {id} has no text under 'criterion'. Its fields: {', '.join(fields)[:100]}.")
    return item


def _item(fields: Fields, id: str, weight: float | None, category: str | None, notes: list[str]) -> Item | None:
    drafts = _drafts(fields, notes)
    settings = _settings(fields, notes) if not fields.keys().isdisjoint(names.SETTINGS) else {}
    criterion = _criterion(fields, has_levels=bool(drafts), check=settings.get("check"))
    if not criterion:
        return None
    weight = weight_of(fields, 1) if weight is None else weight
    return Item(
        id=id,
        criterion=tidy(criterion),
        weight=-abs(weight) if are_deductions(drafts) else weight,
        category=tidy(_category(fields, settings.get("tags", ())) or category or "") or None,
        applies_if=text_of(fields, ("appliesif",)) or condition(drafts),
        guidance=_guidance(fields),
        levels=scale(drafts, notes) if drafts else (),
        **settings,
    )


def _criterion(fields: Fields, *, has_levels: bool, check: object) -> str | None:
    criterion, detail = text_of(fields, names.CRITERION), text_of(fields, names.DETAIL)
    if has_levels and criterion in (None, detail):  # The levels say what is asked, so a name is enough.
        criterion = text_of(fields, names.TITLE) or criterion or text_of(fields, names.CATEGORY + names.ID)
    if check and not criterion:
        return text_of(fields, names.TITLE) or json.dumps(check, ensure_ascii=False, default=str)
    return criterion if not criterion or detail in (None, criterion) else f"{criterion}: {detail}"


def _drafts(fields: Fields, notes: list[str]) -> list[Draft]:
    name = next((name for name in names.LEVELS if fields.get(name)), None)
    if name is None:
        return []
    drafts = written_levels(fields[name])
    if len(drafts) == 1 and name not in ("levels", "options"):  # such as `scale: binary`
        notes.append(f"The {name} {quoted(fields[name])} was not read as levels.")
        return []
    return drafts


def _settings(fields: Fields, notes: list[str]) -> dict[str, Any]:
    """In a table's cell, a list is words between commas, and a check is JSON or YAML."""
    settings: dict[str, Any] = {
        "tags": tuple(tag for tag in _words(fields.get("tags")) if tag not in ("true", "false"))
    }
    if scope := fields.get("scope"):
        settings["scope"] = str(scope).strip().lower()
    if fields.get("needs") not in (None, ""):
        settings["needs"] = [need.lower() for need in _words(fields["needs"]) if need.lower() not in ("none", "text")]
    check = fields.get("check")
    if isinstance(check, str) and " ".join(check.split()) == text_of(fields, names.CRITERION):
        return settings
    if isinstance(check, str) and re.match(r"\s*(\{|\w+:)", check):
        check = yaml_data(check, notes)
    if isinstance(check, list):
        check = _joined(check)
    if isinstance(check, dict) or check == "json":
        settings["check"] = check
    elif check:
        notes.append(f'The check {quoted(check)} was not read. Write one as in {{"contains": "text"}}.')
    return settings


def _joined(checks: list[object]) -> dict[str, object]:
    parts = [part for check in checks if isinstance(check, dict) for part in check.items()]
    if len(dict(parts)) < max(len(parts), len(checks)):
        raise InputError('write its checks as one, as in {"contains": ["a", "b"], "words": {"max": 100}}.')
    return dict(parts)


def _words(value: object) -> list[str]:
    parts = value if isinstance(value, list | tuple) else re.split(r"[,;|]", str(value or "").strip("[]"))
    return [word for part in parts if (word := tidy(str(part)).strip("'\""))]


def _guidance(fields: Fields) -> str | None:
    written = next((fields[name] for name in names.GUIDANCE if fields.get(name)), None)
    if written is None:
        return None
    parts = written if isinstance(written, list) else [written]
    return "\n".join(part.strip() if isinstance(part, str) else json.dumps(part, default=str) for part in parts)


def _category(fields: Fields, tags: tuple[str, ...]) -> str | None:
    for name in names.CATEGORY:
        if isinstance(found := fields.get(name), list) and found:
            return str(found[0])
    axes = (tag.removeprefix("axis:") for tag in tags if tag.startswith("axis:"))  # HealthBench
    return text_of(fields, names.CATEGORY) or next(axes, None)


def weight_of(fields: Fields, default: float) -> float:
    return parse_weight(written) if (written := written_weight(fields)) else default


def written_weight(fields: Fields) -> str:
    found = fields[name] if (name := weight_name(fields)) else ""
    return type(found).__name__ if isinstance(found, list | dict) else str(found).strip()


def weight_name(fields: Fields) -> str | None:
    """Also such as `Weighting`, but not `Key points` or `Weight rationale`, which hold prose."""
    others = (name for name in fields if name not in names.KNOWN and names.LIKE_A_WEIGHT.match(name))
    for name in chain(names.WEIGHT, (name for name in others if is_brief(fields[name])), names.WEIGHT_OR_GRADE):
        if fields.get(name) not in (None, ""):
            return name
    return None


def is_brief(value: object) -> bool:
    return isinstance(value, str | int | float) and len(str(value).split()) < 3
