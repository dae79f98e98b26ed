"""The difference between two states, so that a trace grows with what happened and not with the state."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from pydantic_core import to_json

Path = tuple[str | int, ...]


class Edit(NamedTuple):
    """`set` a value, `remove` a key, `extend` a list or text by `value`, or `keep` a list's slice `value`."""

    action: Literal["set", "remove", "extend", "keep"]
    path: Path
    value: Any = None


def edits(old: Any, new: Any, path: Path = ()) -> Iterator[Edit]:
    if _same(old, new):
        return
    if type(old) is type(new) is dict and _keeps_order(old, new):
        yield from (Edit("remove", (*path, key)) for key in old if key not in new)
        for key, value in new.items():
            yield from edits(old[key], value, (*path, key)) if key in old else [Edit("set", (*path, key), value)]
    elif type(old) is type(new) is list and old and new:
        yield from _list_edits(old, new, path)
    elif type(old) is type(new) is str and len(old) > 40 and new.startswith(old):
        yield Edit("extend", path, new[len(old) :])
    else:
        yield Edit("set", path, new)


def edited(value: Any, changes: Iterable[Edit]) -> Any:
    """A new value. The old one is left as it was, and shares its unchanged parts."""
    for change in changes:
        value = _applied(value, change, 0)
    return value


def _list_edits(old: list[Any], new: list[Any], path: Path) -> Iterator[Edit]:
    if len(new) > len(old) and _same(old, new[: len(old)]):
        yield Edit("extend", path, new[len(old) :])
        return
    # A queue loses its first items; anything else is compared item by item.
    start = old.index(new[0]) if new[0] in old else 0
    start = start if _same(old[start : start + len(new)], new[: len(old) - start]) else 0
    kept = old[start : start + len(new)]
    inner = [edit for n, pair in enumerate(zip(kept, new, strict=False)) for edit in edits(*pair, (*path, n))]
    if sum(len(edit.path) == len(path) + 1 for edit in inner) > len(kept) // 2:
        yield Edit("set", path, new)
        return
    if len(kept) < len(old):
        yield Edit("keep", path, [start, start + len(kept)])
    yield from inner
    if len(new) > len(kept):
        yield Edit("extend", path, new[len(kept) :])


def _same(old: Any, new: Any) -> bool:
    # To Python 1 equals True and key order is nothing, but a model reads both.
    return bool(old == new) and (type(old) is str or to_json(old) == to_json(new))


def _keeps_order(old: dict[str, Any], new: dict[str, Any]) -> bool:
    kept = [key for key in old if key in new]
    return list(new)[: len(kept)] == kept


def _applied(value: Any, edit: Edit, depth: int) -> Any:
    if depth == len(edit.path):
        if edit.action == "keep":
            return value[slice(*edit.value)]
        return value + edit.value if edit.action == "extend" else edit.value
    key, copy, last = edit.path[depth], value.copy(), depth == len(edit.path) - 1
    if last and edit.action == "remove":
        del copy[key]
    else:
        copy[key] = edit.value if last and edit.action == "set" else _applied(value[key], edit, depth + 1)
    return copy
