"""A case as it was handed in, whether it came from a folder, a row of a dataset or memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..documents import Document
from ..rubric import Rubric


@dataclass(frozen=True)
class Turn:
    role: str
    """system, user, assistant or tool; or a speaker's own name."""
    content: str
    """Text. An assistant's tool call is written out in it, as `name({"argument": ...})`."""


@dataclass(frozen=True)
class Materials:
    rubric: Rubric
    task: str | Sequence[Turn]
    answer: Sequence[Document]
    transcript: Sequence[Turn] = ()
    """An answer given as turns. They are not among the documents."""
    reference: Sequence[Document] = ()
    """A model answer."""
    sources: Callable[[], Sequence[Document]] | None = None
    """Reads the task's own documents, if it has any. Few items need them."""
