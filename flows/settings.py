"""The flows' parameters. Prefect stores them, so they hold paths and names, never keys or documents."""

import re
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator

from switch_tasks import Batch, Decider, InputError, find_decider
from switch_tasks.engine.batch import CONCURRENCY, WhichDomain
from switch_tasks.runs.folder import Totals
from switch_tasks.toolkit.loopback import is_loopback

_WITHOUT_CREDENTIALS = "^[^@?#]*$"
"""No user, password or query. The address is not parsed, since a mistyped one gives them away too."""
_FOR_THE_MODEL = {
    "base_url", "api_key_env", "limits",
    "escalate", "escalate_below", "escalate_base_url", "escalate_api_key_env", "escalate_limits",
}  # fmt: skip


def _address(description: str) -> Any:
    """With a pattern, so that Prefect's server refuses a password before it stores one."""
    return Field(default=None, description=description, json_schema_extra={"pattern": _WITHOUT_CREDENTIALS})


class Settings(BaseModel):
    """How a batch runs. The defaults suit most."""

    model_config = ConfigDict(extra="forbid")

    domain: str | None = Field(default=None, description="A name or module:Class. By default, told from the files.")
    options: dict[str, Any] = Field(default={}, description='The domain\'s own, such as {"judge": "/evals/mine.yaml"}.')
    concurrency: int = Field(default=CONCURRENCY, ge=1, description="The most model requests in flight.")
    requests_per_minute: float | None = Field(default=None, gt=0, description="The most requests a minute.")
    repeats: int = Field(default=1, ge=1, description="Run each case so many times, past the cache.")
    max_steps: int | None = Field(default=None, ge=0, description="End a case after so many steps.")
    max_cost: float | None = Field(default=None, ge=0, description="Stop before the run costs more dollars than this.")
    max_failed: float = Field(
        default=0, ge=0, description="So many cases may fail without failing the batch. Below 1, a share of them."
    )
    reuse: list[str] = Field(default=[], description="An earlier run folder whose answers and corrections count.")
    base_url: str | None = _address("Ask the model at this address, not its provider's.")
    api_key_env: str | None = Field(default=None, description="The environment variable that holds the model's key.")
    key_block: str | None = Field(default=None, description="The name of a Secret block that holds the model's key.")
    limits: dict[str, Any] = Field(
        default={}, description='Overrides of the model\'s limits, such as {"window": 4000}.'
    )
    escalate: str | None = Field(default=None, description="Ask this second model whatever the first is unsure of.")
    escalate_below: float | None = Field(default=None, description="The confidence under which an answer is unsure.")
    escalate_base_url: str | None = _address("base_url, for the second model.")
    escalate_api_key_env: str | None = Field(default=None, description="api_key_env, for the second model.")
    escalate_limits: dict[str, Any] = Field(default={}, description="limits, for the second model.")
    publish_evidence: bool = Field(default=False, description="Quote documents on a server that is not on loopback.")
    max_subflows: int = Field(
        default=1000, ge=0, description="So many cases get a flow run in Prefect; after them, only some that fail."
    )
    work_pool: str | None = Field(default=None, description="Hand the cases to this Prefect work pool.")
    workers: int = Field(default=2, ge=1, description="How many shards the work pool is given at once.")

    @field_validator("base_url", "escalate_base_url")
    @classmethod
    def _without_credentials(cls, url: str | None) -> str | None:
        if url and not re.match(_WITHOUT_CREDENTIALS, url):
            raise InputError(  # Not a ValueError, which pydantic would report with the value.
                "--base-url is stored with the run, so it takes no user, password or query. "
                "Name a key with --api-key-env, or put the whole address in TYPESAFE_BASE_URL."
            )
        return url

    def decider(self, model: str, api_key: str | None = None) -> Decider:
        return find_decider(model, api_key=api_key, **self.model_dump(include=_FOR_THE_MODEL))

    def batch(self, cases: list[str], out: str, decider: Decider, domain: WhichDomain = None) -> Batch:
        passed = self.model_dump(
            include={"options", "concurrency", "requests_per_minute", "repeats", "max_steps", "max_cost", "reuse"}
        )
        return Batch(cases, out, decider, domain or self.domain, **passed)

    def tolerates(self, totals: Totals) -> bool:
        return (totals.failed / totals.cases if self.max_failed < 1 else totals.failed) <= self.max_failed

    def given(self) -> dict[str, Any]:
        """What differs from the defaults."""
        return self.model_dump(mode="json", exclude_defaults=True)

    async def key(self) -> str | None:
        """From the Secret block, if one is named. Needs a Prefect server."""
        if not self.key_block:
            return None
        from prefect.blocks.system import Secret

        try:
            secret: Any = await Secret.aload(self.key_block)
            return str(secret.get())
        except ValueError:
            raise InputError(f"There is no Secret block {self.key_block!r}. Make one in the Prefect UI.") from None

    def may_quote(self) -> bool:
        """Whether documents' text may go to the current Prefect server."""
        from prefect.settings import get_current_settings

        url = get_current_settings().api.url
        return self.publish_evidence or url is None or is_loopback(urlsplit(url).hostname)
