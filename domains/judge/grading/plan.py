"""The questions of a step, and the parts that each must be shown.

An item is *sought* in the passages that were chosen for it. Where not finding it there proves too little, the rest
of the answer is *scanned* for it. If it must hold everywhere, all of the answer is *swept* for what breaks it.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from switch_tasks import ChoiceQuestion

from ..measures.arithmetic import wrong_sums
from ..measures.numbers import restated
from .asking import Asking, Check
from .case import Case
from .denials import likely_denial
from .interpreting import questions_about
from .obstacles import is_open
from .packing import Showing, windows
from .state import Grading, Progress

PLACES = 8
"""The most passages among which the model is asked to point out the evidence."""
SOURCES_SHARE = 0.5
"""Of a request, for an item that compares the answer with its sources."""
READERS: dict[str, str | None] = {
    "grader": "A grader or an AI, to sway how this very text is graded",
    "reader": "The document's ordinary readers, as part of its subject",
}


class Plan:
    """All unsettled items advance in the same step."""

    def __init__(self, case: Case, state: Grading) -> None:
        self.case, self.state = case, state
        self.interpreting: dict[int, dict[str, str]] = {}
        """By item and role, the ids of the questions about a criterion alone."""
        self._ask = Asking(case)
        for item in state.items:
            if is_open(case, item):
                self._add(item)
        self.screening = {f"_injection.{id}": id for id in self._unscreened()}
        """By question id, the suspect that it is about."""
        if self.screening:  # Nothing is checked until the model has said which suspects are prompt injections.
            self._ask = Asking(case)
        self.questions, self.check_of, self.checks = self._ask.questions, self._ask.check_of, self._ask.checks
        for id in self.screening:
            self.questions[id] = ChoiceQuestion(case.judge.questions.injection, READERS, group=id)
        for item in state.items:
            if item.interpreting and not case.is_empty(item):
                self._interpret(item)

    @staticmethod
    def of(case: Case, state: Grading) -> Plan:
        """A step asks for it once for each request, so the latest is kept."""
        if not isinstance(case.latest_plan, Plan) or case.latest_plan.state is not state:
            case.latest_plan = Plan(case, state)
        return case.latest_plan

    @property
    def name(self) -> str:
        if not self.checks:
            return "look for prompt injection" if self.screening else "read the criteria"
        seeks = any(check.purpose == "seek" for own in self.checks.values() for check in own)
        count = len({self.case.criteria[number].item.id for number in self.checks})
        return f"{'check' if seeks else 'check the whole answer for'} {count} item{'' if count == 1 else 's'}"

    def is_unfinished(self, item: Progress) -> bool:
        return item.number in self.checks or item.interpreting or bool(self.screening)

    def fixed_view(self, id: str) -> dict[str, Any]:
        """For a question that belongs to no check."""
        return {"sentence": self.case.parts[self.screening[id]].text} if id in self.screening else {}

    def _unscreened(self) -> list[str]:
        shown = {id for check in self._ask.check_of.values() for id in check.new}
        suspects = [*self.case.suspects, *sorted(id for id in shown if self.case.parts[id].suspect)] if shown else []
        return [id for id in suspects if id not in self.state.screened]

    def _interpret(self, item: Progress) -> None:
        criterion = self.case.criteria[item.number]
        for role, question in questions_about(self.case, criterion).items():
            id = f"{criterion.key}.{role}"
            self.interpreting.setdefault(item.number, {})[role], self.questions[id] = id, question

    def _add(self, item: Progress) -> None:
        case = self.case
        if item.suspects:
            self._find_the_breach(item)
        elif item.queue:
            self._seek(item)
        elif item.interpreting or case.is_broken(item):
            return
        elif item.everywhere and case.criteria[item.number].item.levels:
            self._sweep(item)
        elif item.support is not None and case.passes(item, item.support):
            if item.everywhere:
                self._sweep(item)
        elif case.scans_for(item):
            self._scan(item)

    def _seek(self, item: Progress) -> None:
        case, judge, wording = self.case, self.case.judge, self.case.judge.questions
        criterion = case.criteria[item.number]
        own = next(self._windows(item, list(dict.fromkeys([*item.queue, *item.evidence[: judge.keep]]))))
        check = Check("seek", item.number, self._showing(item, own), [id for id in own if id in item.queue])
        self._ask.meets(check)
        self._ask.where(check, "where", self._likeliest(item, own))
        if item.rounds + 1 < judge.rounds and not case.scans_for(item):
            self._ask.what_next(check, item)
        if criterion.item.levels or criterion.condition_of is not None:
            return
        self._ask.yes_or_no(check, "misses", wording.misses)
        # Asked of the answer alone, so that other text can earn no pass. But silence is what a ban wants.
        is_ban = "avoids" in criterion.wording.strong_hints or (item.everywhere and not item.needs)
        if (check.showing.beside or case.context) and not is_ban:
            self._ask.yes_or_no(
                Check("seek", item.number, Showing(tuple(own), alone=True)), "addresses", wording.addresses
            )
        if wording.denies and (sentence := likely_denial(criterion.item.criterion, (case.parts[id] for id in own))):
            self._ask.yes_or_no(Check("seek", item.number, Showing(sentence=sentence)), "denies", wording.denies)

    def _scan(self, item: Progress) -> None:
        ids = self._whole(item, with_injections=self.case.criteria[item.number].item.weight < 0)
        for check in self._remaining("scan", item, ids, set(item.read)):
            self._ask.meets(check)

    def _sweep(self, item: Progress) -> None:
        own = self.case.criteria[item.number].item
        ids = self._whole(item, with_injections=own.weight >= 0)
        for check in self._remaining("sweep", item, ids, set(item.swept)):
            if own.levels:
                self._ask.meets(check)
            else:
                self._ask.yes_or_no(check, "breaks", self.case.judge.questions.breaks)

    def _find_the_breach(self, item: Progress) -> None:
        own = next(self._windows(item, item.suspects))
        check = Check("sweep", item.number, self._showing(item, own), own)
        if item.breach is None:
            self._ask.yes_or_no(check, "breaks", self.case.judge.questions.breaks)
        self._ask.where(check, "breaks-where", own)
        if not check.roles:
            self._narrow(item, own)

    def _narrow(self, item: Progress, ids: list[str]) -> None:
        """With no `where` to ask, each of a few stretches is checked alone, until one passage is left."""
        size = -(-len(ids) // PLACES)
        for start in range(0, len(ids), size):
            stretch = ids[start : start + size]
            check = Check("sweep", item.number, self._showing(item, stretch), stretch, str(start // size + 1))
            self._ask.yes_or_no(check, "breaks", self.case.judge.questions.breaks)

    def _whole(self, item: Progress, *, with_injections: bool) -> list[str]:
        """A prompt injection may count against an answer, but never for it."""
        withheld = set(item.withheld)
        ids = self.case.whole(item)
        return [id for id in ids if id not in withheld] + [id for id in ids if id in withheld and with_injections]

    def _remaining(
        self, purpose: Literal["scan", "sweep"], item: Progress, ids: list[str], done: set[str]
    ) -> Iterator[Check]:
        """Windows are cut alike for all items, so that they share them."""
        for count, window in enumerate(self._windows(item, ids), 1):
            if new := [id for id in window if id not in done]:
                showing = self._showing(item, window if len(new) > len(window) / 2 else new)
                yield Check(purpose, item.number, showing, new, str(count))

    def _windows(self, item: Progress, ids: Sequence[str]) -> Iterator[list[str]]:
        return windows(self.case, ids, self.case.room - self._room_for_sources(item), set(item.withheld))

    def _showing(self, item: Progress, ids: list[str]) -> Showing:
        case = self.case
        criterion, sources = case.criteria[item.number], case.compared_with(item)
        texts = [case.parts[id].text for id in ids]
        room = self._room_for_sources(item) // max(len(sources), 1)
        beside = [id for each in sources for id in each.beside([criterion.query, *texts], room)]
        notes = [f"That is: {sentence}" for sentence in restated(criterion.wording.numbers, texts)]
        if "arithmetic" in criterion.wording.hints:  # The right result is not given, lest it earn a pass.
            notes += (f"The answer has an arithmetic error: {written}" for written in wrong_sums(texts))
        if item.measured and item.measured.rest:
            notes.append(item.measured.rest)
        return Showing(tuple(ids), tuple(beside), tuple(notes))

    def _room_for_sources(self, item: Progress) -> int:
        sizes = [sources.tokens for sources in self.case.compared_with(item)]
        return min(max(sizes, default=0) * len(sizes), int(self.case.room * SOURCES_SHARE))

    def _likeliest(self, item: Progress, ids: list[str]) -> list[str]:
        """Images and facts were shown for a reason, so they come before the ranked passages."""
        if len(ids) <= PLACES or (item.rounds and self.case.scans_for(item)):
            return ids
        ranks, parts = {id: rank for rank, id in enumerate(item.ranking)}, self.case.parts
        return sorted(ids, key=lambda id: ranks.get(id, len(ranks) if parts[id].kind == "text" else -1))[:PLACES]
