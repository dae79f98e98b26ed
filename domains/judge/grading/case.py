"""A case as the judge works on it: the rubric's items, and the answer in parts."""

from collections.abc import Sequence
from functools import cached_property

from switch_tasks import Image, Limits

from ..documents import Block
from ..inputs.materials import Materials
from ..judge_file import JudgeFile
from ..passages import facts
from ..passages.excerpts import Excerpt, Kind
from ..passages.inventory import Inventory
from ..search.index import Index
from ..search.sources import Sources
from ..wording import is_foreign
from .criteria import Criterion, criterion_of

WINDOW_SHARE, TOTAL_WINDOW_SHARE = 0.6, 0.27
"""What is left for passages once a request's questions, rules and task have had their most."""
LANGUAGE_SAMPLE = 40
"""The passages from which the answer's language is told."""


class Case:
    """Loading blocks: it reads files, and may run OCR or LibreOffice."""

    def __init__(self, materials: Materials, judge: JudgeFile, limits: Limits) -> None:
        self.judge, self.limits = judge, limits
        self.sees = limits.images is not None and "look" in judge.choices
        self.rubric, self.task = materials.rubric, str(materials.task)
        self.documents = list(materials.answer)
        self.criteria = [criterion_of(n, item, self.documents, judge) for n, item in enumerate(self.rubric.items, 1)]
        needed = {name for each in self.criteria for name in each.demands.needs}.intersection(judge.choices)
        self.source_documents = list(materials.sources()) if needed & {"sources", "compare"} else []
        self.inventory = self._inventory(needed)
        self.parts = self.inventory.parts
        texts = {id: f"{part.heading} {part.header} {part.text}" for id, part in self._parts_of("text").items()}
        queries = [item.criterion for item in self.rubric.items]
        self.index = Index(texts, queries)
        self.sources = Sources(self._parts_of("source"), [*queries, *texts.values()])
        self.latest_plan: object = None

    def of_kind(self, kind: str) -> Sequence[str]:
        return self.inventory.by_kind.get(kind, ())

    @cached_property
    def has_pictures(self) -> bool:
        return any(document.pictures for document in self.documents)

    @property
    def is_empty(self) -> bool:
        """Words to the grader are no answer."""
        return not (self.of_kind("text") or self.inventory.unread or self.has_pictures)

    @cached_property
    def room(self) -> int:
        """The tokens of passages that surely fit in a request, however many questions it has."""
        window = self.limits.window
        return int(min(window * WINDOW_SHARE, (self.limits.total_window or window) * TOTAL_WINDOW_SHARE))

    @cached_property
    def is_short(self) -> bool:
        """Whether every item reads all of the answer's text at once."""
        parts = self._parts_of("text").values()
        words = sum(len(part.text.split()) for part in parts)
        return words <= self.judge.whole_words and sum(part.tokens for part in parts) <= self.room

    def whole(self, criterion: Criterion) -> list[str]:
        """All of the answer, as far as this item is concerned."""
        # A chart that was drawn, not embedded, shows only on its page.
        paged = {self.parts[id].file for id in self.of_kind("page")}
        images = [*self.of_kind("page"), *(id for id in self.of_kind("picture") if self.parts[id].file not in paged)]
        if criterion.demands.visual:
            return images
        told = (kind for kind in ("files", "changes", "compare") if kind in criterion.demands.needs)
        return [
            *self.of_kind("text"),
            *(id for kind in told for id in self.of_kind(kind)),
            *(images if criterion.demands.pictorial else self.inventory.unseen),
            *self.of_kind("planted"),
        ]

    def scans_for(self, criterion: Criterion) -> bool:
        """Whether all of the answer is read before this item's claim is given up.

        A penalty that was not found is a pass on an absence. And a search finds nothing across languages.
        """
        return self.judge.scan and (criterion.item.weight < 0 or self._differs_in_language)

    def image(self, part: Excerpt) -> Image:
        assert self.limits.images
        document = next(document for document in self.documents if document.name == part.file)
        if part.picture:
            return document.picture_image(part.picture, self.limits.images)
        return document.page_image(part.page or 1, self.limits.images)

    @cached_property
    def _differs_in_language(self) -> bool:
        ids = self.of_kind("text")
        sample = " ".join(self.parts[id].text for id in ids[:: len(ids) // LANGUAGE_SAMPLE + 1])
        return is_foreign(sample) != is_foreign(" ".join(item.criterion for item in self.rubric.items))

    def _parts_of(self, kind: Kind) -> dict[str, Excerpt]:
        return {id: self.parts[id] for id in self.of_kind(kind)}

    def _inventory(self, needed: set[str]) -> Inventory:
        pictorial = any(each.demands.pictorial for each in self.criteria)
        absences = any(each.is_about_the_whole or each.item.weight < 0 for each in self.criteria)
        inventory = Inventory(
            self.judge.passage_words,
            self.limits.images if self.sees else None,
            for_absences=absences,
            read_figures=pictorial or absences,
        )
        # Laying out an Office file is slow, so it waits for an item that needs it.
        lay_out = pictorial or any(each.demands.visual for each in self.criteria)
        for document in self.documents:
            inventory.add_answer(document)
            if self.sees and (lay_out or document.format == "pdf"):
                inventory.add_pages(document)
        for source in self.source_documents if "sources" in needed else ():
            inventory.add_other("source", source, source.blocks)
        for document in self.documents:
            for kind, told in facts.about(document, self.source_documents).items():
                if kind in needed and not document.unreadable:
                    inventory.add_other(kind, document, [Block(fact) for fact in told])
        return inventory
