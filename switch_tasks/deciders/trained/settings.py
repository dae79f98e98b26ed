"""What a user may vary about a training."""

from pydantic import BaseModel, ConfigDict, Field

BASE = "sentence-transformers/all-MiniLM-L6-v2"


class Settings(BaseModel):
    """Each field is also an option of `switch-tasks train`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    base: str = Field(default=BASE, min_length=1, description="The text encoder to start from: a hub name or a folder.")
    min_value: float | None = Field(default=None, description="Keep only outcomes worth this much; 1 is a win.")
    hold_out: float = Field(default=0.2, gt=0, lt=1, description="The share of cases kept to validate and test on.")
    reads: int = Field(
        default=2, ge=0, description="How many paragraphs the entailment model reads for a yes-or-no question."
    )
    epochs: float = Field(default=2, gt=0, description="Passes over the examples while the encoder is frozen.")
    tune_steps: int | None = Field(
        default=None,
        ge=0,
        description="Further steps that also tune the encoder. By default 1000 on a GPU and none on a CPU.",
    )
    seed: int = Field(default=0, ge=0, lt=2**32, description="Decides the held-out cases and the order of examples.")
