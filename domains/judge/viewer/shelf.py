"""A graded case's items and the files that they were read from, as the page shows them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from switch_tasks import ImageLimits, InputError, ViewedCase

from ..documents import UnreadableError, read_document
from ..labels import Label, case_folder, read_labels
from .pages import Pages, boxes

SOURCES = "documents/"
IMAGE_SIZE = ImageLimits(min_side=1, min_area=1, max_side=1800)
QUOTED = ("text", "planted", "source", "label")
"""The kinds of evidence that are a file's own words. Others are images, or facts that code worked out."""


class Shelf:
    """Files are named by their place in `names`: the answer's, then the sources that were read."""

    def __init__(self, case: ViewedCase) -> None:
        self.case, self.outcome = case, case.outcome or {}
        answer = [each["file"] for each in self.outcome["files"]]
        read = (name for item in self.outcome["items"].values() for name in item["read"])
        self.names = list(dict.fromkeys([*answer, *read]))
        self._sources = set(self.names) - set(answer)
        labels, self.labels_fault = _labels(case)
        self.items = [self._item(id, item, labels.get(id)) for id, item in self.outcome["items"].items()]

    def outline(self, file: int) -> dict[str, Any]:
        """Where each item's quotes stand in a file, and which pages were read for it."""
        pages, name = self._pages(file), self.names[file]
        document = pages.document

        def page_of(quote: dict[str, Any]) -> int | None:
            if quote["page"] and document.page_count:
                return min(int(quote["page"]), pages.count)
            spans = pages.find(quote["quote"]) if quote["kind"] in QUOTED else []
            return pages.page_of[spans[0].block] if spans else 1 if document.format == "image" else None

        places = {quote["id"]: page for quote in self._quotes(file) if (page := page_of(quote))}
        return {
            "pages": pages.count,
            "unit": "page" if document.page_count else "part",
            "hasImages": document.format == "image" or bool(document.page_count and not document.why_no_page_images),
            "places": places,
            "cited": sorted({1, *places.values()}),
            "read": [each["read"].get(name, []) for each in self.outcome["items"].values()]
            if document.page_count
            else list(self._parts_read(name, pages)),
        }

    def text(self, file: int, page: int) -> list[dict[str, Any]]:
        pages = self._pages(file)
        marks = defaultdict(list)
        for quote in self._worded(file, page, pages):
            for span in pages.find(quote["quote"], quote["page"]):
                marks[span.block].append([quote["id"], span.start, span.end])
        blocks = (n for n, each in enumerate(pages.page_of) if each == page)
        return [
            {"kind": (block := pages.document.blocks[n]).kind, "text": block.text, "marks": marks[n]} for n in blocks
        ]

    def image(self, file: int, page: int) -> dict[str, Any]:
        document = (pages := self._pages(file)).document
        try:
            if document.format == "image" and 1 <= page <= len(document.pictures):
                image = document.picture_image(document.pictures[page - 1], IMAGE_SIZE)
            else:
                image = document.page_image(page, IMAGE_SIZE)
        except UnreadableError as error:
            raise InputError(f"Page {page} of {document.name} cannot be shown: {error}.") from None
        quotes = self._worded(file, page, pages)
        found = boxes(document, page, [quote["quote"] for quote in quotes])
        return {"image": image, "boxes": {quote["id"]: each for quote, each in zip(quotes, found, strict=True)}}

    def _item(self, id: str, item: dict[str, Any], label: Label | None) -> dict[str, Any]:
        cited = [{**place.model_dump(), "kind": "label"} for place in label.evidence if place.quote] if label else []
        quotes = [
            {**quote, "id": f"{id}/{n}", "file": self._place(quote), "name": quote["file"]}
            for n, quote in enumerate([*item["evidence"], *cited])
        ]
        shown = ("criterion", "weight", "category", "verdict", "p", "reason", "shown_by_evidence", "share_read", "key")
        return {
            "id": id,
            **{name: item[name] for name in shown},
            "moves": [{name: move[name] for name in ("step", "did", "p")} for move in item["moves"]],
            "quotes": quotes,
            "label": label and ("met" if label.met else "unmet"),
        }

    def _place(self, quote: dict[str, Any]) -> int | None:
        name = (SOURCES if quote["kind"] == "source" else "") + (quote["file"] or next(iter(self.names), ""))
        return self.names.index(name) if name in self.names else None

    def _quotes(self, file: int) -> Iterator[dict[str, Any]]:
        return (quote for item in self.items for quote in item["quotes"] if quote["file"] == file)

    def _worded(self, file: int, page: int, pages: Pages) -> list[dict[str, Any]]:
        """The quotes that may stand on a page."""
        anywhere = not pages.document.page_count
        return [q for q in self._quotes(file) if q["kind"] in QUOTED and (anywhere or q["page"] in (page, None))]

    def _parts_read(self, name: str, pages: Pages) -> Iterator[list[int]]:
        """An outcome lists no pages for a file that has none, so the passages that were sent are looked up in it."""
        views = (exchange.state for step in self.case.exchanges.values() for exchange in step)
        groups = (view.get("sources" if name in self._sources else "answer") for view in views)
        sent = {id: text for group in groups if isinstance(group, dict) for id, text in group.items()}

        @cache
        def parts(id: str) -> set[int]:
            text = sent.get(id)
            return {pages.page_of[span.block] for span in pages.find(text)} if isinstance(text, str) else set()

        for progress, item in zip(self.case.state()["items"], self.outcome["items"].values(), strict=True):
            ids = [*progress["read"], *progress["swept"]] if name in item["read"] else []
            yield sorted({part for id in ids for part in parts(id)})

    def _pages(self, file: int) -> Pages:
        """Only ever of the very bytes that were graded."""
        if file >= len(self.names):
            raise InputError("The case has no such file.")
        name = self.names[file]
        top, inner = ("documents", name.removeprefix(SOURCES)) if name in self._sources else ("answer", name)
        for recorded, hash in self.case.files.items():
            folder, _, outer = recorded.partition("/")
            if folder.lower() == top and f"{inner}/".startswith(f"{outer or folder}/"):
                return _read(self.case.file(recorded), outer or folder, inner, hash)
        raise InputError(f"{name} was not read.")


@lru_cache(maxsize=8)
def _read(path: Path, outer: str, name: str, hash: str) -> Pages:
    document = next((each for each in read_document(path, name=outer).with_attachments() if each.name == name), None)
    if document is None or document.unreadable:
        raise InputError(f"{name} cannot be read: {document.unreadable if document else 'it is missing'}.")
    return Pages(document)


def _labels(case: ViewedCase) -> tuple[dict[str, Label], str | None]:
    """Those of labels.json, or what is wrong with it. The page adds a reviewer's corrections."""
    folder = case_folder(case.record)
    try:
        return read_labels(folder) if folder else {}, None
    except InputError as error:
        return {}, str(error).replace(f"{folder}/", "")
