"""A judge file: the questions, thresholds and limits of a run."""

from fnmatch import fnmatchcase
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from switch_tasks import InputError
from switch_tasks.toolkit.text import read_text
from switch_tasks.toolkit.validation import first_fault

SHIPPED = Path(__file__).parent / "judges"
NAMES = ("jev", "embedded")


def _with_one_of(*subjects: str) -> AfterValidator:
    def checked(template: str) -> str:
        fields = [field for field in Formatter().parse(template) if field[1] is not None]
        blanks = {f"{name}{spec}{conversion or ''}" for _, name, spec, conversion in fields} - {"answer"}
        if not blanks or not blanks.issubset(subjects):
            wanted = " or ".join(f"{{{name}}}" for name in subjects)
            raise ValueError(f"use {wanted}, and no other blank but {{answer}}")
        return template

    return AfterValidator(checked)


Template = Annotated[str, _with_one_of("criterion", "gist")]
Probability = Annotated[float, Field(ge=0, le=1)]
ChoiceName = Literal["read", "neighbours", "search", "look", "sources", "count", "files", "changes", "compare", "stop"]


class Wording(BaseModel, frozen=True, extra="forbid"):
    meets: Template
    breaks: Annotated[str, _with_one_of("criterion", "gist", "opposite")]
    where: Template
    next: Template
    misses: Template | None = None
    denies: Template | None = None
    addresses: Template | None = None


class JudgeFile(BaseModel, frozen=True, extra="forbid"):
    questions: Wording
    rules: str
    task_words: int = Field(ge=0)
    name_places: bool
    choices: tuple[ChoiceName, ...]
    threshold: float = Field(gt=0, lt=1)
    sure: Probability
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
    scan: bool = True

    @property
    def enough(self) -> float:
        """The probability at which an item reads no further."""
        return max(self.sure, self.threshold)


def read_judge_file(name: str | None, model_id: str) -> JudgeFile:
    """A shipped file by name, or the user's own, whose settings replace those of the model's default."""
    defaults = _settings(SHIPPED / "defaults.yaml")
    base = next(file for pattern, file in defaults.items() if fnmatchcase(model_id, pattern))
    own = {"extends": name or base} if name is None or name in NAMES else _settings(Path(name))
    if (base := own.pop("extends", base)) not in NAMES:
        raise InputError(f"{name}: extends must be one of {', '.join(NAMES)}.")
    settings = _settings(SHIPPED / f"{base}.yaml")
    if isinstance(own.get("questions"), dict):
        own["questions"] = settings["questions"] | own["questions"]
    try:
        return JudgeFile.model_validate(settings | own)
    except ValidationError as error:
        raise InputError(f"{name}: {first_fault(error)}. Compare it with {SHIPPED / base}.yaml.") from None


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
