"""Prompts to one chat model: sending them, pricing them, and learning how the model must be asked."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ...errors import InvalidReplyError, ModelError, TooLongError, TransientError
from ..base import Call, Limits, Reply, Send
from ..remote.client import Client, dig, reported_cost
from .billing import billed, most_cost
from .style import Style
from .truncation import Truncation
from .wire import ChatCompletions, Completion, Prompt


@dataclass
class Turn:
    """A prompt's outcome."""

    reply: Reply
    """What it used. It has no answers yet."""
    completion: Completion | None = None
    """None if the model has to be asked in another style."""


class Session:
    def __init__(self, name: str, client: Client, wire: ChatCompletions, style: Style, truncation: Truncation) -> None:
        self.style = style
        self._name, self._client, self._wire, self._truncation = name, client, wire, truncation
        self._is_tried = False
        self._trial = asyncio.Lock()

    async def open(self) -> None:
        self._trial = asyncio.Lock()  # A lock belongs to one event loop.
        await self._client.open()

    async def close(self) -> None:
        await self._client.close()

    async def ask(self, write: Callable[[Style], Prompt], limits: Limits, send: Send) -> Turn:
        """The first prompt goes alone, so that a whole batch does not pay to learn the same lesson."""
        async with self._trial:
            if not self._is_tried:
                try:
                    return await self._until_it_suits(write, limits, send)
                finally:
                    self._is_tried = True
        return await self._until_it_suits(write, limits, send)

    async def _until_it_suits(self, write: Callable[[Style], Prompt], limits: Limits, send: Send) -> Turn:
        if not limits.logprobs:
            self.style = replace(self.style, logprobs=False)
        used: Reply | None = None
        while True:
            style = self.style
            prompt = write(style)
            turn = await self._send(prompt, style, limits, send)
            used = turn.reply.plus(used) if used else turn.reply
            if turn.completion and self._suits(turn.completion, prompt, style):
                break
        counted = turn.completion.input_tokens or 0
        if self._truncation.is_suspect(prompt, counted, limits.window):
            probe = await self._send(self._truncation.longer(prompt), style, limits, send)
            used = used.plus(probe.reply)
            if self._truncation.was_cut(counted, probe.reply.input_tokens):
                raise TooLongError(f"{self._client.address.endpoint} read only {counted:,} tokens of the request.")
        return Turn(used, turn.completion)

    def _suits(self, completion: Completion, prompt: Prompt, style: Style) -> bool:
        """Whether the model could be asked this way. If not, the style changes."""
        thought = completion.thought or (completion.is_cut and not completion.text)
        if thought and not style.thinks and (completion.is_cut or style.measures):
            self.style = replace(self.style, thinks=True)
        elif completion.is_cut and prompt.schema and not (style.thinks or style.is_wordy):
            self.style = replace(self.style, is_wordy=True)
        elif style.measures and completion.text and not completion.tokens:
            self.style = replace(self.style, logprobs=False)
        else:
            return True
        return False

    async def _send(self, prompt: Prompt, style: Style, limits: Limits, send: Send) -> Turn:
        fields = self._wire.body(prompt, style) | style.extras
        fields = {name: value for name, value in fields.items() if name not in style.refused}
        body = {"model": self._name, **fields, **limits.parameters}
        body = {name: value for name, value in body.items() if value is not None}
        turn = Turn(Reply({}, self._name, cost=0.0, requests=0))

        async def make() -> Reply:
            try:
                received = await self._client.post(body, self._wire.headers())
            except TransientError, TooLongError:
                raise
            except ModelError as error:
                self._learn_from(error, style, fields)
                return turn.reply
            turn.completion = completion = self._wire.completion(received.body)
            if completion is None:
                raise InvalidReplyError(f"The reply from {self._client.address.endpoint} is not a chat completion.")
            version = self._client.address.redact(str(dig(received.body, "model") or self._name))
            reply = billed(prompt, completion, reported_cost(received.body), limits)
            turn.reply = replace(reply, model=version, request_id=received.request_id)
            return turn.reply

        await send(Call(make, most_cost(prompt, limits)))
        return turn

    def _learn_from(self, error: ModelError, style: Style, fields: dict[str, Any]) -> None:
        better = style.after_refusal(str(error).removeprefix(self._client.address.endpoint), fields)
        if better is None:
            raise error
        if self.style == style:  # Otherwise another request has learned more since.
            self.style = better
