"""A domain turns one kind of case into a state machine. Five methods are required; the rest are hooks."""

import copy
import inspect
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ValidationError

from ..deciders.base import Model
from ..errors import DomainError, InputError
from ..questions.answers import Answers
from ..questions.kinds import Question
from ..questions.picks import Pick
from ..questions.views import Budget
from ..runs.record import Outcome
from ..toolkit.validation import first_fault
from .hooks import ReportHooks, ToolHooks
from .inputs import InputHooks

Questions = Mapping[str, Question | Pick]


class Domain[CaseT, StateT: BaseModel](InputHooks, ReportHooks[CaseT, StateT], ToolHooks, ABC):
    name: ClassVar[str]
    version: ClassVar[str] = "1"
    """Raise it when old traces can no longer be resumed."""
    state_type: type[StateT]
    max_steps: ClassVar[int | None] = None
    view_share: ClassVar[float] = 0.85
    """The share of the model's window that a request may fill; the rest allows for the error in counting tokens."""
    options_type: ClassVar[type[BaseModel]] = type("NoOptions", (BaseModel,), {})
    """Each field becomes a keyword of the constructor, an option of `run` and a key of the flows' `options`."""

    model: Model = Model(id="unknown")
    """The model that this domain will be asking. Set before any other method is called."""

    def __init__(self, **options: Any) -> None:
        if unknown := options.keys() - self.options_type.model_fields.keys():
            known = ", ".join(self.options_type.model_fields) or "none"
            raise InputError(f"The {self.name} domain has no option {min(unknown)!r}. Its options: {known}.")
        try:
            self.options: Any = self.options_type(**options)
        except ValidationError as error:
            raise InputError(f"The {self.name} option {first_fault(error)}.") from None

    # The state machine. What may be async may do I/O; the rest should be quick, as it runs on the event loop.

    @abstractmethod
    def load(self, folder: Path) -> CaseT:
        """Read a case, or raise InputError. It runs in a thread and uses no network, so that a replay needs none."""

    @abstractmethod
    def start(self, case: CaseT) -> StateT | Awaitable[StateT]: ...

    @abstractmethod
    def questions(self, case: CaseT, state: StateT) -> Questions:
        """By id. None left means that the case is over."""

    def view(self, case: CaseT, state: StateT, asked: list[str], budget: Budget) -> Any:
        """The JSON, with any `Image` in it, that the model reads to answer the questions `asked`. May be async."""
        return budget.fit("state", self.dump(state))

    @abstractmethod
    def advance(self, case: CaseT, state: StateT, answers: Answers) -> StateT | Awaitable[StateT]:
        """The next state, as a new object."""

    @abstractmethod
    def outcome(self, case: CaseT, state: StateT) -> Outcome:
        """How the case ended, as JSON. Also asked of a case that reached its step limit."""

    # A batch's life.

    def for_model(self, model: Model) -> Self:
        """A copy for one batch or replay. Extend it to choose a definition, or to make what cases share."""
        fitted = copy.copy(self)
        fitted.model = model
        return fitted

    def definition(self) -> dict[str, Any]:
        """The texts and limits that decide outcomes. A run folder keeps to one."""
        return dict(self.options.model_dump(mode="json"))

    def basis(self, case: CaseT, state: StateT, id: str) -> Any:
        """The part of its view that a question rests on, as JSON. Its answer is reused while that stays the same."""
        return None

    async def close(self) -> None:
        """Release what the batch's cases shared, such as an engine or a connection."""

    def dump(self, state: StateT) -> dict[str, Any]:
        if not isinstance(state, self.state_type):
            raise DomainError(f"{self.name} returned {type(state).__name__}, not its state {self.state_type.__name__}.")
        return state.model_dump(mode="json", by_alias=True)


async def awaited[T](value: T | Awaitable[T]) -> T:
    """The result of a method that may or may not be async."""
    return await value if inspect.isawaitable(value) else value
