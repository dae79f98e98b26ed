"""A model's answers, and the check that they fit their questions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from ..errors import DomainError, InvalidReplyError
from .kinds import ChoiceQuestion, Question, ScoreQuestion
from .picks import Choice, Pick
from .views import Cut


@dataclass(frozen=True, kw_only=True)
class _Answer:
    stated: bool = False
    """The probabilities were not measured: the model said how sure it was, or gave only its choice."""
    by: str | None = None
    """The id of the second model, if the first was unsure and the question was escalated."""


@dataclass(frozen=True)
class BoolAnswer(_Answer):
    p: float
    """The probability of yes."""
    type: Literal["bool"] = "bool"

    @property
    def confidence(self) -> float:
        return abs(2 * self.p - 1)


@dataclass(frozen=True)
class ChoiceAnswer(_Answer):
    choice: str
    probabilities: dict[str, float]
    type: Literal["choice"] = "choice"

    @classmethod
    def likeliest(cls, probabilities: dict[str, float]) -> ChoiceAnswer:
        return cls(max(probabilities, key=probabilities.__getitem__), probabilities)

    @property
    def confidence(self) -> float:
        """0 for an even spread, 1 for certainty. Computed here because servers define it differently."""
        n = len(self.probabilities)
        return max(0.0, (n * max(self.probabilities.values()) - 1) / (n - 1)) if n > 1 else 1.0


@dataclass(frozen=True)
class ScoreAnswer(_Answer):
    probabilities: list[float]
    """One for each level, lowest first."""
    type: Literal["score"] = "score"

    @property
    def score(self) -> float:
        """The expected level, counted from 0."""
        return self._expected(range(len(self.probabilities)))

    @property
    def confidence(self) -> float:
        levels = range(len(self.probabilities))
        top = max(levels, key=self.probabilities.__getitem__)
        spread = sum(abs(level - levels[-1] / 2) for level in levels) / len(levels)
        return max(0.0, 1 - self._expected(abs(level - top) for level in levels) / spread)

    def _expected(self, values: Iterable[int]) -> float:
        # Services round, so the probabilities may not add up to 1.
        return sum(p * value for p, value in zip(self.probabilities, values, strict=True)) / sum(self.probabilities)


Answer = Annotated[BoolAnswer | ChoiceAnswer | ScoreAnswer, Field(discriminator="type")]


class Shown(NamedTuple):
    view: Any
    cuts: list[Cut]


@dataclass(frozen=True, eq=False)
class Answers(Mapping[str, Answer]):
    """A step's validated answers by question id, with what the model was shown for each."""

    _questions: Mapping[str, Question | Pick]
    _answers: Mapping[str, Answer]
    _shown: Mapping[str, Shown]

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
        return self._shown[id].view if id in self._shown else None

    def cuts(self, id: str) -> list[Cut]:
        """What that view left out."""
        return self._shown[id].cuts if id in self._shown else []

    def _typed[A: (BoolAnswer, ChoiceAnswer, ScoreAnswer)](self, id: str, kind: type[A]) -> A:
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


def validated(questions: Mapping[str, Question], answers: Mapping[str, Answer]) -> dict[str, Answer]:
    """One fitting answer for each question, in the questions' order, or InvalidReplyError."""
    for id, question in questions.items():
        if fault := _fault(question, answers.get(id)):
            raise InvalidReplyError(f"The model's answer to {id!r} {fault}.")
    return {id: _completed(question, answers[id]) for id, question in questions.items()}


def _fault(question: Question, answer: Answer | None) -> str | None:
    match question, answer:
        case _, None:
            return "is missing"
        case _, BoolAnswer(p) if question.type == "bool":
            return _improbable([p, 1 - p])
        case ChoiceQuestion(options=options), ChoiceAnswer(choice, probabilities):
            if choice not in options or probabilities.keys() - options:
                return "names an option that was not offered"
            return _improbable(probabilities.values()) if probabilities else "has no probabilities"
        case ScoreQuestion(levels=levels), ScoreAnswer(probabilities):
            if len(probabilities) != len(levels) or not any(probabilities):
                return f"has no probabilities for its {len(levels)} levels"
            return _improbable(probabilities)
    return f"is not a {question.type}"


def _improbable(probabilities: Iterable[float]) -> str | None:
    return None if all(0 <= p <= 1 for p in probabilities) else "has a probability outside 0 to 1"


def _completed(question: Question, answer: Answer) -> Answer:
    if isinstance(question, ChoiceQuestion) and isinstance(answer, ChoiceAnswer):
        return replace(answer, probabilities={key: answer.probabilities.get(key, 0.0) for key in question.options})
    return answer
