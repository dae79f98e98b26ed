"""What a transition is told about its step."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from .answers import Answer, BoolAnswer, ChoiceAnswer, ScoreAnswer
from .errors import DomainError
from .picks import Choice, Pick
from .planning import Draft
from .questions import Question
from .views import Cut

A = TypeVar("A", BoolAnswer, ChoiceAnswer, ScoreAnswer)


@dataclass(frozen=True, eq=False)
class Answers(Mapping[str, Answer]):
    """A step's validated answers by question id, with what the model was shown for each."""

    _questions: Mapping[str, Question | Pick]
    _answers: Mapping[str, Answer]
    _drafts: Mapping[str, Draft]

    def p(self, id: str) -> float:
        """The probability of yes."""
        return self._typed(id, BoolAnswer).p

    def choice(self, id: str) -> str:
        """The chosen key."""
        return self._typed(id, ChoiceAnswer).choice

    def picked(self, id: str) -> Choice:
        pick, key = self._questions[id], self.choice(id)
        return pick.choices[key] if isinstance(pick, Pick) else Choice(key)

    def probabilities(self, id: str) -> dict[str, float]:
        """By key, for a choice or a pick."""
        return self._typed(id, ChoiceAnswer).probabilities

    def score(self, id: str) -> float:
        """The expected level, counted from 0."""
        return self._typed(id, ScoreAnswer).score

    def view(self, id: str) -> Any:
        """The view as it was sent with this question; None for a lone choice, which needs no request."""
        return self._drafts[id].request.state if id in self._drafts else None

    def cuts(self, id: str) -> list[Cut]:
        """What that view left out."""
        return self._drafts[id].cuts if id in self._drafts else []

    def _typed(self, id: str, kind: type[A]) -> A:
        answer = self._answers.get(id)
        if not isinstance(answer, kind):
            asked = ", ".join(f"{id} ({question.type})" for id, question in self._questions.items())
            raise DomainError(f"This step has no {kind.type} question {id!r}. It asked: {asked}.")
        return answer

    def __getitem__(self, id: str) -> Answer:
        return self._answers[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._answers)

    def __len__(self) -> int:
        return len(self._answers)
