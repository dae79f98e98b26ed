"""The judge as a scorer for Inspect AI. It needs the `inspect` extra."""

from math import nan
from typing import Any

from inspect_ai.model import ChatMessage
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState

from switch_tasks import InputError

from .grader import Grader


@scorer(metrics=[mean(), stderr()])
def rubric_judge(rubric: Any = None, *, model: str = "local", judge: str | None = None) -> Scorer:
    """Scores from 0 to 1, by `rubric` or each sample's `metadata["rubric"]`. A sample's target is the reference."""
    grader = Grader(model, judge=judge)

    async def score(state: TaskState, target: Target) -> Score:
        if not (criteria := rubric or state.metadata.get("rubric") or state.metadata.get("rubrics")):
            raise InputError(f'The sample {state.sample_id} has no rubric. Add metadata={{"rubric": [...]}} to it.')
        start = max((n for n, message in enumerate(state.messages, 1) if message.role == "user"), default=0)
        task, reply = _turns(state.messages[:start]), _turns(state.messages[start:])
        grade = await grader.grade_async(
            reply if len(reply) > 1 else state.output.completion,
            criteria,
            task=task if len(task) > 1 else state.input_text,
            reference=target.text or None,
        )
        return Score(
            value=nan if grade.score is None else grade.score,  # Inspect leaves NaN out of its metrics.
            answer=state.output.completion,
            explanation=grade.explanation(),
            metadata=grade.model_dump(mode="json"),
        )

    return score


def _turns(messages: list[ChatMessage]) -> list[dict[str, Any]]:
    return [message.model_dump(mode="json", include={"role", "content", "tool_calls"}) for message in messages]
