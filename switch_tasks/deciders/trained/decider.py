"""The decider for a folder that `train` wrote."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import ModelError
from ...questions.views import count_tokens
from ..base import Decider, Model, Reply, Request
from ..embedded.hub import require_extra
from .folder import Trained
from .reading import load_reader

if TYPE_CHECKING:
    from .student import Student


class TrainedDecider(Decider):
    cases_at_once = 4

    def __init__(self, folder: Path) -> None:
        require_extra("train", "A trained model")
        self._folder, self._trained = folder.resolve(), Trained.read(folder)
        source = max(self._trained.sources, key=lambda each: each.examples)
        self.model = Model(
            id=f"local/{self._folder}",
            identity=self._trained.identity,
            stands_for=source.teacher,
            kind=source.teacher_kind,
            limits=self._trained.limits,
        )
        self._student: Student | None = None

    async def open(self) -> None:
        self._student = self._student or await asyncio.to_thread(self._load)
        if self._trained.trust:
            await load_reader()

    async def decide(self, request: Request) -> Reply:
        if request.images:
            raise ModelError(f"{self.model.id} reads no images.")
        assert self._student
        answers = await self._student.answer(request)
        version = f"{self._folder.name}@{self._trained.identity[:12]}"
        return Reply(answers, version, count_tokens([request.state, request.questions]))

    def _load(self) -> Student:
        from .student import Student

        return Student(self._folder, self._trained)
