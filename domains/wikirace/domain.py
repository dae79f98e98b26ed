"""The WikiRace domain: one pick a step, among an article's links."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from switch_tasks import (
    Answers,
    Budget,
    ChoiceType,
    Domain,
    InputError,
    Model,
    Outcome,
    Questions,
    Result,
    ViewerPart,
    awaited,
    picking,
)
from switch_tasks.toolkit.case_files import case_file, read_json

from . import reports
from .choices import Back, Follow, GiveUp, Layout, Open, arrived, out_of_dead_ends
from .graph import graph_files, load_graph
from .options import Options
from .state import Race, RaceFile, Trail
from .wikipedia import Session, Wikipedia

if TYPE_CHECKING:
    import click

ABOUT = 400
"""The most characters of the target's first sentences."""


class WikiRace(Domain[Race, Trail]):
    name = "wikirace"
    state_type = Trail
    case_files = ("race.json",)
    options_type = Options

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._session = Session(self.options)

    def for_model(self, model: Model) -> Self:
        fitted = super().for_model(model)
        fitted._session = Session(self.options)
        return fitted

    @property
    def _layout(self) -> Layout:
        return Layout(self.model.limits.options)

    @property
    def _steps(self) -> ChoiceType[Race, Trail]:
        return Follow(self._layout) | Open(self._layout) | Back() | GiveUp()

    def load(self, folder: Path) -> Race:
        path = case_file(folder, "race.json")
        file = read_json(path, RaceFile)
        if not file.graph:
            return Race(file.start, file.target, Wikipedia(self._session, file.language.lower()))
        graph = load_graph(folder / file.graph)
        start, target = (graph.title(typed, str(path)) for typed in (file.start, file.target))
        return Race(start, target, graph)

    def validate(self, folder: Path) -> None:
        self.load(folder)

    def inputs(self, folder: Path) -> Iterable[Path]:
        path = case_file(folder, "race.json")
        graph = read_json(path, RaceFile).graph
        return [path, *(graph_files(folder / graph) if graph else ())]

    async def start(self, case: Race) -> Trail:
        if (target := await case.source.introduction(case.target)) is None:
            raise InputError(f"There is no article {case.target!r}. Correct the target in race.json.")
        if (article := await case.source.article(case.start)) is None:
            raise InputError(f"There is no article {case.start!r}. Correct the start in race.json.")
        kind, about = target.kind[:ABOUT], target.sentences[:ABOUT]
        return arrived(Trail(target=target.title, kind=kind, about=about, path=[], sections=[]), article)

    def questions(self, case: Race, state: Trail) -> Questions:
        if state.reached or state.gave_up or state.hops >= self.options.max_hops:
            return {}
        choices = list(self._steps.offer(case, state))
        kind = f" ({state.kind})" if state.kind else ""
        instructions = f"Which is closest to {state.target}{kind}? {state.about}".strip()
        # With no link left, only giving up is, and the model did not choose that.
        return {"next": picking(instructions, choices, keep_all=True)} if len(choices) > 1 else {}

    def view(self, case: Race, state: Trail, asked: list[str], budget: Budget) -> Any:
        shown = {
            "goal": "Follow links to reach the target article, in as few as you can.",
            "target": state.target,
            "about the target": state.about,
            "current article": state.path[-1],
            "shown": self._layout.describe(state),
            "last step": state.last,
            "path": [],
        }
        return budget.spend(shown) | {"path": budget.take("path", state.path, keep="end")}

    async def advance(self, case: Race, state: Trail, answers: Answers) -> Trail:
        trail = await awaited(self._steps.take(case, state, answers.picked("next")))
        return await out_of_dead_ends(case, trail, self.options.max_hops)

    def outcome(self, case: Race, state: Trail) -> Outcome:
        result = "reached" if state.reached else "gave up" if state.gave_up else "unfinished"
        return {"result": result, "hops": state.hops, "target": state.target, "path": state.path}

    async def close(self) -> None:
        await self._session.close()

    def definition(self) -> dict[str, Any]:
        return {"max_hops": self.options.max_hops, "wiki_api": self.options.wiki_api}

    def step_name(self, case: Race, state: Trail, asked: list[str]) -> str:
        return f"hop {state.hops + 1}"

    def rows(self, outcome: Outcome) -> list[dict[str, Any]]:
        return [outcome | {"path": " > ".join(outcome["path"])}]

    def headline(self, outcome: Outcome) -> str:
        return reports.headline(outcome)

    def report(self, case: Race, state: Trail, outcome: Outcome, *, evidence: bool) -> str:
        return reports.report(case, state, evidence=evidence)

    def summary(self, results: Iterable[Result]) -> dict[str, str]:
        return reports.summary([result.outcome for result in results if result.outcome])

    def value(self, outcome: Outcome) -> float:
        return float(outcome["result"] == "reached")

    def viewer_part(self) -> ViewerPart:
        from .viewer import WikiRacePart

        return WikiRacePart()

    @classmethod
    def commands(cls) -> Sequence[click.Command]:
        from .commands import wikirace_cases

        return [wikirace_cases]
