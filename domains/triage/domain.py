from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from switch_tasks import Answers, Budget, Choice, Domain, Outcome, Questions, picking
from switch_tasks.toolkit.case_files import case_file
from switch_tasks.toolkit.files import files_below
from switch_tasks.toolkit.text import read_text

TEAMS = {
    "database": "Database trouble: slow queries, locks, replication",
    "network": "Network trouble: DNS, certificates, lost connections",
    "billing": "Billing trouble: payments, invoices, refunds",
}


@dataclass
class Ticket:
    text: str
    logs: dict[str, str]


class Progress(BaseModel):
    read: list[str] = []
    stopped: bool = False
    team: str | None = None


class Triage(Domain[Ticket, Progress]):
    name = "triage"
    state_type = Progress
    case_files = ("ticket.md",)

    @classmethod
    def recognises(cls, names: Iterable[str]) -> bool:
        """Many folders have some `logs`, but one with nothing else is a case that lost its ticket."""
        return (entries := list(names)) == ["logs"] or super().recognises(entries)

    def load(self, folder: Path) -> Ticket:
        logs = {path.relative_to(folder).as_posix(): read_text(path) for path in files_below(folder / "logs")}
        return Ticket(read_text(case_file(folder, "ticket.md")), logs)

    def start(self, case: Ticket) -> Progress:
        return Progress()

    def questions(self, case: Ticket, state: Progress) -> Questions:
        if state.team:
            return {}
        if state.stopped:
            return {"team": picking("Which team should take this ticket?", [Choice(*team) for team in TEAMS.items()])}
        unread = [Choice(name, f"Read {name}") for name in case.logs if name not in state.read]
        stop = Choice("stop", "Stop reading: the cause is clear")
        return {"next": picking("What would show the cause of this ticket?", [*unread, stop], keep_all=True)}

    def view(self, case: Ticket, state: Progress, asked: list[str], budget: Budget) -> Any:
        return budget.fit("view", {"ticket": case.text, "logs": {name: case.logs[name] for name in state.read}})

    def advance(self, case: Ticket, state: Progress, answers: Answers) -> Progress:
        if state.stopped:
            return state.model_copy(update={"team": answers.choice("team")})
        key = answers.choice("next")
        return Progress(read=state.read, stopped=True) if key == "stop" else Progress(read=[*state.read, key])

    def outcome(self, case: Ticket, state: Progress) -> Outcome:
        return {"team": state.team, "read": state.read}
