"""A judge file: the questions, thresholds and limits of a run."""

from functools import cache
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from switch_tasks import InputError, Model
from switch_tasks.toolkit.terminal import note
from switch_tasks.toolkit.text import read_text
from switch_tasks.toolkit.validation import first_fault

from .calibration import Calibration, fingerprint

SHIPPED = Path(__file__).parent / "judges"
NAMES = ("jev", "embedded", "chat", "chat-uncached")
_note_once = cache(note)


def _with_one_of(*subjects: str, answer: bool = True) -> AfterValidator:
    def checked(template: str) -> str:
        fields = [field for field in Formatter().parse(template) if field[1] is not None]
        blanks = {f"{name}{spec}{conversion or ''}" for _, name, spec, conversion in fields}
        blanks -= {"answer"} if answer else set()
        if not blanks or not blanks.issubset(subjects):
            wanted = " or ".join(f"{{{name}}}" for name in subjects)
            raise ValueError(f"use {wanted}, and no other blank{' but {answer}' if answer else ''}")
        return template

    return AfterValidator(checked)


Template = Annotated[str, _with_one_of("criterion", "gist")]
AboutCriterion = Annotated[str, _with_one_of("criterion", "gist", answer=False)]
Probability = Annotated[float, Field(ge=0, le=1)]
ChoiceName = Literal["read", "neighbours", "search", "look", "sources", "count", "files", "changes", "compare", "stop"]


class Wording(BaseModel, frozen=True, extra="forbid"):
    meets: Template
    breaks: Annotated[str, _with_one_of("criterion", "gist", "opposite")]
    finds: Template | None = None
    level: Template
    applies: Template
    where: Template | None
    next: Template | None
    misses: Template | None = None
    denies: Template | None = None
    addresses: Template | None = None
    kind: AboutCriterion | None
    measure: AboutCriterion
    condition: AboutCriterion
    injection: str


class JudgeFile(BaseModel, frozen=True, extra="forbid"):
    questions: Wording
    rules: str
    task_words: int = Field(ge=0)
    name_places: bool
    choices: tuple[ChoiceName, ...]
    threshold: float = Field(gt=0, lt=1)
    doubt: float = Field(ge=0, le=0.5)
    sure: Probability
    sure_of_scope: Probability
    hopeless: Probability
    whole_words: int = Field(ge=0)
    passage_words: int = Field(ge=20, le=400)
    first: int = Field(ge=1)
    rounds: int = Field(ge=1)
    offers: int = Field(ge=2)
    takes: int = Field(ge=1)
    keep: int = Field(ge=0)
    evidence: int = Field(ge=1)
    rerank: int = Field(ge=0)
    share_requests: bool
    scan: bool
    calibration: Calibration | None = None

    @property
    def enough(self) -> float:
        """The probability at which an item reads no further."""
        return max(self.sure, self.threshold)


def default_for(model: Model) -> str:
    """The shipped file that suits a model's traits."""
    if model.kind == "chat":
        return "chat" if model.limits.prompt_cache else "chat-uncached"
    return "embedded" if model.kind == "entailment" else "jev"


def read_judge_file(name: str | None, model: Model) -> JudgeFile:
    """A shipped file by name, or the user's own, whose settings replace those of the model's default."""
    if name is None or name in NAMES:
        return _shipped(name or default_for(model))
    judge = _read(Path(name), default_for(model))
    if judge.calibration:
        _check_fit(judge.calibration, model, name)
    return judge


def _check_fit(calibration: Calibration, model: Model, name: str) -> None:
    remedy = "Grade your labelled cases without it, and run `calibrate` again."
    if calibration.fingerprint is None:
        _note_once(f"{name} does not say which model its calibration is for. If that is not {model.id}: {remedy}")
    elif calibration.fingerprint != fingerprint(model):
        other = f"{calibration.model}, not for" if calibration.model != model.id else "another version or setting of"
        raise InputError(f"{name} was calibrated for {other} {model.id}. {remedy}")


@cache
def _shipped(name: str) -> JudgeFile:
    return _read(SHIPPED / f"{name}.yaml", None)


def _read(path: Path, base: str | None) -> JudgeFile:
    own = _settings(path)
    if "extends" in own and (base := own.pop("extends")) not in NAMES:
        raise InputError(f"{path}: extends must be one of {', '.join(NAMES)}.")
    settings = _shipped(base).model_dump() if base else {"questions": {}}
    if isinstance(own.get("questions"), dict):
        stand_in = {"finds": None} if "meets" in own["questions"] else {}  # Else it would outrank the user's wording.
        own["questions"] = settings["questions"] | stand_in | own["questions"]
    try:
        return JudgeFile.model_validate(settings | own)
    except ValidationError as error:
        raise InputError(f"{path}: {first_fault(error)}. Compare it with {SHIPPED / 'jev'}.yaml.") from None


def _settings(path: Path) -> dict[str, Any]:
    import yaml

    if not path.is_file():
        raise InputError(f"There is no judge file {path}. Name a YAML file, or one of {', '.join(NAMES)}.")
    try:
        settings = yaml.safe_load(read_text(path))
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path} must hold settings, one to a line, such as `threshold: 0.6`.")
    return settings
