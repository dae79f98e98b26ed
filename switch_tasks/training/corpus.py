"""The examples of some runs, split by whole cases into training, validation and test."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic_core import to_json

from ..authoring.examples import Example
from ..deciders.trained.folder import Source
from ..deciders.trained.settings import Settings
from ..errors import InputError
from ..runs.folder import Run
from .examples import Lesson, lessons

PARTS = ("training", "validation", "test")


@dataclass(frozen=True)
class Corpus:
    parts: dict[str, list[Lesson]]
    left_out: int

    @classmethod
    def of(cls, runs: Sequence[Run], settings: Settings) -> Corpus:
        found = list(lessons(runs, settings.min_value))
        readable = [replace(each, examples=[e for e in each.examples if not e.images]) for each in found]
        readable = [lesson for lesson in readable if lesson.examples]
        sources = sorted({lesson.source for lesson in readable}, key=lambda source: _hash(settings.seed, source))
        if len(sources) < len(PARTS):
            raise InputError(
                f"Training needs {len(PARTS)} different cases with questions about text, to learn from, validate "
                f"and test on. These runs have {len(sources)}. Run more cases."
            )
        held = min(max(2, round(len(sources) * settings.hold_out)), len(sources) - 1)
        part_of = {source: PARTS[1 + n % 2 if n < held else 0] for n, source in enumerate(sources)}
        parts = {part: [lesson for lesson in readable if part_of[lesson.source] == part] for part in PARTS}
        return cls(parts, len(_examples(found)) - len(_examples(readable)))

    def examples(self, part: str) -> list[Example]:
        return _examples(self.parts[part])

    def cases(self) -> dict[str, list[str]]:
        return {part: [f"{each.run.name}/{each.case}" for each in listed] for part, listed in self.parts.items()}

    def source(self, run: Run) -> Source:
        own = [lesson for listed in self.parts.values() for lesson in listed if lesson.run is run]
        examples = _examples(own)
        labelled = sum(example.label is not None for example in examples)
        model = run.info.model
        counts = {"cases": len(own), "examples": len(examples), "labelled": labelled}
        return Source(run=run.name, teacher=model.stands_for or model.id, kind=model.kind, **counts)

    def fingerprint(self) -> str:
        return _hash(*(_hash(e.state, e.question, e.answer) for part in PARTS for e in self.examples(part)))


def _examples(lessons: Sequence[Lesson]) -> list[Example]:
    return [example for lesson in lessons for example in lesson.examples]


def _hash(*values: object) -> str:
    return hashlib.sha256(to_json(values)).hexdigest()
