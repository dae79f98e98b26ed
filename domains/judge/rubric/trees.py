"""One reader for every rubric format: they differ in their fields' names and their nesting."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from switch_tasks import InputError

from . import names
from .checklists import checklist_items
from .fields import fields_of, item_of, weight_of, written_weight
from .items import Item
from .markup import is_json, json_data
from .names import MAX_DEPTH, MAX_ITEMS, Fields, named, quoted, spelling, text_of
from .notes import on_fields, on_items
from .scoring import Rubric
from .weights import check_one_notation, is_figure, shares

_A_TASKS_RUBRIC = ("rubrics", "rubric", "rubricjson", "rubricpretty")
_CHILDREN = (
    *("rubrics", "rubric", "items", "rubricitems", "sections", "criteria", "requirements"),
    *("subtasks", "checklist", "categories", "rubricjson", "rubricpretty"),
)
_TASK = ("prompt", "task", "question", "query", "instruction")
_NOT_ITEMS = re.compile(rf"{names.REMARKS.pattern}|.*(tags|files|urls|uris|messages|conversation|prerequisites)")
_AUTORUBRIC_WEIGHT = 10


@dataclass(frozen=True)
class _Place:
    """What an item takes from the groups that it is in."""

    depth: int = 0
    category: str | None = None
    share: float | None = None
    """In a weighted group, its part of the whole."""
    levels: object = None
    in_tree: bool = False
    """Whether it is a sub-task, as PaperBench has them."""

    def deeper(self) -> _Place:
        return replace(self, depth=self.depth + 1)

    def inside(self, group: Fields) -> _Place:
        """The title and the weight of the whole rubric, at depth 0, are not those of a group."""
        is_tree = "subtasks" in group
        titles = names.CATEGORY + names.TITLE + (() if is_tree else ("criterion",))
        category = text_of(group, titles) if self.depth else None
        share = self.share
        if share is None:
            share = 1 if is_tree else (weight_of(group, 0) or None) if self.depth else None
        levels = next((group[name] for name in names.LEVELS if isinstance(group.get(name), list | dict)), self.levels)
        return _Place(self.depth + 1, category or self.category, share, levels, is_tree)


@dataclass(frozen=True)
class _Leaf:
    fields: Fields
    place: _Place


def parsed_rubric(data: object, notes: list[str], *, may_be_autorubric: bool) -> Rubric:
    """A rubric from parsed JSON, YAML, rows or a checklist. Errors do not name the file."""
    if isinstance(data, list) and len(data) > names.MAX_LINES:
        raise InputError(names.TOO_MANY)
    data = _one_task(data)
    top = fields_of(data)
    leaves = list(islice(_leaves(data, _Place(), notes), MAX_ITEMS + 1))
    if len(leaves) > MAX_ITEMS:
        raise InputError(names.TOO_MANY)
    leaves = _without_loose_scales(leaves, notes)
    is_autorubric = may_be_autorubric and all(_is_autorubric(leaf.fields) for leaf in leaves)
    weights = [written_weight(leaf.fields) for leaf in leaves]
    is_weighted = len(set(weights)) > 1
    items = []
    for leaf, id, written in zip(leaves, _default_ids(leaves), weights, strict=True):
        weight = _AUTORUBRIC_WEIGHT if is_autorubric and not written and leaf.place.share is None else leaf.place.share
        items.append(item_of(leaf.fields, id, weight, leaf.place.category, notes))
        notes += on_fields(leaf.fields, items[-1], is_weighted=is_weighted)
    check_one_notation(weights)
    if not any(item.weight for item in items):
        raise InputError("every weight is 0." if items else "it has no items.")
    items = _with_one_spelling(_with_own_ids(items, leaves))
    notes += on_items(items, weights)
    return Rubric(
        items=tuple(items),
        clamped=is_autorubric or str(top.get("clamped")).lower() == "true",
        task=_task(top) if not top.keys().isdisjoint(_CHILDREN) else None,
        notes=tuple(f"Rubric: {note}" for note in dict.fromkeys(notes)),
    )


def _one_task(data: object) -> object:
    """A dataset's rows each have a rubric of their own, and must not be merged into one."""
    if not isinstance(data, list):
        return data
    rows = [named(row) for row in data if isinstance(row, dict)]
    tasks = [str(row.get("prompt") or row.get("taskid") or row.get("task") or "") for row in rows if _has_a_rubric(row)]
    if len(set(tasks) - {""}) > 1 or sum("rubrics" in row for row in rows) > 1:
        raise _a_dataset()
    return data[0] if len(data) == len(tasks) == 1 and tasks[0] else data


