"""One reader for every rubric format: they differ in their fields' names and their nesting."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pydantic import ValidationError

from switch_tasks import InputError
from switch_tasks.toolkit.tables import column_name
from switch_tasks.toolkit.validation import first_fault

from ..documents.contents import tidy
from .checklists import checklist_items
from .items import Item
from .scoring import Rubric
from .weights import check_one_notation, parse_weight

MAX_ITEMS = 10_000
MAX_DEPTH = 50

_KINDS_OF_CRITERIA = ("evaluation", "assessment", "grading", "marking", "scoring", "acceptance", "success", "rubric")
# Names as `column_name` gives them, the likeliest first.
CRITERION = (
    *("criterion", "criteriondescription", "criteriontext", "requirement", "criteria"),
    *("requirements", "text", "description", "rubricitem", "question", "check", "statement"),
    *(kind + noun for kind in _KINDS_OF_CRITERIA for noun in ("criterion", "criteria")),
    *("checklistitem", "item", "rubric"),
)
_DETAIL = ("description", "details")
_ID = ("id", "rubricitemid", "requirementid", "criterionid", "itemid", "key", "ref", "no", "number", "itemno")
_WEIGHT = ("weight", "maxpoints", "pointspossible", "possiblepoints", "maxscore", "maxmarks", "points")
_LIKE_A_WEIGHT = re.compile(r"(?!.*(earned|awarded|given|weighted)).*(weight|points)")
_WEIGHT_OR_GRADE = ("score", "point", "pts", "marks")  # beside a weight, these hold someone's grades
_LEVEL = re.compile(r"\d*(excellent|good|fair|poor|proficient|developing|satisfactory|exceeds|meets|level\d)")
CATEGORY = ("category", "taskcategory", "criteriontype", "section", "axis", "dimension", "group")
_GROUP_NAME = ("name", "title")
_CHILDREN = (
    *("items", "rubrics", "rubric", "rubricitems", "sections", "criteria", "requirements"),
    *("subtasks", "checklist", "categories", "rubricjson"),
)
_AUTORUBRIC_WEIGHT = 10


class _Leaf(NamedTuple):
    fields: Mapping[str, object]
    category: str | None
    share: float | None  # in a tree, its part of the whole


def parsed_rubric(data: object, *, may_be_autorubric: bool) -> Rubric:
    """A rubric from parsed JSON, YAML, rows or a checklist. Errors do not name the file."""
    leaves = []
    for leaf in _leaves(data, None, None, 0):
        leaves.append(leaf)
        if len(leaves) > MAX_ITEMS:
            raise InputError(f"it has more than the limit of {MAX_ITEMS:,} items. Split it.")
    is_autorubric = may_be_autorubric and all(_is_autorubric(leaf.fields) for leaf in leaves)
    names = [text_of(leaf.fields, ("name",)) for leaf in leaves]
    if len(set(names)) < len(names):
        names = [None] * len(names)
    items = [
        _item(leaf, name or str(number), _AUTORUBRIC_WEIGHT if is_autorubric else 1)
        for number, (leaf, name) in enumerate(zip(leaves, names, strict=True), 1)
    ]
    check_one_notation([_written_weight(leaf.fields) for leaf in leaves])
    if not any(item.weight for item in items):
        raise InputError("every weight is 0." if items else "it has no items.")
    for id_, count in Counter(item.id for item in items).items():
        if count > 1:
            raise InputError(f"{count} items have the id {id_!r}. Give each its own.")
    spelling = {item.category.casefold(): item.category for item in reversed(items) if item.category}
    items = [item.model_copy(update={"category": spelling.get((item.category or "").casefold())}) for item in items]
    return Rubric(items=tuple(items), clamped=is_autorubric)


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
    if children is None and not depth and not _is_keyed(node):
        children = _only_list(fields)
    if children is not None:
        name = text_of(fields, CATEGORY + _GROUP_NAME) if depth else None
        if "subtasks" in fields:
            shares = _shares(children, 1 if share is None else share)
        else:
            shares = _shares(children, _weight(fields, 0) or None if share is None and depth else share)
        for child, its_share in zip(children, shares, strict=True):
            yield from _leaves(child, name or category, its_share, depth + 1)
    elif text_of(fields, CRITERION) or not _is_keyed(node):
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
        if name == "rubric" and isinstance(children, str) and children.count("\n") and not fields.get("criterion"):
            children = list(checklist_items(children)) or None
        if isinstance(children, dict):
            return [children]
        if isinstance(children, list) and (children or not text_of(fields, CRITERION)):
            return children
    return None


def _only_list(fields: Mapping[str, object]) -> list[object] | None:
    """A file's items under a name of its author's own. Its description must not be taken for the only item."""
    lists = {name: value for name, value in fields.items() if isinstance(value, list) and name != "tags"}
    if not lists or fields.keys() & {"criterion", "requirement", "text"}:
        return None
    if len(lists) > 1:
        raise InputError(f"it is unclear which list holds the items ({', '.join(lists)[:100]}). Name that one 'items'.")
    return next(iter(lists.values()))


def _shares(siblings: list[object], whole: float | None) -> list[float | None]:
    """A group's weight, if it has one, is shared among its members in proportion to theirs."""
    if whole is None:
        return [None] * len(siblings)
    weights = [_weight(_fields(node), 1) for node in siblings]
    if total := sum(weight for weight in weights if weight > 0):
        return [whole * weight / total for weight in weights]
    return [abs(whole) * weight / (-sum(weights) or 1) for weight in weights]


