"""One reader for every rubric format: they differ in their fields' names and their nesting."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from switch_tasks import InputError, column_name

from .scoring import Item, Rubric
from .weights import check_decimal_marks, parse_weight

MAX_ITEMS = 10_000
MAX_DEPTH = 50

# Names as `column_name` gives them, the likeliest first.
CRITERION = (
    *("criterion", "criteriondescription", "criteriontext", "requirement", "criteria"),
    *("requirements", "text", "description", "rubricitem", "question", "check", "statement"),
    *("item", "rubric"),
)
_DETAIL = ("description", "details")
_ID = ("id", "rubricitemid", "requirementid", "criterionid", "itemid", "key", "ref", "no", "number")
_WEIGHT = (
    *("weight", "points", "maxpoints", "maxscore", "score", "criterionweight", "point", "pts"),
    *("maxmarks", "marks"),
)
_CATEGORY = ("category", "taskcategory", "criteriontype", "section", "axis", "dimension", "group")
_GROUP_NAME = ("name", "title")
_CHILDREN = (
    *("items", "rubrics", "rubric", "rubricitems", "sections", "criteria", "requirements"),
    *("subtasks", "checklist", "categories", "rubricjson"),
)
_TOTAL = re.compile(r"(sub|grand )?total( points| score)?:?|sum:?", re.IGNORECASE)
_AUTORUBRIC_WEIGHT = 10


class _Leaf(NamedTuple):
    fields: Mapping[str, object]
    category: str | None
    share: float | None  # in a tree, its part of the whole


def rubric_from(data: object, *, may_be_autorubric: bool) -> Rubric:
    """A rubric from parsed JSON, YAML, rows or a checklist. Errors do not name the file."""
    leaves = []
    for leaf in _leaves(data, None, None, 0):
        leaves.append(leaf)
        if len(leaves) > MAX_ITEMS:
            raise InputError(f"it has more than the limit of {MAX_ITEMS:,} items. Split it.")
    is_autorubric = may_be_autorubric and all(_is_autorubric(leaf.fields) for leaf in leaves)
    names = [_text(leaf.fields, ("name",)) for leaf in leaves]
    if len(set(names)) < len(names):
        names = [None] * len(names)
    items = [
        _item(leaf, name or str(number), _AUTORUBRIC_WEIGHT if is_autorubric else 1)
        for number, (leaf, name) in enumerate(zip(leaves, names, strict=True), 1)
    ]
    check_decimal_marks([_written_weight(leaf.fields) for leaf in leaves])
    if not any(item.weight for item in items):
        raise InputError("every weight is 0." if items else "it has no items.")
    for id_, count in Counter(item.id for item in items).items():
        if count > 1:
            raise InputError(f"{count} items have the id {id_!r}. Give each its own.")
    spelling = {item.category.casefold(): item.category for item in reversed(items) if item.category}
    items = [item.model_copy(update={"category": spelling.get((item.category or "").casefold())}) for item in items]
    return Rubric(items=tuple(items), clamped=is_autorubric)


def is_item_row(row: Mapping[str, str]) -> bool:
    """Not a table's line of totals, nor a row that was only numbered in advance."""
    words = [cell for cell in row.values() if re.search(r"[^\W\d]", cell) and cell[0] != "="]
    return not all(map(_TOTAL.fullmatch, words)) or (not words and bool(_text(row, CRITERION)))


