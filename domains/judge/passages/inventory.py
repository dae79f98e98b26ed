"""Everything of a case that a model can be shown, and an account of what it cannot."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from switch_tasks import ImageLimits

from ..documents import Block, Document, Gap, Picture, UnreadableError
from . import asides
from .cutting import passages
from .excerpts import Excerpt, Kind
from .injections import is_injection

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
    """Parts get the ids p1, p2... in the order in which they are added. Adding may run OCR or LibreOffice."""

    def __init__(
        self, passage_words: int, images: ImageLimits | None, *, for_absences: bool, read_figures: bool
    ) -> None:
        self.parts: dict[str, Excerpt] = {}
        self.by_kind: dict[str, list[str]] = defaultdict(list)
        self.images_at: dict[str, list[str]] = defaultdict(list)
        """By place."""
        self.unread: list[Unread] = []
        self.unseen: list[str] = []
        """Images whose text is in no passage."""
        self.scans: list[str] = []
        """Those of them that were not read by OCR either, and are no mere figures."""
        self._words, self._images, self._for_absences = passage_words, images, for_absences
        self._ocr_left = OCR_ON_REQUEST if read_figures else 0

    def add_answer(self, document: Document) -> None:
        if document.unreadable:
            self.unread.append(Unread(document.name, "", document.unreadable))
        for kind, blocks in asides.runs(document.blocks, assurances=self._for_absences):
            self._add(passages(document, blocks, self._words, kind))
        gaps = {gap.what: gap for gap in document.gaps}
        for picture in document.pictures:
            gap = gaps.pop(picture.label, None)
            if self._images:
                self._add_picture(document, picture, gap, self._images)
            elif gap and picture.ocr == "not run":
                self._add_text_of(document, picture, gap)
        self.unread += (Unread(document.name, gap.what, gap.reason) for gap in gaps.values())

    def add_pages(self, document: Document) -> None:
        pages = range(1, document.page_image_count + 1)
        self._add(Excerpt("page", document.name, page, f"[an image of page {page}]") for page in pages)

    def add_other(self, kind: Kind, document: Document, blocks: Sequence[Block]) -> None:
        """Text that is not the answer's own: a source, or facts that code worked out."""
        self._add(part for part in passages(document, blocks, self._words, kind) if not is_injection(part.text))

    def _add(self, parts: Iterable[Excerpt]) -> list[str]:
        added = []
        for part in parts:
            added.append(id := f"p{len(self.parts) + 1}")
            self.parts[id] = part
            self.by_kind[part.kind].append(id)
            if part.is_image:
                self.images_at[part.place].append(id)
        return added

    def _add_picture(self, document: Document, picture: Picture, gap: Gap | None, size: ImageLimits) -> None:
        try:
            if document.format != "pdf":  # A PDF's pictures are rendered from its pages, which cannot fail.
                document.picture_image(picture, size)
        except UnreadableError as error:
            self.unread.append(Unread(document.name, picture.label, str(error), _is_figure(document, picture)))
            return
        added = self._add([Excerpt("picture", document.name, picture.page, f"[{picture.label}]", picture=picture)])
        if gap or document.format == "image":
            self.unseen += added
        if gap and not _is_figure(document, picture):
            self.scans += added

    def _add_text_of(self, document: Document, picture: Picture, gap: Gap) -> None:
        is_figure = _is_figure(document, picture)
        if is_figure and self._ocr_left:
            self._ocr_left -= 1
            with suppress(UnreadableError):
                self._add(passages(document, [Block(document.picture_text(picture), picture.page)], self._words))
                return
        self.unread.append(Unread(document.name, gap.what, gap.reason, is_figure))


def _is_figure(document: Document, picture: Picture) -> bool:
    """Rather than a scanned page, or a file that is one image."""
    return not picture.scan and document.format != "image"
