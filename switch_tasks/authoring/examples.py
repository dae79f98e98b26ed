"""What a student learns from."""

from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError
from ..questions.answers import Answer
from ..questions.kinds import Question
from ..questions.views import Image


@dataclass(frozen=True)
class Example:
    """`Domain.examples` may drop examples, add some, or give them a `label`, which outranks the teacher."""

    id: str
    """The question's."""
    state: Any
    """The view that was sent."""
    question: Question
    teacher: Answer | None
    """The recorded answer; None for an example that no model was asked."""
    label: Answer | None = None
    step: int = 0
    images: dict[str, Image] = field(default_factory=dict)

    @property
    def answer(self) -> Answer:
        """The one to learn."""
        if (answer := self.label or self.teacher) is None:
            raise InputError(f"The example {self.id!r} has neither a teacher's answer nor a label.")
        return answer
