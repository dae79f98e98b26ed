"""An answer is reused when the same model was asked the same question of the same view."""

import asyncio
import hashlib
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property

from pydantic import TypeAdapter
from pydantic_core import to_json

from ..deciders.base import Decider, Reply, Request
from ..questions.answers import Answer
from ..runs.folder import Run
from ..runs.record import CaseRecord
from ..toolkit.scratch import ScratchTable

VERSIONS = 3
"""So many of a case's superseded records are looked through for answers."""
OTHERS, OTHERS_IN_A_STORE = 1000, 20
"""And so many of the run's other cases, which keeps a resume of a large run quick."""

RECENT = 20_000
"""So many of the answers that this process got are kept in memory."""


@dataclass(frozen=True)
class Known:
    answer: Answer
    version: str
    """Of the model that gave it."""


@dataclass
class Claim:
    """A request, split into what is known and what its holder must ask. Set `reply` to share the answers."""

    known: dict[str, Known]
    unknown: Request
    reply: Reply | None = None


class Keys:
    """What one case's answers are filed under. Neither a question's id nor its group counts: the model sees neither."""

    def __init__(self, repeat: int = 1) -> None:
        self._repeat = repeat
        self._visits: dict[bytes, tuple[int, int]] = {}
        """The last step that asked a question, and how many did. A case that comes round again asks again."""

    def of(self, step: int, request: Request, bases: dict[str, str]) -> dict[str, str]:
        view, keys = hashlib.sha256(to_json(request.state)).hexdigest(), {}
        for id, question in request.questions.items():
            asked = hashlib.sha256(to_json([bases.get(id, view), replace(question, group="")])).digest()[:16]
            last, visits = self._visits.get(asked, (0, 0))
            visits += step != last
            self._visits[asked] = step, visits
            keys[id] = f"{asked.hex()}/{self._repeat}/{visits}"
        return keys


class AnswerCache:
    def __init__(self, decider: Decider) -> None:
        self._decider = decider
        self._recent: OrderedDict[str, Known] = OrderedDict()
        self._being_asked: dict[str, asyncio.Event] = {}
        self._has_recorded = self._records_differ = False
        self._learned: set[str] = set()
        """The superseded records that `recall_run` took in."""

    def recall_run(self, run: Run) -> None:
        """Take in the answers of the runs that it reuses, and of its own cases."""
        for earlier in map(Run, run.info.reuse):
            for record in map(earlier.case, earlier.info.cases):
                self._learn(record, earlier.entry(record.id).repeat)
        others = OTHERS_IN_A_STORE if run.folder.remote else OTHERS
        superseded = [
            record for id in (run.folder / "superseded").names()[:others] for record in run.superseded(id)[-1:]
        ]
        self._learned = {record.folder.location for record in superseded}
        for record in [*superseded, *map(run.case, (run.folder / "cases").names()[:others])]:
            self._learn(record, run.entry(record.id).repeat)

    def recall_case(self, run: Run, id: str, repeat: int) -> Keys:
        """Take in a case's own earlier answers. Returns the keys for it to go on with."""
        for record in run.superseded(id)[-VERSIONS:]:
            # Where two records differ on an answer, a case's own must be the last to be taken in.
            if self._records_differ or record.folder.location not in self._learned:
                self._learn(record, repeat)
        return self._learn(run.case(id), repeat)

    def known(self, keys: dict[str, str]) -> dict[str, Known]:
        return {id: found for id, key in keys.items() if (found := self._find(key))}

    @asynccontextmanager
    async def claim(self, request: Request, keys: dict[str, str]) -> AsyncIterator[Claim]:
        """Waits for other cases that are asking the same questions, and makes later ones wait in turn."""
        while busy := next(filter(None, map(self._being_asked.get, keys.values())), None):
            await busy.wait()
        known = self.known(keys)
        unknown = [id for id in keys if id not in known]
        claim, done = Claim(known, request.only(unknown)), asyncio.Event()
        self._being_asked.update((keys[id], done) for id in unknown)
        try:
            yield claim
        finally:
            if claim.reply and self._decider.vouches_for(claim.reply):
                self._recent.update((keys[id], Known(claim.reply.answers[id], claim.reply.model)) for id in unknown)
            while len(self._recent) > RECENT:
                self._recent.popitem(last=False)
            for id in unknown:
                self._being_asked.pop(keys[id], None)
            done.set()

    def _learn(self, record: CaseRecord, repeat: int) -> Keys:
        """Take in the answers of a stored case, if this model gave them."""
        keys, header = Keys(repeat), record.header()
        for exchange in record.exchanges() if header and header.model.answers_like(self._decider.model) else ():
            if (reply := exchange.reply) and self._decider.vouches_for(reply):
                request = Request(exchange.state, exchange.questions)
                for id, key in keys.of(exchange.step, request, exchange.bases).items():
                    self._record(key, to_json(Known(reply.answers[id], reply.model)))
        return keys

    def _record(self, key: str, known: bytes) -> None:
        if (before := self._recorded.get(key)) != known:
            self._recorded[key], self._has_recorded = known, True
            self._records_differ |= before is not None

    def _find(self, key: str) -> Known | None:
        # A recorded answer goes first, so that a case keeps its own verdicts where a model's answers vary.
        if self._has_recorded and (stored := self._recorded.get(key)):
            return _known().validate_json(stored)
        if key in self._recent:
            self._recent.move_to_end(key)
        return self._recent.get(key)

    @cached_property
    def _recorded(self) -> ScratchTable:
        return ScratchTable()


@cache
def _known() -> TypeAdapter[Known]:
    return TypeAdapter(Known)
