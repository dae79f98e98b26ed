"""How one model must be asked. No list of this stays current, so it is learned from the model's first replies."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

FEWER_LOGPROBS = 5
"""Some providers give no more."""

_SYSTEM_ROLE = re.compile(r"system (role|message|prompt)|'system'|developer instruction", re.IGNORECASE)
_OUT_OF_TOKENS = re.compile(r"could not finish the message|max_\w*tokens.{0,60}(minimum|at least)", re.IGNORECASE)
_OPTIONAL = {
    "logprobs": r"log.?probs|log.probabilities",
    "temperature": r"temperature",
    "response_format": r"response.?format|json.?schema|json mode|structured output",
    "output_config": r"output.?(config|format)|structured output",
    "reasoning_effort": r"reasoning.effort|\bthink",
    "chat_template_kwargs": r"chat_template_kwargs",
    "store": r"\bstore\b",
}


@dataclass(frozen=True)
class Style:
    logprobs: bool = True
    top_logprobs: int = 20
    thinks: bool = False
    """It needs room to think before it answers."""
    is_wordy: bool = False
    """It needs room for words or spaces around its JSON."""
    has_system_role: bool = True
    max_tokens_field: str = "max_tokens"
    extras: dict[str, Any] = field(default_factory=dict)
    """Fields that this kind of server takes."""
    refused: frozenset[str] = frozenset()

    @property
    def measures(self) -> bool:
        """After thinking, a model's tokens only repeat what it has decided, so their probabilities say nothing."""
        return self.logprobs and not self.thinks

    def after_refusal(self, words: str, body: dict[str, Any]) -> Style | None:
        """What to try after the server turned down a body of this style; None if its words blame nothing optional."""
        if self.max_tokens_field == "max_tokens" and "max_completion_tokens" in words:
            return replace(self, max_tokens_field="max_completion_tokens")
        if not self.thinks and _OUT_OF_TOKENS.search(words):
            return replace(self, thinks=True)
        if self.has_system_role and _SYSTEM_ROLE.search(words):
            return replace(self, has_system_role=False)
        blamed = {name for name, sign in _OPTIONAL.items() if name in body and re.search(sign, words, re.IGNORECASE)}
        if "logprobs" in blamed and self.measures:
            is_too_many = self.top_logprobs > FEWER_LOGPROBS and re.search(r"top_logprobs|greater than", words)
            return replace(self, top_logprobs=FEWER_LOGPROBS) if is_too_many else replace(self, logprobs=False)
        return replace(self, refused=self.refused | blamed) if blamed - self.refused else None
