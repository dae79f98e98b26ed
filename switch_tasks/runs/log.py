"""A JSON Lines file that holds each large text once, and survives damage."""

import asyncio
import hashlib
from collections.abc import Callable, Iterator
from typing import Any

from pydantic_core import from_json, to_json, to_jsonable_python

from ..toolkit.terminal import note
from .storage import Folder

LARGE = 200
REFERENCE, LITERAL, TEXTS = "$text", "$literal", "$texts"


class Log:
    """A line's `$texts` maps hashes to the large texts that first appear in it; `{"$text": HASH}` stands for one."""

    def __init__(self, folder: Folder, name: str, guard: Callable[[], None] = lambda: None) -> None:
        self._folder, self._name, self._guard = folder, name, guard
        self._known: set[str] = set()
        self._lines = self._bytes = 0
        self._intact: list[bytes] | None = None
        self._writing = asyncio.Lock()

    def read(self) -> Iterator[dict[str, Any]]:
        """Every record before a torn or damaged one. A writer reads to the end first, and appends there."""
        lines, texts = self._folder.read_lines(self._name), dict[str, str]()
        self._lines = self._bytes = 0
        for number, line in enumerate(lines, 1):
            try:
                record = from_json(line)
                texts.update(record.pop(TEXTS, {}))
                record = _unpacked(record, texts) if b'"$' in line else record
            except ValueError, KeyError, AttributeError, TypeError:
                if number < len(lines):
                    note(f"{self._folder.location}/{self._name} is damaged at line {number}. The rest of it is lost.")
                    self._intact = lines[: number - 1]
                break
            self._lines, self._bytes = number, self._bytes + len(line) + 1
            yield record
        self._known = set(texts)

    async def append(self, record: Any) -> None:
        async with self._writing:
            await self._folder.call(self.append_now, record)

    def append_now(self, record: Any) -> None:
        self._guard()
        if self._intact is not None:
            self._folder.rewrite(self._name, self._intact)
            self._intact = None
        texts: dict[str, str] = {}
        packed = _packed(to_jsonable_python(record, inf_nan_mode="null"), texts)
        if new := {hash: text for hash, text in texts.items() if hash not in self._known}:
            packed[TEXTS] = new
        line = to_json(packed)
        self._folder.append(self._name, line, self._lines, self._bytes)
        self._known.update(new)
        self._lines, self._bytes = self._lines + 1, self._bytes + len(line) + 1

    def seal(self) -> None:
        self._folder.seal(self._name)


class NoLog(Log):
    """For a case that is played in memory."""

    def __init__(self) -> None:
        pass

    def read(self) -> Iterator[dict[str, Any]]:
        return iter(())

    async def append(self, record: Any) -> None:
        pass


def _packed(value: Any, texts: dict[str, str]) -> Any:
    kind = type(value)
    if kind is str and len(value) >= LARGE:
        hash = hashlib.sha256(value.encode()).hexdigest()[:24]
        texts[hash] = value
        return {REFERENCE: hash}
    if kind is dict:
        if REFERENCE in value or LITERAL in value:
            return {LITERAL: [[key, _packed(each, texts)] for key, each in value.items()]}
        return {key: _packed(each, texts) for key, each in value.items()}
    return [_packed(each, texts) for each in value] if kind is list else value


def _unpacked(value: Any, texts: dict[str, str]) -> Any:
    if type(value) is dict:
        if REFERENCE in value:
            return texts[value[REFERENCE]]
        return {key: _unpacked(each, texts) for key, each in value.get(LITERAL) or value.items()}
    return [_unpacked(each, texts) for each in value] if type(value) is list else value