def _is_autorubric(fields: Mapping[str, object]) -> bool:
    return "requirement" in fields and not fields.keys() & {"id", "criterion", "points"}


def _item(leaf: _Leaf, default_id: str, default_weight: float) -> Item:
    fields = leaf.fields
    id_ = text_of(fields, _ID) or default_id
    criterion, detail = text_of(fields, CRITERION), text_of(fields, _DETAIL)
    if not criterion:
        found = ", ".join(fields)[:100]
        raise InputError(f"item {id_} has no text under 'criterion'. Its fields: {found}.")
    levels = [name for name, text in fields.items() if _LEVEL.match(name) and text and "example" not in name]
    if isinstance(fields.get("options"), list) or len(levels) > 1:
        raise InputError(f"item {id_} has options or levels. Write each as an item that is met or unmet.")
    try:
        weight = _weight(fields, default_weight)
    except InputError as error:
        raise InputError(f"item {id_}: {error}") from None
    given = {
        name: fields.get(column_name(name)) for name in ("scope", "needs", "check", "applies_if", "guidance", "levels")
    }
    try:
        return Item(
            id=id_,
            criterion=tidy(criterion if detail in (None, criterion) else f"{criterion}: {detail}"),
            weight=weight if leaf.share is None else leaf.share,
            category=tidy(_category(fields) or leaf.category or "") or None,
            **{name: value for name, value in given.items() if value and value != criterion},  # type: ignore[arg-type]
        )
    except ValidationError as error:
        raise InputError(f"item {id_}, {first_fault(error)}.") from None


def _category(fields: Mapping[str, object]) -> str | None:
    for name in (*CATEGORY, "tags"):
        found = fields.get(name)
        if isinstance(found, list) and found and all(isinstance(tag, str) for tag in found):
            axes = (tag for tag in found if str(tag).startswith("axis:"))  # HealthBench
            return str(next(axes, found[0])).removeprefix("axis:")
    return text_of(fields, CATEGORY)


def _weight(fields: Mapping[str, object], default: float) -> float:
    return parse_weight(written) if (written := _written_weight(fields)) else default


def _written_weight(fields: Mapping[str, object]) -> str:
    names = (*_WEIGHT, *(name for name in fields if _is_like_a_weight(name, fields[name])), *_WEIGHT_OR_GRADE)
    found = next((fields[name] for name in names if fields.get(name) is not None), "")
    return type(found).__name__ if isinstance(found, list | dict) else str(found).strip()


def _is_like_a_weight(name: str, value: object) -> bool:
    """Such as `Weighting`, but not `Key points` or `Weight rationale`, which hold prose."""
    return bool(_LIKE_A_WEIGHT.match(name)) and isinstance(value, str | int | float) and len(str(value).split()) < 3


def text_of(fields: Mapping[str, object], names: tuple[str, ...]) -> str | None:
    """The first of these fields that is a word or a number; None if that is empty."""
    values = (value for name in names if isinstance(value := fields.get(name), str | int | float))
    return " ".join(str(next(values, "")).split()) or None
