"""Where a graded case's quotes stand in its files, and which of their pages were read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest
from typing import Any

from switch_tasks import ImageLimits, InputError, ViewedCase

from ..documents import Block, UnreadableError
from ..results.labels import Label, given_labels
from .boxes import boxes, words_on
from .materials import graded
from .pages import Pages, Span

Quote = dict[str, Any]
IMAGE_SIZE = ImageLimits(min_side=1, min_area=1, max_side=1800)
QUOTED = ("text", "planted", "source", "reference", "label")
"""The kinds of evidence that are a file's own words. Others are images, or facts that code worked out."""
FOLDERS = {"source": "documents/", "reference": "reference/"}
WRAPPED = re.compile(r"(?<=.{60})\n(?=[^\W\d])")
"""A line break that only an editor's margin made."""


class Evidence:
    """Files are named by their place in `names`: the answer's, then the others that were read."""

    def __init__(self, case: ViewedCase) -> None:
        self.case, self.items = case, (case.outcome or {})["items"]
        self.answer = [each["file"] for each in (case.outcome or {})["files"]]
        read = (name for item in self.items.values() for name in item["read"])
        self.names = list(dict.fromkeys([*self.answer, *read]))
        self.labels, self.labels_fault = _labels(case)
        self.quotes = {id: self._quotes_of(id, item) for id, item in self.items.items()}
        """By item."""

    def outline(self, file: int) -> dict[str, Any]:
        """Where each item's quotes stand in a file, and which pages were read for it."""
        pages = self._pages(file)
        document = pages.document

        def page_of(quote: Quote) -> int | None:
            if quote["page"] and document.page_count:
                return min(int(quote["page"]), pages.count)
            spans = _spans(pages, quote) if quote["kind"] in QUOTED and quote["quote"] else []
            return pages.page_of[spans[0].block] if spans else 1 if document.format == "image" else None

        places = {quote["id"]: page for quote in self._quotes(file) if (page := page_of(quote))}
        has_images = document.format == "image" or bool(document.page_count and not document.why_no_page_images)
        looked_at = {quote["page"] for quote in self._quotes(file) if quote["kind"] == "page"}
        leading = {quotes[0]["id"] for quotes in self.quotes.values() if quotes}
        pointed_to = (places.get(q["id"], 1) for q in self._quotes(file) if q["id"] in leading or q["kind"] == "label")
        return {
            "pages": pages.count,
            "unit": "page" if document.page_count else "part",
            "hasImages": has_images,
            "places": places,
            "marksImages": document.format == "pdf",
            "exported": sorted({1, *pointed_to, *looked_at} if has_images else looked_at),
            "read": dict(zip(self.items, self._read(self.names[file], pages), strict=True)),
        }

    def text(self, file: int) -> list[list[dict[str, Any]]]:
        """Each page's blocks, with the stretches of them that are quoted."""
        pages = self._pages(file)
        marks = defaultdict(list)
        for quote in self._worded(file):
            for span in _spans(pages, quote):
                marks[span.block].append([quote["id"], span.start, span.end])
        shown: list[list[dict[str, Any]]] = [[] for _ in range(pages.count)]
        for number, (block, page) in enumerate(zip(pages.document.blocks, pages.page_of, strict=True)):
            role = pages.roles[number] if pages.roles else None
            shown[page - 1].append(shown_block(block, self.names[file]) | {"marks": marks[number], "role": role})
        return shown

    def image(self, file: int, page: int) -> dict[str, Any]:
        document = self._pages(file).document
        try:
            if document.format == "image" and 1 <= page <= len(document.pictures):
                image = document.picture_image(document.pictures[page - 1], IMAGE_SIZE)
            else:
                image = document.page_image(page, IMAGE_SIZE)
        except UnreadableError as error:
            raise InputError(f"Page {page} of {document.name} cannot be shown: {error}.") from None
        quotes = [quote for quote in self._worded(file) if quote["page"] in (page, None)]
        words = words_on(document, page)
        return {
            "image": image,
            "words": [{"text": word.text, "box": word.box} for word in words],
            "boxes": {quote["id"]: boxes(words, quote["quote"]) for quote in quotes},
        }

    def _quotes_of(self, id: str, item: dict[str, Any]) -> list[Quote]:
        best, rest = ("evidence", "also") if item["shown_by_evidence"] else ("nearest", "nearest")
        places = [place for place in self.labels[id].evidence if place.quote or place.page] if id in self.labels else []
        cited = [{**place.model_dump(), "kind": "label", "role": "cited"} for place in places]
        return [
            {"role": rest if n else best, **quote, "id": f"{id}/{n}", "file": self._place(quote), "name": quote["file"]}
            for n, quote in enumerate([*item["evidence"], *cited])
        ]

    def _place(self, quote: Quote) -> int | None:
        name = FOLDERS.get(quote["kind"], "") + (quote["file"] or next(iter(self.names), ""))
        return self.names.index(name) if name in self.names else None

    def _quotes(self, file: int) -> Iterator[Quote]:
        return (quote for quotes in self.quotes.values() for quote in quotes if quote["file"] == file)

    def _worded(self, file: int) -> Iterator[Quote]:
        return (quote for quote in self._quotes(file) if quote["kind"] in QUOTED and quote["quote"])

    def _read(self, name: str, pages: Pages) -> list[list[int]]:
        """For each item."""
        if pages.document.page_count:
            return [item["read"].get(name, []) for item in self.items.values()]
        if all("spans" in item for item in self.items.values()):
            return [pages.within(item["spans"].get(name, ())) for item in self.items.values()]
        return list(self._parts_sent(name, pages))

    def _parts_sent(self, name: str, pages: Pages) -> Iterator[list[int]]:
        """An outcome of format 1 has no spans, so the passages that were sent are looked up in the file."""
        views = (exchange.state for step in self.case.exchanges.values() for exchange in step)
        groups = (view.get("answer" if name in self.answer else "sources") for view in views)
        sent = {id: text for group in groups if isinstance(group, dict) for id, text in group.items()}
        place = f"[{pages.document.name}]"

        @cache
        def parts(id: str) -> set[int]:
            if not isinstance(text := sent.get(id), str):
                return set()
            return {pages.page_of[span.block] for span in pages.find(text.removeprefix(place))}

        for item, progress in zip_longest(self.items.values(), self.case.state().get("items", ())):
            ids = [*progress["read"], *progress["swept"]] if progress and name in item["read"] else []
            yield sorted({part for id in ids for part in parts(id)})

    def _pages(self, file: int) -> Pages:
        if file >= len(self.names):
            raise InputError("The case has no such file.")
        name = self.names[file]
        role, _, inner = ("answer", "", name) if name in self.answer else name.partition("/")
        return graded(self.case, self.case.stale()).pages(role, inner)


def shown_block(block: Block, file: str) -> dict[str, Any]:
    is_prose = file.lower().endswith((".md", ".txt"))
    return {"kind": block.kind, "text": WRAPPED.sub(" ", block.text) if is_prose else block.text, "marks": []}


def _spans(pages: Pages, quote: Quote) -> list[Span]:
    return pages.find(quote["quote"], quote["page"], pages.offset(quote.get("turn") or 0) + (quote.get("start") or 0))


def _labels(case: ViewedCase) -> tuple[dict[str, Label], str | None]:
    """Those that came with the case, or what is wrong with them. The page adds a reviewer's corrections."""
    try:
        return given_labels(case.record), None
    except InputError as error:
        return {}, str(error).replace(f"{case.source}/", "")
