"""Picks: the next steps that our code lists and the model chooses among."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Awaitable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from ..errors import DomainError


@dataclass(frozen=True)
class Choice:
    """The model reads `key` and `text`. When a pick must be cut, the lowest `priority` values stay."""

    key: str
    text: str = ""
    priority: float = 0
    type: str = ""


@dataclass(frozen=True)
class Pick:
    """A choice question before it is fitted to a model's limits. Made by `picking`."""

    instructions: str
    choices: dict[str, Choice]
    limit: int | None
    keep_all: bool
    group: str
    type: ClassVar[str] = "choice"


def picking(
    instructions: str, choices: Iterable[Choice], *, limit: int | None = None, keep_all: bool = False, group: str = ""
) -> Pick:
    """Ask the model for one of `choices`. A lone choice is taken without a request.

    Choices past `limit` or the model's own limit are cut by priority or, with `keep_all`, asked in rounds.
    """
    listed = list(choices)
    if not listed:
        raise DomainError(f"The pick {instructions!r} has no choices. Offer at least one, or ask nothing.")
    if limit is not None and limit < 2:
        raise DomainError(f"The pick {instructions!r} needs a limit of at least 2.")
    for what, values in ("key", [c.key for c in listed]), ("text", [c.text for c in listed if c.text]):
        if len(set(values)) < len(values):
            twice = Counter(values).most_common(1)[0][0]
            raise DomainError(f"The pick {instructions!r} offers the {what} {twice!r} twice. Make each one unique.")
    return Pick(instructions, {choice.key: choice for choice in listed}, limit, keep_all, group)


class ChoiceType[CaseT, StateT](ABC):
    """One kind of next step: what it offers, and what taking it does. `a | b` joins two kinds."""

    name: str

    @abstractmethod
    def offer(self, case: CaseT, state: StateT) -> Iterable[Choice]: ...

    @abstractmethod
    def take(self, case: CaseT, state: StateT, choice: Choice) -> StateT | Awaitable[StateT]: ...

    def __or__(self, other: ChoiceType[CaseT, StateT]) -> ChoiceType[CaseT, StateT]:
        return join(self, other)


def join[CaseT, StateT](*types: ChoiceType[CaseT, StateT]) -> ChoiceType[CaseT, StateT]:
    """One choice type that offers the choices of all, in order, and hands each back to its own type."""
    return _Joined([leaf for type in types for leaf in (type.types.values() if isinstance(type, _Joined) else [type])])


class _Joined[CaseT, StateT](ChoiceType[CaseT, StateT]):
    def __init__(self, types: list[ChoiceType[CaseT, StateT]]) -> None:
        self.name = " | ".join(type.name for type in types)
        self.types = {type.name: type for type in types}
        if len(self.types) < len(types):
            raise DomainError(f"Two joined choice types share a name: {self.name}.")

    def offer(self, case: CaseT, state: StateT) -> Iterator[Choice]:
        return (replace(choice, type=name) for name, type in self.types.items() for choice in type.offer(case, state))

    def take(self, case: CaseT, state: StateT, choice: Choice) -> StateT | Awaitable[StateT]:
        return self.types[choice.type].take(case, state, choice)
