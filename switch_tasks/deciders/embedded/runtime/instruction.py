"""An instruction model, and what it makes of a message: how it would reply, or its hidden states."""

import re
from collections.abc import Sequence
from datetime import date

import numpy as np
from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ....errors import InputError, ModelError
from ..hub import Weights, settings_in
from .backends import load_decoder
from .networks import tokenizer_of
from .tables import Array

_MESSAGE = "\0"
_GENERATION = re.compile(r"\b(end)?generation(?=\s*-?%})")
_TODAY = date(2025, 1, 1)
"""Some templates state the date, and an answer must not change with it."""


class _Instructed:
    def __init__(self, weights: Weights, system: str, states_after: Sequence[int] = ()) -> None:
        self._name = weights.name
        self._tokenizer = tokenizer_of(weights.folder())
        self._before, self._after = map(self._tokens, _chat(weights, system).split(_MESSAGE))
        self._tokenizer.encode_special_tokens = True  # From here on, a marker such as <|im_end|> is plain text.
        self._window = weights.window()
        self._decoder = load_decoder(weights, states_after)

    def _prompt(self, message: list[int]) -> list[int]:
        prompt = [*self._before, *message, *self._after]
        if len(prompt) > self._window:
            raise ModelError(f"{self._name} reads {self._window:,} tokens, and a question took {len(prompt):,}.")
        return prompt

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


class ReplyScorer(_Instructed):
    """For a message and some labels, the logit that the reply starts with each."""

    def __call__(self, prompts: Sequence[tuple[str, tuple[str, ...]]]) -> list[list[float]]:
        return [self._logits(message, labels) for message, labels in prompts]

    def _logits(self, message: str, labels: Sequence[str]) -> list[float]:
        firsts = [self._tokens(label)[0] for label in labels]
        return [float(logit) for logit in self._decoder.logits(self._prompt(self._tokens(message)), firsts)]


class StateReader(_Instructed):
    """For a message in three parts, by layer: the mean state over the middle part, and the state before the reply."""

    def __call__(self, messages: Sequence[tuple[str, str, str]]) -> list[Array]:
        return [self._states(*map(self._tokens, parts)) for parts in messages]

    def _states(self, start: list[int], middle: list[int], end: list[int]) -> Array:
        states = self._decoder.states(self._prompt(start + middle + end), len(self._before) + len(start))
        pooled = np.stack([states[:, : len(middle)].mean(axis=1), states[:, -1]])
        return np.asarray(pooled / np.sqrt(np.square(pooled).mean(axis=-1, keepdims=True)))


def _chat(weights: Weights, system: str) -> str:
    """A conversation in the model's own format, up to where its reply starts."""
    folder = weights.folder()
    settings, file = settings_in(folder / "tokenizer_config.json"), folder / "chat_template.jinja"
    template = file.read_text(encoding="utf-8") if file.is_file() else settings.get("chat_template")
    if not isinstance(template, str):
        raise InputError(f"{weights.name} has no chat template. Name an instruction model, not a base model.")
    markers = {name: settings.get(name) or "" for name in ("bos_token", "eos_token")}
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    try:
        # These two tags mark the replies for training, and jinja does not know them.
        return environment.from_string(_GENERATION.sub(lambda tag: "endif" if tag[1] else "if true", template)).render(
            messages=[{"role": "system", "content": system}, {"role": "user", "content": _MESSAGE}],
            add_generation_prompt=True,
            enable_thinking=False,
            strftime_now=_TODAY.strftime,
            **{name: marker["content"] if isinstance(marker, dict) else marker for name, marker in markers.items()},
        )
    except TemplateError as error:
        raise InputError(f"The chat template of {weights.name} cannot be used: {error}.") from None
