"""The two formats of chat APIs: OpenAI's chat completions, which nearly every server speaks, and Anthropic's."""

from dataclasses import dataclass, field
from math import exp
from typing import Any

from ...questions.views import Image
from ..remote.client import amount, dig
from ..remote.images import base64_of, data_url, media_type
from .style import Style


@dataclass(frozen=True)
class Prompt:
    system: str
    parts: list[str | Image]
    max_tokens: int
    schema: dict[str, Any] | None
    """What the reply must look like, if it is to be JSON."""

    @property
    def text(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def images(self) -> list[Image]:
        return [part for part in self.parts if isinstance(part, Image)]


@dataclass(frozen=True)
class Token:
    text: str
    rivals: list[tuple[str, float]]
    """The likeliest tokens in its place, itself among them, each with its probability."""


@dataclass(frozen=True)
class Completion:
    text: str
    """Without any thinking."""
    thought: bool
    is_cut: bool
    """It ran out of output tokens."""
    input_tokens: int | None
    output_tokens: int | None
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    tokens: list[Token] = field(default_factory=list)
    """Empty where the server gave no log-probabilities."""


class ChatCompletions:
    def headers(self) -> dict[str, str]:
        return {}

    def body(self, prompt: Prompt, style: Style) -> dict[str, Any]:
        parts = [
            _text(part) if isinstance(part, str) else {"type": "image_url", "image_url": {"url": data_url(part)}}
            for part in prompt.parts
        ]
        messages: list[dict[str, Any]] = [{"role": "system", "content": prompt.system}] if prompt.system else []
        messages.append({"role": "user", "content": parts if prompt.images else prompt.text})
        body = {"messages": messages, style.max_tokens_field: prompt.max_tokens, "temperature": 0}
        if style.measures:
            body |= {"logprobs": True, "top_logprobs": style.top_logprobs}
        if prompt.schema:
            schema = {"name": "answers", "strict": True, "schema": prompt.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def completion(self, reply: Any) -> Completion | None:
        choice, usage = dig(reply, "choices", 0), dig(reply, "usage")
        message = dig(choice, "message")
        if not isinstance(message, dict):
            return None
        content = message.get("content")
        written = content if isinstance(content, str) else _texts_in(content)
        has_reasoning = bool(message.get("reasoning_content") or message.get("reasoning"))
        has_tag = "<think>" in written or "</think>" in written
        input_tokens, output_tokens = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
        if input_tokens is not None and output_tokens is not None:  # Gemini counts thinking only in the total.
            output_tokens = max(output_tokens, (_count(usage, "total_tokens") or 0) - input_tokens)
        cached = _count(usage, "prompt_tokens_details", "cached_tokens") or _count(usage, "prompt_cache_hit_tokens")
        return Completion(
            text=written.rpartition("</think>")[2].partition("<think>")[0],
            thought=has_reasoning or has_tag or bool(_count(usage, "completion_tokens_details", "reasoning_tokens")),
            is_cut=dig(choice, "finish_reason") == "length",
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            cached_tokens=cached or 0,
            cache_write_tokens=_count(usage, "prompt_tokens_details", "cache_write_tokens") or 0,
            tokens=_tokens(dig(choice, "logprobs", "content")),
        )


class Messages(ChatCompletions):
    """Anthropic's. Its copy of OpenAI's format would ignore the schema."""

    def headers(self) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"}

    def body(self, prompt: Prompt, style: Style) -> dict[str, Any]:
        content = [_text(part) if isinstance(part, str) else _image_block(part) for part in prompt.parts]
        body = {"messages": [{"role": "user", "content": content}], "max_tokens": prompt.max_tokens}
        constrained = {"output_config": {"format": {"type": "json_schema", "schema": prompt.schema}}}
        return body | constrained | ({"system": prompt.system} if prompt.system else {})

    def completion(self, reply: Any) -> Completion | None:
        blocks, usage = dig(reply, "content"), dig(reply, "usage")
        if not isinstance(blocks, list):
            return None
        fresh = _count(usage, "input_tokens")
        cached = _count(usage, "cache_read_input_tokens") or 0
        written = _count(usage, "cache_creation_input_tokens") or 0
        return Completion(
            text=_texts_in(blocks),
            thought=any(dig(block, "type") in ("thinking", "redacted_thinking") for block in blocks),
            is_cut=dig(reply, "stop_reason") == "max_tokens",
            input_tokens=None if fresh is None else fresh + cached + written,
            output_tokens=_count(usage, "output_tokens"),
            cached_tokens=cached,
            cache_write_tokens=written,
        )


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}


def _image_block(image: Image) -> dict[str, Any]:
    return {"type": "image", "source": {"type": "base64", "media_type": media_type(image), "data": base64_of(image)}}


def _texts_in(blocks: Any) -> str:
    listed = blocks if isinstance(blocks, list) else []
    return "".join(str(dig(block, "text")) for block in listed if dig(block, "type") == "text")


def _count(usage: Any, *path: str) -> int | None:
    count = amount(usage, *path)
    return None if count is None else int(count)


def _tokens(given: Any) -> list[Token]:
    try:
        tokens = [Token(str(each["token"]), _rivals(each)) for each in given]
    except LookupError, TypeError:
        return []
    # The probability of the written token alone says nothing of the other options.
    return tokens if any(each.get("top_logprobs") for each in given) else []


def _rivals(token: dict[str, Any]) -> list[tuple[str, float]]:
    top = token["top_logprobs"] or []
    listed = top if any(each["token"] == token["token"] for each in top) else [token, *top]
    # Servers write the log of 0 as null.
    return [(str(each["token"]), exp(min(0, each["logprob"]))) for each in listed if each["logprob"] is not None]
