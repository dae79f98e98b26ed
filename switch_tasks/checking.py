"""Testing a domain against the rules of the loop, by playing it with seeded random answers."""

import asyncio
import copy
import json
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from .authoring.domain import Domain, Questions, awaited
from .deciders.base import ImageLimits, Limits, Request
from .engine.batch import Batch, WhichDomain
from .engine.cases import load
from .engine.replaying import replay
from .errors import DomainError, InputError, describe
from .questions.views import count_tokens
from .runs.record import CaseRecord, Result
from .runs.rows import CaseRow
from .testing.scripted import Script, ScriptedDecider, at_random

MODELS = {
    "a large model": Limits(images=ImageLimits(), price=0),
    "26 options and a 4k window": Limits(options=26, window=4096, price=0),
}
PLAYS, MOST_STEPS = 6, 1000
SLACK = 1.05
"""A view's own keys and brackets need not be counted."""


@dataclass(frozen=True)
class Finding:
    case: str
    rule: str
    detail: str
    play: str = field(compare=False)
    """The seed and the model's limits."""


@dataclass
class Checked:
    plays: int = 0
    steps: int = 0
    findings: list[Finding] = field(default_factory=list)
    """The first for each case and rule."""


def check(
    domain: WhichDomain,
    *paths: str | os.PathLike[str],
    options: dict[str, Any] | None = None,
    plays: int = PLAYS,
    seed: int = 0,
    max_steps: int = MOST_STEPS,
) -> Checked:
    """Play each case at or below `paths` so many times, for a large model and a small one in turn."""
    checked, models = Checked(), list(MODELS.items())
    found: dict[tuple[str, str], Finding] = {}
    ended: set[str] = set()
    for play_seed in range(seed, seed + plays):
        model, limits = models[play_seed % len(models)]
        with tempfile.TemporaryDirectory(prefix="switch-tasks-check-") as out:
            batch = Batch(paths, out, ScriptedDecider(_ever_new(play_seed), limits=limits), domain, options=options)
            # A domain's own limit is a safety net that some plays may need, but not all of them.
            limited = (own := batch.domain.max_steps) is not None and own <= max_steps
            batch.player.max_steps = own if limited else max_steps
            for result, faults in asyncio.run(_play(batch)):
                checked.plays, checked.steps = checked.plays + 1, checked.steps + result.steps
                if result.ended != "step limit":
                    ended.add(result.case)
                elif not limited or (result.case not in ended and play_seed == seed + plays - 1):
                    faults.append(("never ends", f"It still had questions after {result.steps:,} steps."))
                for rule, detail in faults:
                    finding = Finding(result.case, rule, detail, f"seed {play_seed}, {model}")
                    found.setdefault((result.case, rule), finding)
    checked.findings = list(found.values())
    return checked


def _ever_new(seed: int) -> Script:
    """A request that comes again gets another answer, so that a way back is not taken for an endless loop."""
    seen = Counter[bytes]()

    def script(request: Request) -> Any:
        seen[key := to_json([request.state, request.questions])] += 1
        return at_random(seed * 1_000_003 + seen[key])(request)

    return script


Fault = tuple[str, str]
"""A rule, and how it was broken."""


async def _play(batch: Batch) -> list[tuple[Result, list[Fault]]]:
    played = []
    unused = copy.copy(batch.domain)
    async with batch.opened():
        if batch.problems:
            raise InputError(next(iter(batch.problems.values())))
        batch.gate.open()
        for case in batch.cases:
            batch.player.domain = watched = _Watched(batch.domain)  # type: ignore[assignment]
            result, record = (await batch.player.play(case)).result, batch.run.case(case.id)
            faults = [*watched.faults, *_over_budget(record)]
            if result.error and not faults:
                faults.append(("fails", f"After {result.steps} steps: {result.error}"))
            elif not faults:
                faults += _replayed(unused, batch.player.input_of(case), record, watched.asked)
                faults += _hooks(batch.domain, result)
            played.append((result, faults))
    return played


