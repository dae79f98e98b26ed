"""A chat model as a decider: which questions share a prompt, and what is tried when a reply is no option."""

import asyncio
import sys
from dataclasses import replace
from functools import cached_property, reduce
from typing import cast

from ...errors import InvalidReplyError, ModelError
from ...questions.answers import ChoiceAnswer
from ...questions.kinds import ChoiceQuestion
from ...toolkit.awaiting import all_finished
from ..base import CompoundDecider, Limits, Reply, Request, Send
from ..remote.address import Address
from ..remote.catalog import listed_limits
from ..remote.client import Client
from ..remote.providers import CHAT_PROVIDERS, Provider
from .asking import for_json, for_one_word
from .reading import answers_in
from .servers import Server, ask_server
from .session import Session
from .style import Style
from .truncation import Truncation
from .wire import ChatCompletions, Messages, Prompt

SECONDS = 600.0
"""A model may think for minutes, or run on a CPU."""
PAST_ANY_LEAN = 0.95

_NO_THINKING = Style(extras={"chat_template_kwargs": {"enable_thinking": False}})
_STYLES = {
    "openai": Style(max_tokens_field="max_completion_tokens", extras={"store": False}),
    "ollama": Style(extras={"reasoning_effort": "none"}),
    "llamacpp": _NO_THINKING,
    "vllm": _NO_THINKING,
    "sglang": _NO_THINKING,
}
_MAY_TRUNCATE = ("ollama", "lmstudio", "custom")


class ChatDecider(CompoundDecider):
    def __init__(self, id: str, provider: Provider, name: str, address: Address) -> None:
        provider, name, limits = _identified(provider, name, address)
        self._provider, self._name = provider, name
        self.model = address.model(id, provider, name, limits).model_copy(update={"kind": "chat"})
        wire = Messages() if address.url.path.endswith("/messages") else ChatCompletions()
        truncation = Truncation(is_likely=provider.name in _MAY_TRUNCATE)
        self._session = Session(name, Client(address, SECONDS), wire, _STYLES.get(provider.name, Style()), truncation)

    async def open(self) -> None:
        vars(self).pop("_slots", None)  # A semaphore belongs to one event loop.
        await self._session.open()

    async def close(self) -> None:
        await self._session.close()

    def vouches_for(self, reply: Reply) -> bool:
        return self._provider.vouches_for(self._name, reply.model)

    async def decide_through(self, request: Request, send: Send) -> Reply:
        if request.images and self.model.limits.images is None:
            raise ModelError(f"The request holds an image, but {self.model.id} takes none.")
        async with self._slots:
            replies = []
            style = self._session.style
            # Thinking is not cached, so a model that thinks is better asked everything at once.
            if len(request.questions) > 1 and (style.thinks or not self.model.limits.prompt_cache):
                replies.append(await self._ask(request, send))
            left = [request.only([id]) for id in request.questions if not replies or id not in replies[0].answers]
            # The first puts the state in the server's cache. A slot has its own cache, so there all take turns.
            in_turn = len(left) if self.model.limits.parallel else 1
            replies += [await self._alone(each, send) for each in left[:in_turn]]
            replies += await all_finished([self._alone(each, send) for each in left[in_turn:]])
        return reduce(Reply.plus, replies)

    @cached_property
    def _slots(self) -> asyncio.Semaphore:
        return asyncio.Semaphore(self.model.limits.parallel or sys.maxsize)

    async def _alone(self, request: Request, send: Send) -> Reply:
        """Models lean toward the first option, so a win for it is checked with the options reversed."""
        reply = await self._insist(request, send)
        ((id, question),) = request.questions.items()
        answer = reply.answers[id]
        if not isinstance(question, ChoiceQuestion) or not isinstance(answer, ChoiceAnswer):
            return reply
        if (
            answer.choice != next(iter(question.options))
            or answer.stated
            or answer.probabilities[answer.choice] >= PAST_ANY_LEAN
        ):
            return reply
        backward = replace(question, options=dict(reversed(question.options.items())))
        again = await self._insist(replace(request, questions={id: backward}), send)
        second = cast(ChoiceAnswer, again.answers[id])
        mean = {key: (p + second.probabilities[key]) / 2 for key, p in answer.probabilities.items()}
        return replace(reply.plus(again), answers={id: replace(ChoiceAnswer.likeliest(mean), stated=second.stated)})

    async def _insist(self, request: Request, send: Send) -> Reply:
        """One word is cheapest. A model that says something else is held to a schema."""
        reply = await self._ask(request, send, in_one_word=True)
        if not reply.answers:
            reply = reply.plus(await self._ask(request, send))
        if not reply.answers:
            raise InvalidReplyError(f"The model's reply to {next(iter(request.questions))!r} is none of the options.")
        return reply

    async def _ask(self, request: Request, send: Send, *, in_one_word: bool = False) -> Reply:
        limits = self.model.limits

        def write(style: Style) -> Prompt:
            if in_one_word and style.measures:
                return for_one_word(request, style)
            return for_json(request, style, limits.window)

        turn = await self._session.ask(write, limits, send)
        return replace(turn.reply, answers=answers_in(turn.completion, request.questions) if turn.completion else {})


def _identified(provider: Provider, name: str, address: Address) -> tuple[Provider, str, Limits]:
    """What is really at the address: its provider, the model's name there, and the model's limits."""
    known = next((row for row in CHAT_PROVIDERS.values() if row.hosted and row.url == address.endpoint), None)
    if known:
        name = name if provider.name in (known.name, "custom") else f"{provider.name}/{name}"
        return known, name, known.limits_of(name)
    server = Server() if provider.dialect == "anthropic" else ask_server(address, name, provider.name)
    if f"{provider.name}/{name}" in server.models:  # Such as openai/gpt-oss-20b, on a server of one's own.
        provider, name = CHAT_PROVIDERS["custom"], f"{provider.name}/{name}"
        server = ask_server(address, name, None)
    provider = CHAT_PROVIDERS.get(server.engine or "", provider)
    told = listed_limits(address.endpoint, name) | server.limits
    if provider.name == "custom" and address.url.scheme == "http":
        told["prompt_cache"] = True  # A model on one's own network may be too small to share a prompt.
    return provider, name, provider.limits_of(name).model_copy(update=told)
