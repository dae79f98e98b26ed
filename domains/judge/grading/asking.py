"""Putting checks into questions, in the judge file's words."""

from dataclasses import dataclass, field
from typing import Literal

from switch_tasks import BoolQuestion, Choice, ChoiceQuestion, Pick, Question, ScoreQuestion, picking

from .case import Case
from .choices import STOP, choice_types
from .packing import Groups, Showing
from .state import Progress

OTHER_CHOICES = 3
"""Offered beside the passages to read."""


@dataclass
class Check:
    """Questions on one item that are answered from the same view."""

    purpose: Literal["seek", "scan", "sweep"]
    item: int
    showing: Showing
    new: list[str] = field(default_factory=list)
    """The parts that the item was not yet checked against. They are the last to be cut from a view."""
    suffix: str = ""
    """Tells its questions' ids from those of the item's other windows."""
    roles: dict[str, str] = field(default_factory=dict)
    """Each question's id."""


class Asking:
    """Collects a step's questions about the answer."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.questions: dict[str, Question | Pick] = {}
        self.check_of: dict[str, Check] = {}
        """By question id."""
        self.checks: dict[int, list[Check]] = {}
        """By the number of each unsettled item."""
        self._groups = Groups(case)

    def meets(self, check: Check) -> None:
        criterion, wording = self.case.criteria[check.item], self.case.judge.questions
        if criterion.condition_of is not None:
            self.yes_or_no(check, "meets", wording.applies)
        elif not criterion.item.levels:
            self.yes_or_no(check, "meets", wording.meets if self.case.is_short else wording.finds or wording.meets)
        else:
            levels = [level.text for level in criterion.item.levels]
            instructions, group = self._worded(check, wording.level, guided=True)
            if len(levels) <= self.case.limits.levels:
                self._ask(check, "level", ScoreQuestion(instructions, levels, group=group))
            else:
                options: dict[str, str | None] = {str(n): text for n, text in enumerate(levels)}
                self._ask(check, "level", ChoiceQuestion(instructions, options, group=group))

    def yes_or_no(self, check: Check, role: str, template: str | None) -> None:
        if template:
            instructions, group = self._worded(check, template, guided=role in ("meets", "misses", "breaks"))
            self._ask(check, role, BoolQuestion(instructions, group=group))

    def where(self, check: Check, role: str, ids: list[str]) -> None:
        if (template := self.case.judge.questions.where) and len(ids) > 1:
            instructions, group = self._worded(check, template)
            self._ask(check, role, picking(instructions, map(Choice, ids), keep_all=True, group=group))

    def what_next(self, check: Check, item: Progress) -> None:
        judge = self.case.judge
        if not judge.questions.next or (self.case.is_short and self.case.is_plain):
            return
        choices = list(choice_types(judge.choices).offer(self.case, item))
        if any(choice.key != STOP for choice in choices):
            instructions, group = self._worded(check, judge.questions.next)
            self._ask(check, "next", picking(instructions, choices, limit=judge.offers + OTHER_CHOICES, group=group))

    def _worded(self, check: Check, template: str, *, guided: bool = False) -> tuple[str, str]:
        """A question's instructions, and its group."""
        criterion = self.case.criteria[check.item]
        group, answer = self._groups.place(check.showing)
        if criterion.condition_of is not None and guided and self.case.materials.task and self.case.judge.task_words:
            answer = f"`task` {answer}"
        text = criterion.item.criterion
        worded = template.format(
            answer=answer, criterion=text, gist=criterion.wording.gist, opposite=f"It is not so that: {text}"
        )
        guidance = criterion.item.guidance if guided else None
        return f"{worded}\n\nGuidance for the grader: {guidance}" if guidance else worded, group

    def _ask(self, check: Check, role: str, question: Question | Pick) -> None:
        if not check.roles:
            self.checks.setdefault(check.item, []).append(check)
        id = ".".join(filter(None, [self.case.criteria[check.item].key, role, check.suffix]))
        check.roles[role], self.check_of[id], self.questions[id] = id, check, question
