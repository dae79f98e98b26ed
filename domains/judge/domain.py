"""The judge's hooks. Every command imports this, so the grading itself is imported when a case needs it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, field_validator

from switch_tasks import (
    Answers,
    Budget,
    CaseRecord,
    Example,
    Model,
    Outcome,
    Questions,
    ViewerPart,
)

from .grading.state import Grading
from .inputs.hooks import InputOptions, JudgeInputs
from .judge_file import NAMES, JudgeFile, read_judge_file
from .results.hooks import JudgeResults

if TYPE_CHECKING:
    import click

    from .grading.case import Case
    from .inputs.materials import Materials


class Options(InputOptions):
    judge: str | None = Field(
        default=None, description="A judge file: jev, embedded, chat, chat-uncached, or your own YAML file."
    )

    @field_validator("judge", mode="before")
    @classmethod
    def _absolute(cls, name: str | Path | None) -> str | None:
        """Workers and later commands run in other folders."""
        return name if name is None or name in NAMES else str(Path(name).expanduser().resolve())


class Judge(JudgeInputs, JudgeResults):
    """Grades `answer/` against a rubric, reading only what each item needs."""

    name = "judge"
    version = "2"
    state_type = Grading
    options_type = Options

    def for_model(self, model: Model) -> Self:
        fitted = super().for_model(model)
        vars(fitted).pop("judge_file", None)
        return fitted

    @cached_property
    def judge_file(self) -> JudgeFile:
        """Read when first needed, so that a finished run can be looked at without it."""
        return read_judge_file(self.options.judge, self.model)

    def definition(self) -> dict[str, Any]:
        return self.judge_file.model_dump(mode="json")

    def case_of(self, materials: Materials) -> Case:
        from .grading.case import Case

        return Case(materials, self.judge_file, self.model.limits)

    async def start(self, case: Case) -> Grading:
        from .grading.transitions import start

        return await start(case)

    def questions(self, case: Case, state: Grading) -> Questions:
        from .grading.plan import Plan

        return Plan.of(case, state).questions

    async def view(self, case: Case, state: Grading, asked: list[str], budget: Budget) -> Any:
        from .grading.views import view

        return await view(case, state, asked, budget)

    def basis(self, case: Case, state: Grading, id: str) -> Any:
        from .grading.views import basis

        return basis(case, state, id)

    async def advance(self, case: Case, state: Grading, answers: Answers) -> Grading:
        from .grading.transitions import advance

        return await advance(case, state, answers)

    def outcome(self, case: Case, state: Grading) -> Outcome:
        from .grading.outcomes import outcome

        return outcome(case, state)

    def step_name(self, case: Case, state: Grading, asked: list[str]) -> str:
        from .grading.plan import Plan

        return Plan.of(case, state).name

    def viewer_part(self) -> ViewerPart:
        from .viewer import JudgePart

        return JudgePart()

    def examples(self, record: CaseRecord, recorded: list[Example]) -> list[Example]:
        from .examples import examples

        return examples(record, recorded)

    @classmethod
    def commands(cls) -> Sequence[click.Command]:
        from .commands import COMMANDS

        return COMMANDS