class _Watched:
    """Stands in for a domain in the real loop, and notes what it does to its states."""

    def __init__(self, domain: Domain[Any, Any]) -> None:
        self._domain = domain
        self.faults: list[Fault] = []
        self.asked: list[Questions] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._domain, name)

    async def start(self, case: Any) -> Any:
        return self._stored("start", await awaited(self._domain.start(case)))

    def questions(self, case: Any, state: Any) -> Questions:
        unchanged = self._guard("questions", state)
        self.asked.append(copy.deepcopy(questions := self._domain.questions(case, state)))
        unchanged()
        return questions

    async def view(self, case: Any, state: Any, *rest: Any) -> Any:
        unchanged = self._guard("view", state)
        view = await awaited(self._domain.view(case, state, *rest))
        unchanged()
        return view

    async def advance(self, case: Any, state: Any, answers: Any) -> Any:
        unchanged = self._guard("advance", state)
        following = await awaited(self._domain.advance(case, state, answers))
        unchanged()
        return self._stored("advance", following)

    def _guard(self, method: str, state: Any) -> Callable[[], None]:
        before = copy.deepcopy(state)

        def unchanged() -> None:
            if fields := _differing(before, state):
                self.faults.append(("mutates its state", f"{method} changed {fields} in place. Change a copy."))

        return unchanged

    def _stored(self, method: str, state: Any) -> Any:
        try:
            again = self._domain.state_type.model_validate(json.loads(to_json(self._domain.dump(state))))
            if fields := _differing(state, again):
                self.faults.append(("state is not JSON", f"From {method}, {fields} reads back differently."))
        except DomainError:
            raise
        except (ValueError, TypeError) as error:
            self.faults.append(("state is not JSON", f"From {method}: {describe(error)}"))
        return state


def _differing(one: Any, other: Any) -> str:
    """The names of the fields in which two states differ."""
    fields, others = ({**(state.__pydantic_private__ or {}), **dict(state)} for state in (one, other))
    return ", ".join(name for name in fields if fields[name] != others.get(name))


def _over_budget(record: CaseRecord) -> Iterator[Fault]:
    for sent in record.exchanges():
        if (size := count_tokens(sent.state)) > sent.budget * SLACK:
            detail = f"Step {sent.step}: {size:,} tokens for a budget of {sent.budget:,}. Use budget.clip, take or fit."
            yield "view over budget", detail


def _replayed(
    domain: Domain[Any, Any], case: Path | CaseRow, record: CaseRecord, asked: list[Questions]
) -> Iterator[Fault]:
    """A resume has only the case's files and the stored state, and must ask just the same from them."""
    hint = "Questions must follow from the case's files and the state alone."
    trace = record.trace()
    assert trace
    if difference := replay(
        case if isinstance(case, Path) else case.dataset, record.folder.location, domain=domain
    ).difference:
        yield "replay differs", f"{difference} {hint}"
        return
    fresh = domain.for_model(domain.model)
    loaded = load(case, fresh)
    for step, (state, then) in enumerate(zip(trace.states(), asked, strict=True), 1):
        if to_json(fresh.questions(loaded, fresh.state_type.model_validate(state))) != to_json(then):
            yield "replay differs", f"Step {step}: a question's text or options are not the same. {hint}"
            return


def _hooks(domain: Domain[Any, Any], result: Result) -> Iterator[Fault]:
    stored = Result.model_validate_json(result.model_dump_json())
    outcome = stored.outcome or {}
    hooks: dict[str, list[Any]] = {"rows": [outcome], "value": [outcome], "changes": [outcome, outcome]}
    for name, arguments in (hooks | {"summary": [iter([stored])]}).items():
        try:
            getattr(domain, name)(*arguments)
        except Exception as error:
            yield "fails", f"In {name}: {describe(error)}"
