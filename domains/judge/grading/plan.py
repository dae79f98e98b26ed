"""The questions of a step, and the parts that each must be shown.

An item's claim is *sought* in the passages that were chosen for it. Where not finding it there proves too little,
the rest of the answer is *scanned* for it. An item's bans are checked by *sweeping* all of the answer.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from switch_tasks import BoolQuestion, Choice, Pick, Question, picking
from switch_tasks.toolkit.sentences import sentences

from ..wording import Ban
from .case import Case
from .choices import STOP, choice_types
from .criteria import Criterion
from .denials import likely_denial
from .obstacles import is_open
from .packing import Groups, windows
from .state import Grading, Progress

PLACES = 8
"""The most passages among which the model is asked to point out the evidence, where search has ranked them."""
OTHER_CHOICES = 3
"""Offered beside the passages to read."""
SOURCES_SHARE = 0.5
"""Of a request, for an item that compares the answer with its sources."""


@dataclass
class Check:
    """Questions on one item that are answered from the same parts."""

    purpose: Literal["seek", "scan", "sweep"]
    item: int
    shown: list[str]
    subject: str
    """The claim or the ban."""
    opposite: str = ""
    suffix: str = ""
    """Tells its questions' ids from those of the item's other windows."""
    sentence: str = ""
    """Shown alone, in place of any parts."""
    new: list[str] = field(default_factory=list)
    """The parts that the item was not yet checked against. They are the last to be cut from a view."""
    roles: dict[str, str] = field(default_factory=dict)
    """Each question's id."""


