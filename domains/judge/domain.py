"""The judge's hooks. Every command imports this, so the grading itself is imported when a case needs it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, Field, field_validator

from switch_tasks import (
    Answers,
    Budget,
    CaseRecord,
    Change,
    Domain,
    Example,
    Model,
    Outcome,
    Questions,
    Result,
    ViewerPart,
)
from switch_tasks.toolkit.files import files_below

from .grading.state import Grading
from .judge_file import NAMES, JudgeFile, read_judge_file
from .results import reports

if TYPE_CHECKING:
    import click

    from .grading.case import Case


class Options(BaseModel):
    judge: str | None = Field(default=None, description="A judge file: jev, embedded, or your own YAML file.")

    @field_validator("judge", mode="before")
    @classmethod
    def _absolute(cls, name: str | Path | None) -> str | None:
        """Workers and later commands run in other folders."""
        return name if name is None or name in NAMES else str(Path(name).expanduser().resolve())


class Judge(Domain["Case", Grading]):
    """Grades `answer/` against a rubric, reading only what each item needs."""

    name = "judge"
    state_type = Grading
    case_files = ("task.md", "request.md", "rubric.*", "answer")
    options_type = Options
    private_columns = ("quote",)

    def for_model(self, model: Model) -> Self:
        fitted = super().for_model(model)
        vars(fitted).pop("judge_file", None)
        return fitted

    @cached_property
    def judge_file(self) -> JudgeFile:
        """Read when first needed, so that a finished run can be looked at without it."""
        return read_judge_file(self.options.judge, self.model.stands_for or self.model.id)

    def definition(self) -> dict[str, Any]:
        return self.judge_file.model_dump(mode="json")

    def inputs(self, folder: Path) -> Iterable[Path]:
        return (path for path in files_below(folder) if path != folder / "labels.json")

    def validate(self, folder: Path) -> None:
        from .inputs.folder import rubric_path
        from .rubric import read_rubric

        read_rubric(rubric_path(folder))

    def load(self, folder: Path) -> Case:
        from .grading.case import Case

        return Case(folder, self.judge_file, self.model.limits)

    async def start(self, case: Case) -> Grading:
        from .grading.transitions import start

        return await start(case)

    def questions(self, case: Case, state: Grading) -> Questions:
        from .grading.plan import Plan

        return Plan.of(case, state).questions

    async def view(self, case: Case, state: Grading, asked: list[str], budget: Budget) -> Any:
        from .grading.views import view

        return await view(case, state, asked, budget)

    async def advance(self, case: Case, state: Grading, answers: Answers) -> Grading:
        from .grading.transitions import advance

        return await advance(case, state, answers)

    def outcome(self, case: Case, state: Grading) -> Outcome:
        from .grading.outcomes import outcome

        return outcome(case, state)

    def step_name(self, case: Case, state: Grading, asked: list[str]) -> str:
        from .grading.plan import Plan

        return Plan.of(case, state).name

    def rows(self, outcome: Outcome) -> list[dict[str, Any]]:
        return reports.rows(outcome)

    def headline(self, outcome: Outcome) -> str:
        return reports.headline(outcome)

    def report(self, case: Case, state: Grading, outcome: Outcome, *, evidence: bool) -> str:
        return reports.report(outcome, evidence=evidence)

    def summary(self, results: Iterable[Result]) -> dict[str, str]:
        return reports.summary(result.outcome for result in results if result.outcome)

    def value(self, outcome: Outcome) -> float:
        return float(outcome["score"])

    def changes(self, before: Outcome, after: Outcome) -> list[Change]:
        return reports.changes(before, after)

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
