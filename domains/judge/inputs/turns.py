"""Conversations and transcripts, in the shapes that chat APIs and agent frameworks give them."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from .materials import Turn

_ROLES = {
    **dict.fromkeys(("user", "human", "customer"), "user"),
    **dict.fromkeys(("assistant", "ai", "gpt", "model", "bot", "agent"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
_WHO = ("role", "from", "speaker", "type")
_WORDS = ("content", "value", "parts", "text", "message")
_CALL_KEYS, _RESULT_KEYS = ("functionCall", "function_call"), ("functionResponse", "function_response")  # Gemini's
_CALLS, _RESULTS = ("tool_use", "function_call"), ("tool_result", "function_call_output")
_THOUGHTS = ("thinking", "redacted_thinking", "reasoning")
"""A model's notes to itself are no part of what it said."""


def is_conversation(value: object) -> bool:
    """An answer may be other JSON, so a looser shape counts only if it has one of the usual roles."""
    if not (isinstance(value, list | tuple) and value):
        return False
    are_spoken = all(isinstance(each, Mapping) and _role(each) and each.keys() & _WORDS for each in value)
    return all(map(_is_message, value)) or (are_spoken and any(_role(each) in _ROLES for each in value))


def reply_in(value: Any) -> Any:
    """The message in an API's whole response, or the text of its content blocks. Anything else stays as it is."""
    match value:
        case {"choices": [{"message": {"role": _} as message}]}:
            return message
        case {"candidates": [{"content": {"parts": _} as message}]}:
            return message
        case [{"type": _}, *_] if all(isinstance(part, Mapping) and _is_block(part) for part in value):
            return {"role": "assistant", "content": value}
    return value


def turns_in(messages: Any) -> list[Turn]:
    return [turn for message in messages for turn in _turns(message) if turn.content.strip()]


def conversation_in(text: str) -> list[Any] | None:
    """The messages in a cell or a file. Other JSON that happens to have roles, such as a list of staff, is none."""
    if not text.lstrip().startswith(("[", "{")):
        return None
    try:
        value = json.loads(text, strict=False)
    except ValueError, RecursionError:
        return None
    messages = value.get("messages") if isinstance(value, dict) else value
    is_chat = is_conversation(messages) and any(turn.role in ("user", "assistant") for turn in turns_in(messages))
    return messages if is_chat else None


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _is_message(value: object) -> bool:
    if not isinstance(value, Mapping):
        return isinstance(value, Turn)
    has_words = not value.keys().isdisjoint(("content", "value", "parts", "tool_calls", "function_call"))
    return (has_words and ("role" in value or "from" in value)) or value.get("type") in (*_CALLS, *_RESULTS, *_THOUGHTS)


def _is_block(part: Mapping[str, Any]) -> bool:
    return part.get("type") in _THOUGHTS or (part.get("type") in ("text", "output_text") and "text" in part)


def _role(message: Mapping[str, Any]) -> str:
    return str(next(filter(None, map(message.get, _WHO)), "")).strip().lower()


def _is_result(part: object) -> bool:
    return isinstance(part, Mapping) and (part.get("type") in _RESULTS or any(map(part.get, _RESULT_KEYS)))


def _turns(message: Turn | Mapping[str, Any]) -> Iterator[Turn]:
    if isinstance(message, Turn):
        yield message
        return
    role = _role(message)
    if role in (*_CALLS, *_RESULTS, *_THOUGHTS) and "role" not in message:
        yield Turn("tool" if role in _RESULTS else "assistant", _text(message))
        return
    content: Any = next(filter(None, map(message.get, _WORDS)), [])
    said = []
    for part in content if isinstance(content, list) else [content]:
        if _is_result(part):  # Some APIs send these in the user's name.
            yield Turn("tool", _text(part))
        else:
            said.append(_text(part))
    calls = [*(message.get("tool_calls") or ()), message.get("function_call")]
    said += [_call(call) for call in calls if isinstance(call, Mapping)]
    yield Turn(_ROLES.get(role, role), "\n\n".join(filter(None, said)))


def _text(part: Any) -> str:
    if isinstance(part, list):
        return "\n\n".join(filter(None, map(_text, part)))
    if not isinstance(part, Mapping):
        return "" if part is None else as_text(part)
    kind = str(part.get("type"))
    if kind in _THOUGHTS or part.get("thought") is True:
        return ""
    if isinstance(call := next(filter(None, map(part.get, _CALL_KEYS)), None), Mapping):
        return _call(call)
    if kind in _CALLS:
        return _call(part)
    if kind in _RESULTS:
        return _text(part.get("content") or part.get("output"))
    if "image" in kind or "audio" in kind:
        return f"[{kind}, which is not shown]"
    return as_text(part.get("text", part))


def _call(call: Mapping[str, Any]) -> str:
    function = call.get("function")
    details = function if isinstance(function, Mapping) else call
    arguments = details.get("arguments") or details.get("input") or details.get("args") or {}
    return f"{details.get('name') or function}({as_text(arguments)})"