class Plan:
    """All unsettled items advance in the same step."""

    def __init__(self, case: Case, state: Grading) -> None:
        self.case, self.state = case, state
        self.questions: dict[str, Question | Pick] = {}
        self.check_of: dict[str, Check] = {}
        """By question id."""
        self.checks: dict[int, list[Check]] = {}
        """By the number of each unsettled item."""
        self._groups = Groups(case)
        for item in state.items:
            if is_open(case, criterion := case.criteria[item.number]):
                self._add(item, criterion)

    @staticmethod
    def of(case: Case, state: Grading) -> "Plan":
        """A step asks for it once for each request, so the latest is kept."""
        if not isinstance(case.latest_plan, Plan) or case.latest_plan.state is not state:
            case.latest_plan = Plan(case, state)
        return case.latest_plan

    @property
    def name(self) -> str:
        seeks = any(check.purpose == "seek" for own in self.checks.values() for check in own)
        verb = "check" if seeks else "check the whole answer for"
        return f"{verb} {len(self.checks)} item{'' if len(self.checks) == 1 else 's'}"

    def _add(self, item: Progress, criterion: Criterion) -> None:
        threshold = self.case.judge.threshold
        if item.queue:
            self._seek(item, criterion)
        if item.suspects:
            self._check_suspects(item, criterion)
        elif item.queue or item.is_broken(threshold):
            return
        elif criterion.claim and (item.support or 0) < threshold:
            if self.case.scans_for(criterion):
                self._scan(item, criterion)
        else:
            self._sweep(item, criterion)

    def _seek(self, item: Progress, criterion: Criterion) -> None:
        case, judge, wording = self.case, self.case.judge, self.case.judge.questions
        own = next(self._windows(criterion, [*item.queue, *item.evidence[: judge.keep]]))
        check = Check(
            "seek",
            item.number,
            self._with_sources(criterion, own),
            criterion.claim,
            new=[id for id in own if id in item.queue],
        )
        self._bool(check, "meets", wording.meets)
        self._bool(check, "misses", wording.misses)
        self._where(check, "where", own if case.scans_for(criterion) else self._likeliest(item, own), criterion.claim)
        if item.rounds + 1 < judge.rounds and not case.scans_for(criterion):
            self._next(check, item)
        if check.shown != own:  # Asked without the sources, so that they alone can earn no pass.
            self._bool(
                Check("seek", item.number, own, criterion.claim), "addresses", wording.addresses or wording.meets
            )
        if wording.denies and (sentence := likely_denial(criterion.claim, (case.parts[id] for id in own))):
            self._bool(Check("seek", item.number, [], criterion.claim, sentence=sentence), "denies", wording.denies)

    def _scan(self, item: Progress, criterion: Criterion) -> None:
        ids = self.case.whole(criterion)
        if criterion.item.weight >= 0:  # Words to the grader may earn a penalty, but never a pass.
            ids = [id for id in ids if self.case.parts[id].kind != "planted"]
        for count, shown, new in self._remaining(criterion, ids, set(item.read)):
            check = Check("scan", item.number, shown, criterion.claim, suffix=str(count), new=new)
            self._bool(check, "meets", self.case.judge.questions.meets)

    def _sweep(self, item: Progress, criterion: Criterion) -> None:
        for number, ban in enumerate(criterion.bans, 1):
            # A ban with no opposite is the claim itself, and so was checked wherever the claim was sought.
            sought = () if ban.opposite or item.scanned else item.read
            for count, shown, new in self._remaining(criterion, self.case.whole(criterion), {*item.swept, *sought}):
                self._breaks(item, ban, f"{number}-{count}", shown, new)

    def _check_suspects(self, item: Progress, criterion: Criterion) -> None:
        for number, ban in enumerate(criterion.bans, 1):
            for count, own in enumerate(self._windows(criterion, item.suspects), 1):
                check = self._breaks(item, ban, f"{number}-{count}", self._with_sources(criterion, own), own)
                self._where(check, "breaks-where", own, ban.opposite or ban.text)

    def _breaks(self, item: Progress, ban: Ban, suffix: str, shown: list[str], new: list[str]) -> Check:
        check = Check("sweep", item.number, shown, ban.text, ban.opposite, suffix, new=new)
        self._bool(check, "breaks", self.case.judge.questions.breaks)
        return check

    def _remaining(
        self, criterion: Criterion, ids: list[str], done: set[str]
    ) -> Iterator[tuple[int, list[str], list[str]]]:
        """Each window's number, what to show, and what is new in it. They are cut alike, so that items share them."""
        for count, window in enumerate(self._windows(criterion, ids), 1):
            if new := [id for id in window if id not in done]:
                yield count, self._with_sources(criterion, window if len(new) > len(window) / 2 else new), new

    def _windows(self, criterion: Criterion, ids: list[str]) -> Iterator[list[str]]:
        return windows(self.case, ids, self.case.room - self._room_for_sources(criterion))

    def _with_sources(self, criterion: Criterion, ids: list[str]) -> list[str]:
        if not (room := self._room_for_sources(criterion)):
            return ids
        texts = [criterion.item.criterion, *(self.case.parts[id].text for id in ids)]
        return [*ids, *self.case.sources.beside(texts, room)]

    def _room_for_sources(self, criterion: Criterion) -> int:
        return int(self.case.room * SOURCES_SHARE) if "sources" in criterion.demands.needs else 0

    def _likeliest(self, item: Progress, ids: list[str]) -> list[str]:
        """Images and facts were shown for a reason, so they come before the ranked passages."""
        if len(ids) <= PLACES:
            return ids
        ranks = {id: rank for rank, id in enumerate(item.ranking)}
        return sorted(ids, key=lambda id: ranks.get(id, len(ranks) if self.case.parts[id].kind == "text" else -1))[
            :PLACES
        ]

    def _bool(self, check: Check, role: str, template: str | None) -> None:
        if template:
            instructions, group = self._worded(check, template, check.subject)
            self._ask(check, role, BoolQuestion(instructions, group=group))

    def _where(self, check: Check, role: str, ids: list[str], sought: str) -> None:
        instructions, group = self._worded(check, self.case.judge.questions.where, sought)
        self._ask(check, role, picking(instructions, map(Choice, ids), keep_all=True, group=group))

    def _next(self, check: Check, item: Progress) -> None:
        judge = self.case.judge
        choices = list(choice_types(judge.choices).offer(self.case, item))
        if any(choice.key != STOP for choice in choices):
            instructions, group = self._worded(check, judge.questions.next, check.subject)
            self._ask(check, "next", picking(instructions, choices, limit=judge.offers + OTHER_CHOICES, group=group))

    def _worded(self, check: Check, template: str, subject: str) -> tuple[str, str]:
        """A question's instructions, and its group."""
        group, answer = self._groups.place(check.shown, check.sentence)
        gist = next(iter(sentences(subject)), subject)
        return template.format(answer=answer, criterion=subject, gist=gist, opposite=check.opposite), group

    def _ask(self, check: Check, role: str, question: Question | Pick) -> None:
        if not check.roles:
            self.checks.setdefault(check.item, []).append(check)
        id = ".".join(filter(None, [self.case.criteria[check.item].key, role, check.suffix]))
        check.roles[role], self.check_of[id], self.questions[id] = id, check, question
