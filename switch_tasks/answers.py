"""A model's answers, and the check that they fit their questions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from .errors import InvalidReplyError
from .questions import ChoiceQuestion, Question, ScoreQuestion


@dataclass(frozen=True)
class BoolAnswer:
    p: float
    """The probability of yes."""
    type: Literal["bool"] = "bool"

    @property
    def confidence(self) -> float:
        return abs(2 * self.p - 1)


@dataclass(frozen=True)
class ChoiceAnswer:
    choice: str
    probabilities: dict[str, float]
    type: Literal["choice"] = "choice"

    @classmethod
    def likeliest(cls, probabilities: dict[str, float]) -> "ChoiceAnswer":
        return cls(max(probabilities, key=probabilities.__getitem__), probabilities)

    @property
    def confidence(self) -> float:
        """0 for an even spread, 1 for certainty. Computed here because servers define it differently."""
        n = len(self.probabilities)
        return max(0.0, (n * max(self.probabilities.values()) - 1) / (n - 1)) if n > 1 else 1.0


@dataclass(frozen=True)
class ScoreAnswer:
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
        return ChoiceAnswer(answer.choice, {key: answer.probabilities.get(key, 0.0) for key in question.options})
    return answer
