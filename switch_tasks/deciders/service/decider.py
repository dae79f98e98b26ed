"""One decider for every service that has a decision model."""

import re
from dataclasses import replace

from ...errors import InvalidReplyError, ModelError, TransientError
from ...questions.views import count_tokens
from ..base import Decider, Model, Reply, Request
from ..remote.address import Address
from ..remote.client import Client, Received, amount, dig, reported_cost
from ..remote.providers import CHAT_PROVIDERS, Provider
from .gemini import Gemini
from .names import Renamed
from .openai import Decisions
from .served import served_model
from .systemone import Cloudflare, SystemOne, TypeSafe

HOSTED_SECONDS, SELF_HOSTED_SECONDS = 60.0, 600.0
"""A server of one's own may be working through a queue on a CPU."""

_DIALECTS = {
    "systemone": SystemOne,
    "typesafe": TypeSafe,
    "cloudflare": Cloudflare,
    "openai": Decisions,
    "gemini": Gemini,
}
_NO_DECISION_MODEL = re.compile(r"answered (40[45]|501)\b|answered 400 \(.*\bmodel\b")


class ServiceDecider(Decider):
    """The model `name` of a provider."""

    def __init__(self, id: str, provider: Provider, name: str, address: Address) -> None:
        self._provider, self._name, self._address = provider, name, address
        self._dialect = _DIALECTS[provider.dialect]()
        self._client = Client(address, HOSTED_SECONDS if provider.hosted else SELF_HOSTED_SECONDS)
        if provider.name == "serve":
            self.model: Model = served_model(id, address, self._client.timeout)
        else:
            self.model = address.model(id, provider, name, provider.limits_of(name))

    async def open(self) -> None:
        await self._client.open()

    async def close(self) -> None:
        await self._client.close()

    async def decide(self, request: Request) -> Reply:
        renamed = Renamed(request.questions, caseless=self._provider.caseless_options)
        received = await self._post(replace(request, questions=renamed.questions))
        reply = self._dialect.unwrap(received.body) if isinstance(received.body, dict) else None
        cost = reported_cost(reply)
        try:
            if not isinstance(reply, dict) or "answers" not in reply:
                raise InvalidReplyError(f"The reply from {self._address.endpoint} holds no answers.")
            answers = self._dialect.answers(reply["answers"], renamed.questions)
        except ModelError as error:
            error.cost = cost
            raise
        tokens = amount(reply, "usage", "input_tokens")
        return Reply(
            renamed.restored(answers),
            self._address.redact(str(dig(reply, "model") or self._name)),
            # An estimate, where a service gives no count, keeps its cost from showing as zero.
            input_tokens=count_tokens([request.state, request.questions]) if tokens is None else int(tokens),
            output_tokens=int(amount(reply, "usage", "output_tokens") or 0),
            cached_tokens=int(amount(reply, "usage", "cached_input_tokens") or 0),
            cost=cost,
            request_id=received.request_id,
        )

    def vouches_for(self, reply: Reply) -> bool:
        return self._provider.vouches_for(self._name, reply.model)

    async def _post(self, request: Request) -> Received:
        limits = self.model.limits
        if request.images and limits.images is None:
            raise ModelError(f"The request holds an image, but {self.model.id} takes none.")
        form = (limits.images.form if limits.images else None) or self._provider.image_form
        body = self._dialect.body(self._name, request, form)
        try:
            return await self._client.post(body, self._dialect.headers(request, limits))
        except TransientError as error:
            if self._provider.dialect == "openai" and "answered 504" in str(error):
                raise ModelError(f"{error} It does so for a huge input. Try a lower --limit window=N.") from None
            raise
        except ModelError as error:
            if type(error) is ModelError and _NO_DECISION_MODEL.search(str(error)):
                error.args = (f"{error}{self._chat_hint()}",)
            raise

    def _chat_hint(self) -> str:
        provider = CHAT_PROVIDERS.get(self._provider.name)
        if provider and provider.url:
            id = provider.id_of(self._name)
        elif provider or self._address.url.host not in self._provider.url:
            id = f"chat/{self._name}"
        else:
            return ""
        return f" For a chat model, use --model {id}."