def _has_a_rubric(fields: Fields) -> bool:
    return any(map(fields.get, _A_TASKS_RUBRIC))


def _a_dataset() -> InputError:
    return InputError("it holds the rubrics of several tasks. Run the file itself, as a dataset.")


def _task(top: Fields) -> str | list[dict[str, object]] | None:
    task = next((top[name] for name in _TASK if top.get(name)), None)
    is_conversation = isinstance(task, list) and all(isinstance(turn, dict) and "role" in turn for turn in task)
    return task if isinstance(task, str) or (isinstance(task, list) and is_conversation) else None


def _leaves(node: object, place: _Place, notes: list[str]) -> Iterator[_Leaf]:
    if place.depth > MAX_DEPTH:
        raise InputError(f"it is nested more than the limit of {MAX_DEPTH} deep.")
    if isinstance(node, Item):
        node = node.model_dump()
    if isinstance(node, list | tuple):
        below = place.deeper()
        for child in node:
            yield from _leaves(child, below, notes)
    elif isinstance(node, dict):
        yield from _leaves_of_dict(node, place, notes)
    elif isinstance(node, str) and place.depth:
        yield _leaf(fields_of(node), place)
    else:
        raise InputError(f"expected a list of items, but found {quoted(node)}.")


def _leaves_of_dict(node: dict[object, object], place: _Place, notes: list[str]) -> Iterable[_Leaf]:
    """A dict is a group, a mapping from names to items, or an item."""
    fields = fields_of(node)
    children = _children(fields, notes)
    if children is None and not _is_item(fields):
        if _is_keyed(node):
            return _shared_leaves([_keyed_child(*pair) for pair in node.items()], place.deeper(), notes)
        children = None if place.depth else _only_list(fields)
    if children is None:
        return [_leaf(fields, place)]
    notes += _other_lists(fields, children)
    return _shared_leaves(children, place.inside(fields), notes)


def _leaf(fields: dict[str, object], place: _Place) -> _Leaf:
    takes_levels = place.levels and not any(fields.get(name) for name in (*names.LEVELS, "check"))
    return _Leaf(fields | {"levels": place.levels} if takes_levels else fields, place)


def _shared_leaves(children: list[object], place: _Place, notes: list[str]) -> Iterator[_Leaf]:
    """Those of a group, whose share of the weight is divided among them."""
    parts: Sequence[float | None] = [None] * len(children)
    if place.share is not None:
        parts = shares([weight_of(fields_of(child), 1) for child in children], place.share)
    for child, share in zip(children, parts, strict=True):
        yield from _leaves(child, replace(place, share=share), notes)


def _is_item(fields: Fields) -> bool:
    """A file's description, beside a list under a name of its author's own, must not be taken for its only item."""
    if not fields.keys().isdisjoint(("criterion", "requirement", "text")):
        return True
    has_levels = any(map(fields.get, names.LEVELS))
    has_list = any(isinstance(value, list) and name not in names.KNOWN for name, value in fields.items())
    may_be_one = has_levels or "check" in fields or bool(text_of(fields, names.CRITERION))
    return may_be_one and not has_list


def _is_keyed(node: dict[object, object]) -> bool:
    """`{category: [items]}`, `{id: item}` or `{criterion: weight}`."""
    are_nested = all(isinstance(value, list | dict) for value in node.values())
    are_weights = len(node) > 1 and all(map(is_figure, node.values()))
    return bool(node) and (are_nested or are_weights)


