"""A file as the judge sees it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from switch_tasks import Image, ImageLimits

from . import libreoffice, parsing
from .contents import Block, Change, Gap, Picture, UnreadableError
from .images import fitted
from .source import Source

OFFICE = ("word", "sheets", "slides", "converted")


@dataclass(frozen=True, eq=False)
class Document:
    """Its text, and what is missing from that. The methods block: call them in a thread.

    They raise `MachineError` if the machine fails.
    """

    name: str  # relative to the folder; for an attachment, "mail.eml/report.pdf"
    source: Callable[[], Source] = field(repr=False)  # the bytes are not kept in memory
    format: str = ""  # pdf, word, sheets, slides, converted, html, mail, image, plain...
    sha256: str = ""
    unreadable: str | None = None  # why none of it could be read
    left_out: str | None = None  # why it was not opened, and is no part of the answer
    page_count: int | None = None  # None where a format has no pages
    blocks: Sequence[Block] = field(default=(), repr=False)
    pictures: Sequence[Picture] = ()
    changes: Sequence[Change] = ()
    gaps: Sequence[Gap] = ()
    attachments: Sequence[Document] = ()
    hidden: Sequence[str] = field(default=(), repr=False)  # text that no reader would see, and so is in no block

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)

    def with_attachments(self) -> list[Document]:
        return [self, *(inner for child in self.attachments for inner in child.with_attachments())]

    @property
    def why_no_page_images(self) -> str | None:
        """None if pages can be shown. Costs nothing."""
        if self.unreadable:
            return self.unreadable
        if self.format in OFFICE:
            return None if libreoffice.program() else libreoffice.MISSING
        return None if self.format == "pdf" else "this kind of file has no pages"

    @cached_property
    def page_image_count(self) -> int:
        """How many pages `page_image` can show. Lays an Office file out, once per content."""
        if self.why_no_page_images:
            return 0
        try:
            return self.page_count or parsing.page_count(self.source())
        except UnreadableError:
            return 0

    def page_image(self, page: int, size: ImageLimits) -> Image:
        """A page, counted from 1. Raises `UnreadableError` if it cannot be shown."""
        if reason := self.why_no_page_images:
            raise UnreadableError(reason)
        return fitted(parsing.page_image(self.source(), page, size.max_side), size)

    def picture_image(self, picture: Picture, size: ImageLimits) -> Image:
        """Raises `UnreadableError` if the picture cannot be shown."""
        return fitted(parsing.picture_image(self.source(), picture), size)

    def picture_text(self, picture: Picture) -> str:
        """Runs OCR on a picture now. Raises `UnreadableError` if it cannot."""
        return "\n".join(block.text for block in parsing.picture_text(self.source(), picture))