def _leaves(node: object, category: str | None, share: float | None, depth: int) -> Iterator[_Leaf]:
    if depth > MAX_DEPTH:
        raise InputError(f"it is nested more than the limit of {MAX_DEPTH} deep.")
    if isinstance(node, list):
        for child in node:
            yield from _leaves(child, category, share, depth + 1)
        return
    if isinstance(node, str) and depth:
        node = {"criterion": node}
    if not isinstance(node, dict):
        raise InputError(f"expected a list of items, but found {str(node)[:60]!r}.")
    fields = _fields(node)
    children = _children(fields)
    if children is not None:
        name = _text(fields, _CATEGORY + _GROUP_NAME) if depth else None
        shares = _shares(children, share) if "subtasks" in fields else [share] * len(children)
        for child, its_share in zip(children, shares, strict=True):
            yield from _leaves(child, name or category, its_share, depth + 1)
    elif _text(fields, CRITERION) or not _is_keyed(node):
        yield _Leaf(fields, category, share)
    else:  # {category: [items]} or {id: item}
        for key, child in node.items():
            inner = {"id": key, **child} if isinstance(child, dict) else child
            yield from _leaves(inner, key if isinstance(child, list) else category, share, depth + 1)


def _fields(node: object) -> dict[str, object]:
    if not isinstance(node, dict):
        return {}
    return {column_name(str(key)): value for key, value in node.items()}


def _is_keyed(node: dict[str, object]) -> bool:
    return bool(node) and all(isinstance(child, list | dict) for child in node.values())


def _children(fields: Mapping[str, object]) -> list[object] | None:
    for name in _CHILDREN:
        children = fields.get(name)
        if name == "rubricjson" and isinstance(children, str):  # GDPval's rows hold JSON as text
            children = json.loads(children, parse_float=str)
        if isinstance(children, dict):
            return [children]
        if isinstance(children, list) and (children or not _text(fields, CRITERION)):
            return children
    return None


def _shares(siblings: list[object], whole: float | None) -> list[float | None]:
    """In a tree, a weight counts against its siblings'."""
    weights = [_weight(_fields(node), 1) for node in siblings]
    total = sum(weight for weight in weights if weight > 0) or 1
    return [(1 if whole is None else whole) * weight / total for weight in weights]


def _is_autorubric(fields: Mapping[str, object]) -> bool:
    return "requirement" in fields and not fields.keys() & {"id", "criterion", "points"}


def _item(leaf: _Leaf, default_id: str, default_weight: float) -> Item:
    fields = leaf.fields
    id_ = _text(fields, _ID) or default_id
    criterion, detail = _text(fields, CRITERION), _text(fields, _DETAIL)
    if not criterion:
        found = ", ".join(fields)[:100]
        raise InputError(f"item {id_} has no text under 'criterion'. Its fields: {found}.")
    if isinstance(fields.get("options"), list):
        raise InputError(f"item {id_} has options. Write each as an item that is met or unmet.")
    try:
        weight = _weight(fields, default_weight)
    except InputError as error:
        raise InputError(f"item {id_}: {error}") from None
    return Item(
        id=id_,
        criterion=criterion if detail in (None, criterion) else f"{criterion}: {detail}",
        weight=weight if leaf.share is None else leaf.share,
        category=_category(fields) or leaf.category,
    )


def _category(fields: Mapping[str, object]) -> str | None:
    for name in (*_CATEGORY, "tags"):
        found = fields.get(name)
        if isinstance(found, list) and found and all(isinstance(tag, str) for tag in found):
            axes = (tag for tag in found if str(tag).startswith("axis:"))  # HealthBench
            return str(next(axes, found[0])).removeprefix("axis:")
    return _text(fields, _CATEGORY)


def _weight(fields: Mapping[str, object], default: float) -> float:
    return parse_weight(written) if (written := _written_weight(fields)) else default


def _written_weight(fields: Mapping[str, object]) -> str:
    names = (*_WEIGHT, *(name for name in fields if "weight" in name or "points" in name))
    found = next((fields[name] for name in names if fields.get(name) is not None), "")
    return type(found).__name__ if isinstance(found, list | dict) else str(found).strip()


def _text(fields: Mapping[str, object], names: tuple[str, ...]) -> str | None:
    """The first of these fields that is a word or a number; None if that is empty."""
    values = (value for name in names if isinstance(value := fields.get(name), str | int | float))
    return " ".join(str(next(values, "")).split()) or None
