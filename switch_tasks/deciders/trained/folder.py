"""A trained model's folder. It is built beside its place and moved there whole."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from ...errors import InputError
from ...toolkit.files import file_hash
from ..base import Limits
from ..embedded.base import ADAPTER_VERSION
from . import TRAINED_MARK, WORKSHOP_SUFFIX
from .reading import Trust
from .settings import Settings

FORMAT = 1


class Source(BaseModel):
    """A run that was learned from."""

    run: str
    teacher: str
    cases: int
    examples: int
    labelled: int
    kind: Literal["decision", "chat", "entailment"] = "decision"

    @property
    def teacher_kind(self) -> Literal["decision", "chat", "entailment"]:
        """Older runs and models record no kind, and every local teacher was then an entailment model."""
        return "entailment" if self.kind == "decision" and self.teacher.partition("/")[0] == "local" else self.kind


class Scores(BaseModel):
    """One model on the test cases, against the label where there is one and the teacher elsewhere."""

    model: str
    agreement: float | None
    on_labels: float | None
    log_loss: float | None
    calibration_error: float | None

    def row(self) -> dict[str, str]:
        """For a table."""
        shown = {"model": self.model}
        for name, value in self.model_dump(exclude={"model"}).items():
            shown[name.replace("_", " ")] = "" if value is None else format(value, ".3f" if "loss" in name else ".1%")
        return shown


class Trained(BaseModel):
    """What switch_tasks.json holds."""

    format: int = FORMAT
    domain: str
    settings: Settings
    sources: list[Source]
    cases: dict[str, list[str]]
    """Those for training, validation and the test, each as RUN/ID."""
    examples: dict[str, int]
    """How many there were for each of the three."""
    left_out: int
    """Examples with images, which a student cannot see."""
    encoder_tuned: bool
    scores: list[Scores]
    limits: Limits
    """The teacher's, so that the student is shown the views that it learned from."""
    temperatures: dict[str, float]
    """By question type."""
    trust: dict[str, Trust]
    """For yes-or-no questions, by lead-in."""
    files: dict[str, str] = {}
    """The hash of each file that answers depend on."""

    @property
    def identity(self) -> str:
        parts = [self.files, self.temperatures, self.trust, self.settings.reads, ADAPTER_VERSION]
        return hashlib.sha256(to_json(parts)).hexdigest()[:32]

    def seal(self, folder: Path) -> Trained:
        sealed = self.model_copy(update={"files": {path.name: file_hash(path) for path in sorted(folder.iterdir())}})
        (folder / TRAINED_MARK).write_text(sealed.model_dump_json(indent=2), encoding="utf-8")
        return sealed

    @classmethod
    def read(cls, folder: Path) -> Trained:
        """Or InputError, unless the folder is just as training left it."""
        mend = "Copy the whole folder again, or train again."
        try:
            fields = from_json((folder / TRAINED_MARK).read_bytes())
            if fields["format"] != FORMAT:
                raise InputError(
                    f"{folder} has format {fields['format']}, and this release reads {FORMAT}. "
                    "Use the release that trained it, or train again."
                )
            trained = cls.model_validate(fields)
        except ValueError, LookupError, TypeError:
            raise InputError(f"{folder / TRAINED_MARK} is damaged. {mend}") from None
        for name, hash in trained.files.items():
            if not (folder / name).is_file() or file_hash(folder / name) != hash:
                raise InputError(f"{folder / name} is missing or is not as it was trained. {mend}")
        return trained


def check_place(out: Path, replace: bool) -> None:
    if (out / TRAINED_MARK).is_file():
        if not replace:
            raise InputError(f"{out} already holds a trained model. Choose another --out, or pass --replace.")
    elif out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} exists and is not a trained model. Choose another --out.")


@contextmanager
def workshop(out: Path, plan: str, replace: bool) -> Iterator[Path]:
    """A folder for checkpoints, kept if training is cut short. What is left in its `model` becomes `out`."""
    from filelock import FileLock, Timeout

    work = out.with_name(out.name + WORKSHOP_SUFFIX)
    if work.exists() and any(work.iterdir()) and not (work / "lock").exists() and not (work / "plan").exists():
        raise InputError(f"Training needs {work} for its checkpoints, and it holds other files. Choose another --out.")
    work.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(work / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another training is writing {out}. Wait for it, or choose another --out.") from None
    with held:
        if any(work.glob("*/checkpoint-*")) and (work / "plan").read_text() != plan:
            raise InputError(
                f"{work} holds an unfinished training with other examples or settings. "
                "Run that one again to finish it, or delete the folder."
            )
        (work / "plan").write_text(plan)
        shutil.rmtree(work / "model", ignore_errors=True)
        try:
            yield work
        except BaseException:
            if not any(work.glob("*/checkpoint-*")):
                shutil.rmtree(work, ignore_errors=True)
            raise
        check_place(out, replace)
        if out.exists():
            out.rename(work / "replaced")
        (work / "model").rename(out)
    shutil.rmtree(work)
