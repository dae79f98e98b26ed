"""Everything of a case that a model can be shown, and an account of what it cannot."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

from switch_tasks import ImageLimits

from ..documents import Block, Document, Gap, Picture, UnreadableError, text_document
from ..inputs.materials import Materials
from . import facts
from .cutting import passages
from .excerpts import Excerpt, Kind

Group = Literal[
    "text", "picture", "page", "layout", "figure", "source", "reference", "count", "files", "changes", "compare"
]
"""`page` holds the pages of PDFs, `layout` those of Office files, and `figure` the text that OCR finds in figures."""
LETTERS: dict[Group, str] = {
    **{"text": "p", "figure": "o", "picture": "i", "page": "g", "layout": "l", "source": "s", "reference": "r"},
    **{"count": "n", "files": "f", "changes": "t", "compare": "d"},
}
"""What the ids of each group start with. So no id depends on which other groups the rubric needs."""
_GROUPS = {letter: group for group, letter in LETTERS.items()}
TRANSCRIPT = "transcript"
"""The name of the answer's file, where it is a transcript."""
OCR_ON_REQUEST = 200
"""The most figures of a case that are read for the sake of an item about pictures or about the whole answer."""


@dataclass(frozen=True)
class Unread:
    """Something that no model can be shown."""

    file: str
    what: str
    reason: str
    figure: bool = False
    """Only items about pictures or the whole answer depend on a figure."""

    @property
    def name(self) -> str:
        return f"{self.what} of {self.file}" if self.what else self.file


class Inventory:
    """Parts by id. A group is made when it is first asked for, which may read files or run OCR or LibreOffice."""

    def __init__(self, materials: Materials, passage_words: int, images: ImageLimits | None) -> None:
        self.documents = [each for each in materials.answer if not each.left_out]
        self.turns = {
            index: text_document(turn.content)
            for index, turn in enumerate(materials.transcript)
            if turn.role == "assistant"
        }
        self.images_at: dict[str, list[str]] = defaultdict(list)
        """By place."""
        self.unseen: list[str] = []
        """Images whose text is in no passage."""
        self.scans: list[str] = []
        """Those of them that were not read by OCR either, and are no mere figures."""
        self._materials, self._words, self._images = materials, passage_words, images
        self._parts: dict[str, Excerpt] = {}
        self._ids: dict[Group, list[str]] = {"picture": []}
        self._unread: list[Unread] = []
        self._figures: dict[Unread, tuple[Document, Picture]] = {}
        """Those that OCR could read on request."""
        self._figures_read: set[Unread] = set()
        for document in (*self.turns.values(), *self.documents):
            self._account_for(document)

    def __getitem__(self, id: str) -> Excerpt:
        if id not in self._parts:
            self.ids(_GROUPS[id[0]])
        return self._parts[id]

    def ids(self, group: Group) -> list[str]:
        if group not in self._ids:
            parts = list(self._makers[group]())
            self._ids[group] = []
            for part in parts:
                self._add(group, part)
        return self._ids[group]

    def unread(self, *, figures_read: bool) -> list[Unread]:
        if figures_read:
            self.ids("figure")
        return [each for each in self._unread if not (figures_read and each in self._figures_read)]

    @property
    def has_figures_to_read(self) -> bool:
        return bool(self._figures)

    @cached_property
    def sources(self) -> list[Document]:
        return list(self._materials.sources()) if self._materials.sources else []

    @cached_property
    def _makers(self) -> dict[Group, Callable[[], Iterable[Excerpt]]]:
        return {
            "text": self._text,
            "figure": self._text_of_figures,
            "page": lambda: self._pages(each for each in self.documents if each.format == "pdf"),
            "layout": lambda: self._pages(each for each in self.documents if each.format != "pdf"),
            "source": lambda: self._passages("source", self.sources),
            "reference": lambda: self._passages("reference", self._materials.reference),
            "count": partial(self._facts, "count", facts.counts),
            "files": partial(self._facts, "files", facts.files),
            "changes": partial(self._facts, "changes", facts.changes),
            "compare": partial(self._facts, "compare", lambda document: facts.differences(document, self.sources)),
        }

    def _add(self, group: Group, part: Excerpt) -> str:
        id = f"{LETTERS[group]}{len(self._ids[group]) + 1}"
        self._parts[id] = part
        self._ids[group].append(id)
        if part.is_image:
            self.images_at[part.place].append(id)
        return id

    def _text(self) -> Iterator[Excerpt]:
        for index, turn in self.turns.items():
            yield from (replace(part, turn=index) for part in passages(TRANSCRIPT, turn.blocks, self._words))
        yield from self._passages("text", self.documents)

    def _passages(self, kind: Kind, documents: Iterable[Document]) -> Iterator[Excerpt]:
        return (part for each in documents for part in passages(each.name, each.blocks, self._words, kind))

    def _pages(self, documents: Iterable[Document]) -> Iterator[Excerpt]:
        for document in documents if self._images else ():
            pages = range(1, document.page_image_count + 1)
            yield from (Excerpt("page", document.name, page, f"[an image of page {page}]") for page in pages)

    def _facts(self, kind: Kind, about: Callable[[Document], Iterable[str]]) -> Iterator[Excerpt]:
        for document in (each for each in self.documents if not each.unreadable):
            yield from passages(document.name, [Block(fact) for fact in about(document)], self._words, kind)

    def _text_of_figures(self) -> Iterator[Excerpt]:
        for unread, (document, picture) in list(self._figures.items())[:OCR_ON_REQUEST]:
            try:
                text = document.picture_text(picture)
            except UnreadableError:
                continue
            self._figures_read.add(unread)
            yield from passages(document.name, [Block(text, picture.page)], self._words)

    def _account_for(self, document: Document) -> None:
        if document.unreadable:
            self._unread.append(Unread(document.name, "", document.unreadable))
        gaps = {gap.what: gap for gap in document.gaps}
        for picture in document.pictures:
            gap = gaps.pop(picture.label, None)
            if self._images:
                self._add_picture(document, picture, gap, self._images)
            elif gap and picture.ocr == "not run":
                unread = Unread(document.name, gap.what, gap.reason, _is_figure(document, picture))
                self._unread.append(unread)
                if unread.figure:
                    self._figures[unread] = document, picture
        self._unread += (Unread(document.name, gap.what, gap.reason) for gap in gaps.values())

    def _add_picture(self, document: Document, picture: Picture, gap: Gap | None, size: ImageLimits) -> None:
        try:
            if document.format != "pdf":  # A PDF's pictures are rendered from its pages, which cannot fail.
                document.picture_image(picture, size)
        except UnreadableError as error:
            self._unread.append(Unread(document.name, picture.label, str(error), _is_figure(document, picture)))
            return
        id = self._add(
            "picture", Excerpt("picture", document.name, picture.page, f"[{picture.label}]", picture=picture)
        )
        if gap or document.format == "image":
            self.unseen.append(id)
        if gap and not _is_figure(document, picture):
            self.scans.append(id)


def _is_figure(document: Document, picture: Picture) -> bool:
    """Rather than a scanned page, or a file that is one image."""
    return not picture.scan and document.format != "image"
