"""How the judge's cases are found and read. Every command imports this, so the readers are imported late."""

import hashlib
import json
import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field, field_validator

from switch_tasks import CaseRow, Domain, InputError, Result, absolute_location, local_copy

if TYPE_CHECKING:
    from .materials import Materials


class InputOptions(BaseModel):
    answers: list[str] = Field(default=[], description="A file of answers to a dataset's tasks, joined by id.")
    rubric: str | None = Field(default=None, description="One rubric for all rows, or for a folder of answers.")
    field: list[str] = Field(default=[], description="NAME=PATH: where rows hold a field, as in answer=output.text.")

    @field_validator("answers", "field", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            return [f"{name}={path}" for name, path in given.items()]
        return [str(each) for each in ([given] if isinstance(given, str | Path) else given)]

    @field_validator("answers")
    @classmethod
    def _all_absolute(cls, paths: list[str]) -> list[str]:
        """Workers and later commands run in other folders."""
        return list(dict.fromkeys(map(absolute_location, paths)))

    @field_validator("rubric", mode="before")
    @classmethod
    def _one_absolute(cls, path: str | Path | None) -> str | None:
        return None if path is None else absolute_location(path)


class JudgeInputs(Domain[Any, Any]):
    case_files = ("task.md", "request.md", "rubric.*", "answer")

    @abstractmethod
    def case_of(self, materials: Materials) -> Any: ...

    @classmethod
    def is_shared(cls, folder: Path) -> bool:
        from .folder import holds_only_what_is_shared

        return holds_only_what_is_shared(folder)

    def inputs(self, folder: Path) -> Iterable[Path]:
        from .folder import case_files

        return case_files(folder)

    def programs(self, files: Iterable[Path]) -> dict[str, str | None]:
        from ..documents import programs_for

        return {name: version for path in files for name, version in programs_for(path).items()}

    def validate(self, folder: Path) -> None:
        from ..rubric import read_rubric
        from .folder import answer_path, rubric_path

        read_rubric(rubric_path(folder))
        answer_path(folder)

    def load(self, folder: Path) -> Any:
        from .folder import read_case

        return self.case_of(read_case(folder))

    @classmethod
    def is_dataset(cls, path: Path, options: Mapping[str, Any]) -> bool:
        if options.get("rubric") or options.get("answers"):
            return path.exists()
        if not path.is_file() or cls.recognises([path.name]):
            return False
        from .records import is_dataset_name

        return is_dataset_name(path)

    def read_dataset(self, location: str) -> Iterator[CaseRow]:
        from .answer_folders import answers_in
        from .datasets import Dataset
        from .fields import Fields
        from .records import is_dataset_name
        from .rows import shared_rubric

        options, path = self.options, local_copy(location)
        if options.rubric:
            shared_rubric(options.rubric)
        if path.is_file() and (is_dataset_name(path) or options.answers):
            return Dataset(location, options.answers, options.rubric, Fields(options.field)).cases()
        if options.answers:
            raise InputError(f"--answers goes with a file of tasks, and {location} is a folder.")
        return answers_in(location, options.rubric)

    def load_row(self, row: CaseRow) -> Any:
        from .rows import read_row

        return self.case_of(read_row(row.row, f"{row.source}: the rubric"))

    def review_keys(self, result: Result, task: str) -> dict[str, list[str]]:
        """A criterion and an answer. Since "Yes" may answer many tasks, the task's id or its words must match too."""
        assert result.outcome
        hashes = {name.removeprefix("../").lower(): hash for name, hash in result.files.items()}
        answer = sorted(hash for name, hash in hashes.items() if re.match(r"answer($|[/.])", name))
        asked = sorted(hash for name, hash in hashes.items() if re.match(r"(task|request)($|[/.])", name))
        keys = {}
        for id, item in result.outcome["items"].items():
            subject = [" ".join(item["criterion"].split()), item.get("levels") or None, answer]
            keys[id] = [hashlib.sha256(json.dumps([subject, each]).encode()).hexdigest() for each in (task, asked)]
        return keys
