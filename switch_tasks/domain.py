"""A domain turns one kind of case into a state machine. Five methods are required; the rest are hooks."""

import copy
import inspect
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel, ValidationError

from .deciders.base import Model
from .errors import DomainError, InputError
from .files import files_below
from .markdown import markdown_table
from .picks import Pick
from .questions import Question
from .views import Budget

if TYPE_CHECKING:
    import click

    from .answered import Answers
    from .runs.record import CaseRecord, Result
    from .training.examples import Example
    from .viewer.part import ViewerPart

T = TypeVar("T")
CaseT = TypeVar("CaseT")
StateT = TypeVar("StateT", bound=BaseModel)
Outcome = dict[str, Any]
Questions = Mapping[str, Question | Pick]


@dataclass(frozen=True)
class Change:
    """One difference between two outcomes of a case, such as a flipped verdict."""

    what: str
    before: str
    after: str


class Domain(ABC, Generic[CaseT, StateT]):
    name: ClassVar[str]
    version: ClassVar[str] = "1"
    """Raise it when old traces can no longer be resumed."""
    state_type: type[StateT]
    case_files: ClassVar[Sequence[str]] = ("case.*",)
    """Lower-case patterns. A folder that holds any of them is a case."""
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
            first = error.errors()[0]
            raise InputError(f"The {self.name} option {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None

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
    def advance(self, case: CaseT, state: StateT, answers: "Answers") -> StateT | Awaitable[StateT]:
        """The next state, as a new object."""

    @abstractmethod
    def outcome(self, case: CaseT, state: StateT) -> Outcome:
        """How the case ended, as JSON. Also asked of a case that reached its step limit."""

    # Hooks for running.

    def for_model(self, model: Model) -> Self:
        """A copy for one batch or replay. Extend it to choose a definition, or to make what cases share."""
        fitted = copy.copy(self)
        fitted.model = model
        return fitted

    def definition(self) -> dict[str, Any]:
        """The texts and limits that decide outcomes. A run folder keeps to one."""
        return dict(self.options.model_dump(mode="json"))

    @classmethod
    def recognises(cls, names: Iterable[str]) -> bool:
        """Whether a folder with these entries is one of this domain's cases."""
        return any(fnmatchcase(name.lower(), pattern) for name in names for pattern in cls.case_files)

    def inputs(self, folder: Path) -> Iterable[Path]:
        """The files whose change makes a stored result stale."""
        return files_below(folder)

    def validate(self, folder: Path) -> None:
        """A quick look at a case before any model is asked. Raise InputError if it cannot run."""

    def step_name(self, case: CaseT, state: StateT, asked: list[str]) -> str:
        """Shown in Prefect, so it should quote no document."""
        return ", ".join(asked) if len(asked) <= 3 else f"{len(asked)} questions"

    async def close(self) -> None:
        """Release what the batch's cases shared, such as an engine or a connection."""

    # Hooks for showing, comparing and learning. None but `report` needs the case.

    def rows(self, outcome: Outcome) -> list[dict[str, Any]]:
        """An outcome as flat rows for tables and CSV. Columns named in `private_columns` may quote documents."""
        return [{key: value for key, value in outcome.items() if not isinstance(value, dict | list)}]

    private_columns: ClassVar[Sequence[str]] = ()

    def headline(self, outcome: Outcome) -> str:
        """An outcome in a few words that quote no document."""
        row = next(iter(self.rows(outcome)), {})
        return ", ".join(f"{key}: {value}" for key, value in row.items() if key not in self.private_columns)[:120]

    def report(self, case: CaseT, state: StateT, outcome: Outcome, *, evidence: bool) -> str:
        """The body of a case's Markdown report. Without `evidence` it must quote no document."""
        hidden = () if evidence else self.private_columns
        return markdown_table([{k: v for k, v in row.items() if k not in hidden} for row in self.rows(outcome)])

    def summary(self, results: Iterable["Result"]) -> dict[str, str]:
        """A batch in the domain's words, as label and text. Failed cases are left out, and counted elsewhere."""
        return {}

    def value(self, outcome: Outcome) -> float | None:
        """How good an outcome is, about 0 to 1. Comparisons, regression alerts and training use it."""
        return None

    def changes(self, before: Outcome, after: Outcome) -> list[Change]:
        """What differs between two outcomes of one case."""
        old, new = self.headline(before), self.headline(after)
        return [Change("outcome", old, new)] if old != new else []

    @classmethod
    def commands(cls) -> Sequence["click.Command"]:
        """Commands to add to the program."""
        return ()

    def viewer_part(self) -> "ViewerPart | None":
        return None

    def examples(self, record: "CaseRecord", recorded: list["Example"]) -> list["Example"]:
        """What to learn from a case: the recorded answers, mended by any labels and corrections."""
        return recorded

    def dump(self, state: StateT) -> dict[str, Any]:
        if not isinstance(state, self.state_type):
            raise DomainError(f"{self.name} returned {type(state).__name__}, not its state {self.state_type.__name__}.")
        return state.model_dump(mode="json", by_alias=True)


async def awaited(value: T | Awaitable[T]) -> T:
    """The result of a method that may or may not be async."""
    return await value if inspect.isawaitable(value) else value
