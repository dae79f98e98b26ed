"""From questions to requests that fit the model: grouping, splitting and shrinking."""

import hashlib
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic_core import to_json, to_jsonable_python

from ..authoring.domain import Domain, awaited
from ..deciders.base import Request
from ..errors import DomainError
from ..questions.kinds import Question, ScoreQuestion
from ..questions.views import BYTES_PER_TOKEN, Budget, Image, count_tokens
from ..runs.journal import Fitted
from .fitting import QUESTION_SHARE, question_tokens

SHRINK = 0.6


class Asked(NamedTuple):
    """A question as it is sent: a whole one, or one round of the domain's question `origin`."""

    id: str
    origin: str
    question: Question


@dataclass(frozen=True)
class Draft(Fitted):
    """A request, with the questions that it was made from."""

    parts: list[Asked]


@dataclass(frozen=True)
class Planner:
    domain: Domain[Any, Any]
    case: Any
    state: Any

    async def drafts(self, parts: list[Asked]) -> list[Draft]:
        groups: dict[str, list[Asked]] = {}
        for part in parts:
            groups.setdefault(part.question.group, []).append(part)
        return [
            draft for group in groups.values() for bundle in self._bundles(group) for draft in await self._fit(bundle)
        ]

    async def smaller(self, draft: Draft) -> list[Draft]:
        """What to send after a too-long error; nothing, if neither the view nor the questions can be made smaller."""
        view_tokens = count_tokens(draft.request.state)
        rebuilt = await self._draft(draft.parts, int(min(draft.budget, view_tokens) * SHRINK))
        shrank = count_tokens(rebuilt.request.state) < view_tokens
        if len(draft.parts) > 1 and (not shrank or count_tokens(draft.request.questions) > view_tokens):
            return [await self._draft(half, draft.budget) for half in _halves(draft.parts)]
        return [rebuilt] if shrank else []

    async def divided(self, draft: Draft, ids: Set[str]) -> list[Draft]:
        """A request for these questions and one for the rest, each with only the view that it needs."""
        halves = [part for part in draft.parts if part.id in ids], [part for part in draft.parts if part.id not in ids]
        return [await self._draft(half, draft.budget) for half in halves]

    def _bundles(self, parts: list[Asked]) -> Iterator[list[Asked]]:
        limits = self.domain.model.limits
        bundle: list[Asked] = []
        room = whole = self._total_window * QUESTION_SHARE
        for part in parts:
            if isinstance(part.question, ScoreQuestion) and len(part.question.levels) > limits.levels:
                raise DomainError(f"The score {part.id!r} has more levels than the model's {limits.levels}.")
            size = question_tokens(part.question)
            if bundle and (size > room or len(bundle) == limits.questions):
                yield bundle
                bundle, room = [], whole
            bundle.append(part)
            room -= size
        yield bundle

    async def _fit(self, parts: list[Asked]) -> list[Draft]:
        """One request, or several if the view holds more images than one may."""
        limits, share = self.domain.model.limits, self.domain.view_share
        sizes = [question_tokens(part.question) for part in parts]
        budget = int(min(limits.window * share - max(sizes), self._total_window * share - sum(sizes)))
        draft = await self._draft(parts, max(0, budget))
        if not draft.request.images:
            return [draft]
        if limits.images is None:
            raise DomainError(f"A view holds an image, but {self.domain.model.id} takes none.")
        if len(draft.request.images) <= limits.images.count:
            return [draft]
        if len(parts) == 1:
            raise DomainError(f"The view for {parts[0].id!r} holds more images than the model's {limits.images.count}.")
        return [draft for half in _halves(parts) for draft in await self._fit(half)]

    async def _draft(self, parts: list[Asked], tokens: int) -> Draft:
        budget, images = Budget(tokens), dict[str, Image]()
        asked = list(dict.fromkeys(part.origin for part in parts))
        view = await awaited(self.domain.view(self.case, self.state, asked, budget))
        state = to_jsonable_python(_without_images(view, images), inf_nan_mode="null")
        request = Request(state, {part.id: part.question for part in parts}, images)
        return Draft(request, tokens, budget.cuts, {} if budget.cuts else self._bases(parts), parts)

    def _bases(self, parts: list[Asked]) -> dict[str, str]:
        bases = {part.id: self.domain.basis(self.case, self.state, part.origin) for part in parts}
        return {id: hashlib.sha256(to_json(basis)).hexdigest()[:32] for id, basis in bases.items() if basis is not None}

    @property
    def _total_window(self) -> int:
        limits = self.domain.model.limits
        return min(limits.total_window or limits.window, limits.body_bytes // BYTES_PER_TOKEN)


def _halves(parts: list[Asked]) -> list[list[Asked]]:
    return [parts[: len(parts) // 2], parts[len(parts) // 2 :]]


def _without_images(view: Any, images: dict[str, Image]) -> Any:
    if isinstance(view, Image):
        images[view.placeholder] = view
        return view.placeholder
    if isinstance(view, dict):
        return {key: _without_images(value, images) for key, value in view.items()}
    if isinstance(view, list | tuple):
        return [_without_images(value, images) for value in view]
    return view
