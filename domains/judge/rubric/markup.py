"""JSON and YAML, read so that nothing typed is lost: 1.10 is not the id 1.1, and a repeated key keeps both values."""

import json
import re
from collections.abc import Iterable
from typing import Any

from switch_tasks import InputError

from .names import MAX_ITEMS, TOO_MANY, quoted

_AFTER_HASH = re.compile(r"[ \t]+#(?P<gap> ?)[^\s#]+(?:[ \t]+(?!#\s)\S+)*")
_MOST_NODES = 100 * MAX_ITEMS


def is_json(text: str) -> bool:
    """Unlike a checklist that starts with `[+2]` or `[ ]`."""
    return re.match(r'\s*(\{|\[\s*[{"]|\[\]\s*$)', text) is not None


def json_data(text: str) -> object:
    return json.loads(text, parse_float=str, strict=False, object_pairs_hook=_mapping)


def json_lines(text: str) -> object:
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            lines += [json_data(line)] if line.strip() else []
        except json.JSONDecodeError as error:
            error.lineno = number
            raise
    return lines[0] if len(lines) == 1 else lines


def yaml_data(text: str, notes: list[str]) -> object:
    import yaml

    class AsTyped(yaml.BaseLoader):
        """Keeps `no` and `1.10` as text, but knows an empty value."""

        def construct_document(self, node: yaml.Node) -> object:
            if _size(node, {}) > _MOST_NODES:
                raise InputError(TOO_MANY)
            return super().construct_document(node)

        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
            return _merged(_mapping(self.construct_pairs(node, deep=True)))

        def construct_scalar(self, node: Any) -> str:
            value = str(super().construct_scalar(node))
            return value if node.style else _with_hash(value, _AFTER_HASH.match(text, node.end_mark.index), notes)

    AsTyped.add_implicit_resolver("null", re.compile("(~|null)$"), list("~n"))
    AsTyped.add_constructor("null", lambda *_: None)
    try:
        return yaml.load(text, AsTyped)
    except yaml.YAMLError as error:
        raise InputError(f"it is not valid YAML: {' '.join(str(error).split())}") from None


def _size(node: Any, known: dict[int, int]) -> int:
    """In nodes, with each alias written out: a few lines of them can stand for billions."""
    if id(node) not in known:
        parts = node if isinstance(node, tuple) else node.value if isinstance(node.value, list) else ()
        known[id(node)] = 1 + sum(_size(part, known) for part in parts)
    return known[id(node)]


def _with_hash(value: str, rest: re.Match[str] | None, notes: list[str]) -> str:
    """YAML takes the end of `Cites invoice #4471` for a comment."""
    if not rest or not re.search(r"[^\W\d]", value):
        return value
    is_number = bool(re.match(r"\s*# ?\d", rest[0]))
    if not rest["gap"] and (is_number or " " in value):
        notes.append(f"{quoted(rest[0])} was kept as part of {quoted(value)}. If it is a comment, put a space after #.")
        return value + rest[0]
    if is_number:
        notes.append(f"{quoted(rest[0])} after {quoted(value)} is a comment. To keep it, put the text in quotes.")
    return value


def _mapping(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """A section that is opened twice has the items of both."""
    mapping: dict[Any, Any] = {}
    for key, value in pairs:
        if isinstance(key, list | dict):
            raise InputError("a list or a mapping stands where a key should. Put text with brackets in quotes.")
        if key not in mapping:
            mapping[key] = value
        elif isinstance(value, list) and isinstance(mapping[key], list) and len(mapping[key]) <= MAX_ITEMS:
            mapping[key] = mapping[key] + value
        else:
            raise InputError(f"the key {quoted(key)} stands twice in one place. Remove one, or start a new item.")
    return mapping


def _merged(mapping: dict[Any, Any]) -> dict[Any, Any]:
    """With the fields of YAML's `<<: *defaults`."""
    defaults = mapping.pop("<<", [])
    for each in defaults if isinstance(defaults, list) else [defaults]:
        mapping = each | mapping if isinstance(each, dict) else mapping
    return mapping