def _keyed_child(key: object, child: object) -> dict[object, object]:
    """The item or the group that stands under a key."""
    if not isinstance(child, dict):
        return {"category": key, "items": child} if isinstance(child, list) else {"criterion": key, "weight": child}
    fields = fields_of(child)
    if _is_item(fields) and _children(fields, []) is None:
        return {"id": key, **child}
    return {"category": key, "items": child} if _is_keyed(child) else {"id": key, "category": key, **child}


def _children(fields: Fields, notes: list[str]) -> list[object] | None:
    for name in filter(fields.__contains__, _CHILDREN):
        children = fields[name]
        if isinstance(children, str) and name in _A_TASKS_RUBRIC and not fields.get("criterion"):
            children = _from_text(children, notes)
        if isinstance(children, dict):
            return [children]
        if isinstance(children, list | tuple) and (children or not text_of(fields, names.CRITERION)):
            if any(isinstance(child, dict) and "submission" in child for child in children):  # autorubric's answers
                raise _a_dataset()
            return list(children)
    return None


def _from_text(text: str, notes: list[str]) -> object:
    if is_json(text):
        return json_data(text)
    return (checklist_items(text, notes) or None) if "\n" in text.strip() else None


def _only_list(fields: Fields) -> list[object] | None:
    lists = {name: value for name, value in fields.items() if isinstance(value, list) and name not in names.KNOWN}
    if len(lists) > 1:
        raise InputError(f"it is unclear which list holds the items ({', '.join(lists)[:100]}). Name that one 'items'.")
    return next(iter(lists.values()), None)


def _other_lists(fields: Fields, children: list[object]) -> Iterator[str]:
    for name, value in fields.items():
        is_other_data = name in (*_TASK, *names.LEVELS, *names.GUIDANCE) or _NOT_ITEMS.match(name)
        if isinstance(value, list) and value and value != children and not is_other_data:
            first = fields_of(value[0])
            if "submission" not in first and text_of(first, names.CRITERION):
                yield f"The list {quoted(name)} was not read. If it holds items, move them to the others."


def _without_loose_scales(leaves: list[_Leaf], notes: list[str]) -> list[_Leaf]:
    """Beside items, a scale with no criterion may be theirs, or may turn their sum into a grade."""
    items = [leaf for leaf in leaves if leaf.fields.get("criterion") != names.OVERALL]
    if 0 < len(items) < len(leaves):
        notes.append("A scale that belongs to no item was not used. To use it, give the items a column for each level.")
    elif leaves and not items:
        notes.append("It was read as the levels of one item, the answer's overall quality.")
    return items or leaves


def _is_autorubric(fields: Fields) -> bool:
    return "requirement" in fields and not fields.keys() & {"id", "criterion", "points"}


def _default_ids(leaves: Sequence[_Leaf]) -> list[str]:
    given = [text_of(leaf.fields, ("name",)) for leaf in leaves]
    are_distinct = len(set(given)) == len(given)
    return [name if name and are_distinct else str(number) for number, name in enumerate(given, 1)]


def _with_own_ids(items: Sequence[Item], leaves: Sequence[_Leaf]) -> list[Item]:
    """A tree may use one leaf in several branches. Anywhere else, a repeated id is a slip."""
    seen, own = Counter[str](), []
    for item, leaf in zip(items, leaves, strict=True):
        seen[item.id] += 1
        is_repeat = leaf.place.in_tree and seen[item.id] > 1
        own.append(item.model_copy(update={"id": f"{item.id}~{seen[item.id]}"}) if is_repeat else item)
    for id, count in Counter(item.id for item in own).items():
        if count > 1:
            raise InputError(f"{count} items have the id {id!r}. Give each its own.")
    return own


def _with_one_spelling(items: list[Item]) -> list[Item]:
    first = {spelling(item.category): item.category for item in reversed(items) if item.category}
    spelt = ((item, first.get(spelling(item.category or ""))) for item in items)
    return [item if item.category == name else item.model_copy(update={"category": name}) for item, name in spelt]
