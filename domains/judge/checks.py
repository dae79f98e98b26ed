"""The questions of a step, and the parts that each must be shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from switch_tasks import BoolQuestion, Choice, Pick, Question, Questions, picking, sentences

from .case import Case, Criterion
from .choices import STOP, choice_types
from .demands import Ban
from .index import terms
from .parts import NEGATION
from .state import Grading, Progress

PLACES = 8
"""The most passages among which the model is asked to point out the evidence."""
IMAGES = 4


@dataclass
class Check:
    """Questions on one item that are answered from the same parts. `roles` gives each question's id."""

    item: int
    shown: list[str]
    roles: dict[str, str] = field(default_factory=dict)
    sentence: str = ""
    """Shown alone, in place of the parts."""


class Plan:
    """All unsettled items advance in the same step."""

    def __init__(self, case: Case, state: Grading) -> None:
        self.case, self.state = case, state
        self.checks: dict[str, Check] = {}
        """By question id."""
        self._questions: dict[str, Question | Pick] = {}
        self._groups: dict[tuple[str, ...], str] = {}
        self._done: dict[tuple[int, bool], set[str]] = {}
        self._shared: tuple[str, set[str]] = ("", set())
        for item in state.items:
            criterion = case.criteria[item.number]
            if item.queue:
                self._seek(item, criterion)
            for number, ban in enumerate(bans_to_check(case, criterion), 1):
                self._sweep(item, criterion, ban, number)

    @property
    def questions(self) -> Questions:
        return self._questions

    def done(self, item: Progress, sweeping: bool) -> set[str]:
        """The parts that an item was already checked against."""
        if (key := (item.number, sweeping)) not in self._done:
            self._done[key] = set(item.swept if sweeping else item.read)
        return self._done[key]

    def _seek(self, item: Progress, criterion: Criterion) -> None:
        case, wording = self.case, self.case.judge.questions
        shown = next(self._windows([*item.queue, *item.evidence[: case.judge.keep]]))
        own = [id for id in shown if case.parts[id].kind != "source"]
        check, blanks = Check(item.number, shown), _blanks(criterion.claim)
        self._bool(check, "meets", wording.meets, blanks)
        self._bool(check, "misses", wording.misses, blanks)
        self._where(check, "where", own, item.ranking, blanks)
        if item.rounds + 1 < case.judge.rounds:
            self._next(check, item, blanks)
        if own != shown and own:
            # Asked without the sources, so that they alone can earn no pass.
            self._bool(Check(item.number, own), "addresses", wording.addresses or wording.meets, blanks)
        if wording.denies and (sentence := _likely_denial(case, criterion.claim, own)):
            self._bool(Check(item.number, [], sentence=sentence), "denies", wording.denies, blanks)

    def _sweep(self, item: Progress, criterion: Criterion, ban: Ban, number: int) -> None:
        blanks = _blanks(ban.text, ban.opposite)
        if item.suspects:
            for count, window in enumerate(self._windows(item.suspects), 1):
                check = Check(item.number, window)
                self._bool(check, "breaks", self.case.judge.questions.breaks, blanks, f"{number}-{count}")
                self._where(
                    check, "breaks-where", window, item.ranking, _blanks(ban.opposite or ban.text), f"{number}-{count}"
                )
        elif not item.queue and item.p >= self.case.judge.threshold and may_be_met(self.case, criterion, item):
            done = {*item.swept, *(() if ban.opposite else item.read)}
            # Every item's windows are cut alike, so that items share requests.
            for count, window in enumerate(self._windows(self.case.whole(criterion)), 1):
                if not done.issuperset(window):
                    rest = [id for id in window if id not in done]
                    check = Check(item.number, window if len(rest) > len(window) / 2 else rest)
                    self._bool(check, "breaks", self.case.judge.questions.breaks, blanks, f"{number}-{count}")

    def _windows(self, ids: list[str]) -> Iterator[list[str]]:
        """Runs of parts that fit in a request. A sentence addressed to the grader gets no say over its neighbours."""
        case, limits = self.case, self.case.limits.images
        window: list[str] = []
        tokens = images = 0
        for id in ids:
            part = case.parts[id]
            full = tokens + part.tokens > case.room or (limits and images + part.is_image > min(IMAGES, limits.count))
            if window and (full or (part.kind == "planted") != (case.parts[window[-1]].kind == "planted")):
                yield window
                window, tokens, images = [], 0, 0
            window.append(id)
            tokens, images = tokens + part.tokens, images + part.is_image
        yield window

    def _bool(self, check: Check, role: str, template: str | None, blanks: dict[str, str], suffix: str = "") -> None:
        if template:
            group, answer = self._group(check)
            self._ask(check, role, suffix, BoolQuestion(template.format(answer=answer, **blanks), group=group))

    def _where(
        self, check: Check, role: str, ids: list[str], ranking: list[str], blanks: dict[str, str], suffix: str = ""
    ) -> None:
        ranks = {id: rank for rank, id in enumerate(ranking)}
        if role == "where" and len(ids) > PLACES:
            ids = sorted(ids, key=lambda id: ranks.get(id, len(ranks) if self.case.parts[id].kind == "text" else -1))[
                :PLACES
            ]
        if ids:
            group, answer = self._group(check)
            instructions = self.case.judge.questions.where.format(answer=answer, **blanks)
            self._ask(check, role, suffix, picking(instructions, map(Choice, ids), keep_all=True, group=group))

    def _next(self, check: Check, item: Progress, blanks: dict[str, str]) -> None:
        judge = self.case.judge
        choices = list(choice_types(judge.choices).offer(self.case, item))
        if any(choice.key != STOP for choice in choices):
            group, answer = self._group(check)
            instructions = judge.questions.next.format(answer=answer, **blanks)
            self._ask(check, "next", "", picking(instructions, choices, limit=judge.offers + 3, group=group))

    def _ask(self, check: Check, role: str, suffix: str, question: Question | Pick) -> None:
        id = ".".join(filter(None, [self.case.criteria[check.item].key, role, suffix]))
        check.roles[role], self.checks[id], self._questions[id] = id, check, question

    def _group(self, check: Check) -> tuple[str, str]:
        """The request that carries a check, and how its questions name their parts there."""
        case, key = self.case, (check.sentence, *sorted(check.shown))
        plain = all(case.parts[id].kind == "text" for id in check.shown)
        if not (case.judge.share_requests and plain and 0 < len(check.shown) <= 2 * PLACES) or case.is_short:
            return self._groups.setdefault(key, f"own-{len(self._groups)}"), "`answer`"
        if key not in self._groups:
            name, held = self._shared
            if not name or sum(case.parts[id].tokens for id in held.union(check.shown)) > case.room:
                name, held = f"shared-{len(self._groups)}", set()
            self._groups[key], self._shared = name, (name, held.union(check.shown))
        return self._groups[key], " ".join(f"`{id}`" for id in check.shown)


def bans_to_check(case: Case, criterion: Criterion) -> list[Ban]:
    """Those that the judge file can put into a question."""
    return [ban for ban in criterion.demands.bans if ban.opposite or "{opposite}" not in case.judge.questions.breaks]


def may_be_met(case: Case, criterion: Criterion, item: Progress) -> bool:
    """Whether reading on can still lead to a pass."""
    return not case.is_empty and not criterion.wrong_length and (item.support is not None or not criterion.claim)


def _blanks(text: str, opposite: str = "") -> dict[str, str]:
    return {"criterion": text, "gist": (sentences(text) or [text])[0], "opposite": opposite}


def _likely_denial(case: Case, claim: str, ids: list[str]) -> str:
    """A negative sentence in the claim's own words. Among other text, models read past such a denial."""
    if NEGATION.search(claim):
        return ""
    wanted = set(terms(claim))
    negative = (each for id in ids for each in case.parts[id].negative_sentences)
    shared, sentence = max(((len(wanted & held), text) for text, held in negative), default=(0, ""))
    return sentence if shared >= max(2, len(wanted) * 0.6) else ""
