"""A graded case's items and the files that they were read from, as the page shows them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from switch_tasks import ImageLimits, InputError, ViewedCase

from ..documents import UnreadableError, read_document
from ..results.labels import Label, case_folder, read_labels
from .pages import Pages, boxes

SOURCES = "documents/"
IMAGE_SIZE = ImageLimits(min_side=1, min_area=1, max_side=1800)
QUOTED = ("text", "planted", "source", "label")
"""The kinds of evidence that are a file's own words. Others are images, or facts that code worked out."""
WRAPPED = re.compile(r"(?<=.{60})\n(?=[^\W\d])")
"""A line break that only an editor's margin made."""


class Evidence:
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
            spans = pages.find(quote["quote"] or "") if quote["kind"] in QUOTED else []
            return pages.page_of[spans[0].block] if spans else 1 if document.format == "image" else None

        places = {quote["id"]: page for quote in self._quotes(file) if (page := page_of(quote))}
        has_images = document.format == "image" or bool(document.page_count and not document.why_no_page_images)
        looked_at = {quote["page"] for quote in self._quotes(file) if quote["kind"] == "page"}
        leading = {item["quotes"][0]["id"] for item in self.items if item["quotes"]}
        pointed_to = (places.get(q["id"], 1) for q in self._quotes(file) if q["id"] in leading or q["kind"] == "label")
        items = self.outcome["items"]
        read = (
            (item["read"].get(name, []) for item in items.values())
            if document.page_count
            else self._parts_read(name, pages)
        )
        return {
            "pages": pages.count,
            "unit": "page" if document.page_count else "part",
            "hasImages": has_images,
            "places": places,
            "marksImages": document.format == "pdf",
            "exported": sorted({1, *pointed_to, *looked_at} if has_images else looked_at),
            "read": dict(zip(items, read, strict=True)),
        }

    def text(self, file: int) -> list[list[dict[str, Any]]]:
        """Each page's blocks, with the stretches of them that are quoted."""
        pages = self._pages(file)
        marks = defaultdict(list)
        for quote in self._worded(file):
            for span in pages.find(quote["quote"], quote["page"]):
                marks[span.block].append([quote["id"], span.start, span.end])
        is_prose = self.names[file].lower().endswith((".md", ".txt"))
        shown: list[list[dict[str, Any]]] = [[] for _ in range(pages.count)]
        for number, (block, page) in enumerate(zip(pages.document.blocks, pages.page_of, strict=True)):
            text = WRAPPED.sub(" ", block.text) if is_prose else block.text
            shown[page - 1].append({"kind": block.kind, "text": text, "marks": marks[number]})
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
        found = boxes(document, page, [quote["quote"] for quote in quotes])
        return {"image": image, "boxes": {quote["id"]: each for quote, each in zip(quotes, found, strict=True)}}

    def _item(self, id: str, item: dict[str, Any], label: Label | None) -> dict[str, Any]:
        best, rest = ("evidence", "also") if item["shown_by_evidence"] else ("nearest", "nearest")
        places = [place for place in label.evidence if place.quote or place.page] if label else []
        cited = [{**place.model_dump(), "kind": "label", "role": "cited"} for place in places]
        quotes = [
            {"role": rest if n else best, **quote, "id": f"{id}/{n}", "file": self._place(quote), "name": quote["file"]}
            for n, quote in enumerate([*item["evidence"], *cited])
        ]
        shown = ("criterion", "weight", "category", "verdict", "p", "reason", "share_read", "key")
        return {
            "id": id,
            **{name: item[name] for name in shown},
            "moves": [{"step": move["step"], "did": _told(move["did"]), "p": move["p"]} for move in item["moves"]],
            "quotes": quotes,
            "label": label and ("met" if label.met else "unmet"),
        }

    def _place(self, quote: dict[str, Any]) -> int | None:
        name = (SOURCES if quote["kind"] == "source" else "") + (quote["file"] or next(iter(self.names), ""))
        return self.names.index(name) if name in self.names else None

    def _quotes(self, file: int) -> Iterator[dict[str, Any]]:
        return (quote for item in self.items for quote in item["quotes"] if quote["file"] == file)

    def _worded(self, file: int) -> Iterator[dict[str, Any]]:
        return (quote for quote in self._quotes(file) if quote["kind"] in QUOTED and quote["quote"])

    def _parts_read(self, name: str, pages: Pages) -> Iterator[list[int]]:
        """An outcome lists no pages for a file that has none, so the passages that were sent are looked up in it."""
        views = (exchange.state for step in self.case.exchanges.values() for exchange in step)
        groups = (view.get("sources" if name in self._sources else "answer") for view in views)
        sent = {id: text for group in groups if isinstance(group, dict) for id, text in group.items()}
        place = f"[{pages.document.name}]"

        @cache
        def parts(id: str) -> set[int]:
            if not isinstance(text := sent.get(id), str):
                return set()
            return {pages.page_of[span.block] for span in pages.find(text.removeprefix(place))}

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


def _told(did: list[str]) -> str:
    """Without passages' ids, as "p144" would be taken for a page."""
    counts = Counter(re.sub(r"^(read|around|look at) p[0-9]+$", r"\1", each) for each in did)
    words = {"read": "read {} more", "around": "read nearby", "look at": "look at {} more"}
    return ", ".join(words[each].format(count) if each in words else each for each, count in counts.items())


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
