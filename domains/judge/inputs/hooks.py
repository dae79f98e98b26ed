"""How the judge's cases are found and checked."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from switch_tasks import Domain, files_below


class JudgeInputs(Domain[Any, Any]):
    case_files = ("task.md", "request.md", "rubric.*", "answer")

    def inputs(self, folder: Path) -> Iterable[Path]:
        return (path for path in files_below(folder) if path != folder / "labels.json")

    def validate(self, folder: Path) -> None:
        from ..rubric import read_rubric
        from .folder import rubric_path

        read_rubric(rubric_path(folder))
