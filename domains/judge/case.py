"""A case as the judge works on it: the rubric's items, and the answer in parts."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from switch_tasks import Image, InputError, Limits, read_text

from . import facts
from .demands import Demands, demands_of
from .documents import Block, Document, Gap, Picture, UnreadableError, read_folder
from .index import Index
from .judge_file import JudgeFile
from .parts import Kind, Part, passages
from .rubric import Item, read_rubric

OCR_ON_REQUEST = 200
"""The most figures of a case that are read for the sake of an item about pictures or about the whole answer."""


def entry(folder: Path, *patterns: str) -> Path | None:
    """The file or folder with one of these names, in any letter case."""
    for pattern in patterns:
        found = sorted(path for path in folder.iterdir() if re.fullmatch(pattern, path.name, re.I))
        if len(found) > 1:
            raise InputError(f"{folder} has both {found[0].name} and {found[1].name}. Keep one.")
        if found:
            return found[0]
    return None


def rubric_path(folder: Path) -> Path:
    if path := entry(folder, r"rubric\.[a-z]+(?<!\.bak)(?<!\.orig)"):
        return path
    raise InputError(f"{folder} has no rubric. Add rubric.json, rubric.yaml, rubric.csv or rubric.md.")


@dataclass(frozen=True)
class Criterion:
    item: Item
    key: str
    """Starts the ids of its questions: the item's own id, where every service accepts that."""
    demands: Demands
    counts: tuple[int | None, ...]
    """One for each limit on length."""

    @property
    def claim(self) -> str:
        """What a model is asked to find. That includes a limit on length that code could not apply."""
        return self.item.criterion if None in self.counts else self.demands.claim

    @property
    def wrong_length(self) -> bool:
        pairs = zip(self.demands.lengths, self.counts, strict=True)
        return any(count is not None and not length.least <= count <= length.most for length, count in pairs)


@dataclass(frozen=True)
class Unread:
    """Something in the answer that no model can be shown."""

    file: str
    what: str
    reason: str
    figure: bool = False
    """Only items about pictures or the whole answer depend on a figure."""

    @property
    def name(self) -> str:
        return f"{self.what} of {self.file}" if self.what else self.file


class Case:
    """Loading blocks: it reads files, and may run OCR or LibreOffice."""

    def __init__(self, folder: Path, judge: JudgeFile, limits: Limits) -> None:
        self.judge, self.limits = judge, limits
        self.plan: object = None
        self.rubric = read_rubric(rubric_path(folder))
        task = entry(folder, r"task\.md", r"request\.md")
        self.task = read_text(task) if task and task.resolve().is_relative_to(folder.resolve()) else ""
        self.documents = _documents(folder, "answer")
        self.criteria = [self._criterion(number, item) for number, item in enumerate(self.rubric.items, 1)]
        self.parts: dict[str, Part] = {}
        self.ids: dict[str, list[str]] = {}
        self.unread: list[Unread] = []
        self.unseen: list[str] = []
        """Images whose text is in no passage."""
        self._ocr_left = OCR_ON_REQUEST
        for document in self.documents:
            self._add_document(document)
        self._add_sources_and_facts(folder)
        self.index, self.source_index = self._index("text"), self._index("source")

    def of_kind(self, *kinds: str) -> list[str]:
        return [id for kind in kinds for id in self.ids.get(kind, [])]

    @property
    def sees(self) -> bool:
        return self.limits.images is not None and "look" in self.judge.choices

    @property
    def is_empty(self) -> bool:
        return not (self.of_kind("text", "planted") or self.unread or any(each.pictures for each in self.documents))

    @cached_property
    def room(self) -> int:
        """The tokens of passages that surely fit in a request, however many questions it has."""
        return int(min(self.limits.window * 0.6, (self.limits.total_window or self.limits.window) * 0.27))

    @cached_property
    def is_short(self) -> bool:
        """Whether every item reads all of the answer's text at once."""
        parts = [self.parts[id] for id in self.of_kind("text")]
        words = sum(len(part.text.split()) for part in parts)
        return words <= self.judge.whole_words and sum(part.tokens for part in parts) <= self.room

    def whole(self, criterion: Criterion) -> list[str]:
        """All of the answer, as far as this item is concerned."""
        if criterion.demands.visual:
            return self.of_kind("page") or self.of_kind("picture")
        return [
            *self.of_kind("text", "planted"),
            *(self.of_kind("picture") if criterion.demands.pictorial else self.unseen),
        ]

    def image(self, part: Part) -> Image:
        assert self.limits.images
        document = next(document for document in self.documents if document.name == part.file)
        if part.picture:
            return document.picture_image(part.picture, self.limits.images)
        return document.page_image(part.page or 1, self.limits.images)

    def _criterion(self, number: int, item: Item) -> Criterion:
        demands = demands_of(item.criterion)
        key = item.id if re.fullmatch(r"(?!_)[\w-]{1,60}", item.id, re.ASCII) else f"_{number}"
        return Criterion(item, key, demands, tuple(length.count(self.documents) for length in demands.lengths))

    def _add(self, parts: Iterable[Part]) -> list[str]:
        added = []
        for part in parts:
            added.append(id := f"p{len(self.parts) + 1}")
            self.parts[id] = part
            self.ids.setdefault(part.kind, []).append(id)
        return added

    def _add_document(self, document: Document) -> None:
        if document.unreadable:
            self.unread.append(Unread(document.name, "", document.unreadable))
        self._add(passages(document, document.blocks, self.judge.passage_words))
        gaps = {gap.what: gap for gap in document.gaps}
        for picture in document.pictures:
            self._add_picture(document, picture, gaps.pop(picture.label, None))
        self.unread += (Unread(document.name, gap.what, gap.reason) for gap in gaps.values())
        if self.sees:
            # Laying out an Office file is slow, so it waits for an item that needs it.
            wanted = document.format == "pdf" or any(c.demands.visual or c.demands.pictorial for c in self.criteria)
            pages = range(1, document.page_image_count + 1) if wanted else ()
            self._add(Part("page", document.name, page, f"[an image of page {page}]") for page in pages)

    def _add_picture(self, document: Document, picture: Picture, gap: Gap | None) -> None:
        is_figure = not picture.scan and document.format != "image"
        if self.sees and self._can_show(document, picture, is_figure):
            added = self._add([Part("picture", document.name, picture.page, f"[{picture.label}]", picture=picture)])
            self.unseen += added if gap or document.format == "image" else []
        elif (
            not self.sees
            and gap
            and picture.ocr == "not run"
            and not (is_figure and self._read_figure(document, picture))
        ):
            self.unread.append(Unread(document.name, gap.what, gap.reason, is_figure))

    def _can_show(self, document: Document, picture: Picture, is_figure: bool) -> bool:
        if document.format != "pdf" and self.limits.images:  # A PDF's pictures are rendered from its pages.
            try:
                document.picture_image(picture, self.limits.images)
            except UnreadableError as error:
                self.unread.append(Unread(document.name, picture.label, str(error), is_figure))
                return False
        return True

    def _read_figure(self, document: Document, picture: Picture) -> bool:
        if self._ocr_left and any(each.demands.bans or each.demands.pictorial for each in self.criteria):
            self._ocr_left -= 1
            with suppress(UnreadableError):
                text = Block(document.picture_text(picture), picture.page)
                self._add(passages(document, [text], self.judge.passage_words))
                return True
        return False

    def _add_sources_and_facts(self, folder: Path) -> None:
        wanted = {name for each in self.criteria for name in each.demands.needs if name in self.judge.choices}
        sources = _documents(folder, "documents") if {"sources", "compare"} & wanted else []
        for source in sources if "sources" in wanted else ():
            self._add(passages(source, source.blocks, self.judge.passage_words, "source"))
        tellers: dict[Kind, Callable[[Document], Iterable[str]]] = {
            "count": facts.counts,
            "files": facts.files,
            "changes": facts.changes,
            "compare": partial(facts.differences, sources=sources),
        }
        for document in self.documents:
            for kind, tell in tellers.items():
                if kind in wanted and not document.unreadable:
                    self._add(passages(document, list(map(Block, tell(document))), self.judge.passage_words, kind))

    def _index(self, kind: Kind) -> Index:
        texts = {
            id: f"{part.heading} {part.header} {part.text}" for id, part in self.parts.items() if part.kind == kind
        }
        return Index(texts, (item.criterion for item in self.rubric.items))


def _documents(folder: Path, name: str) -> list[Document]:
    return read_folder(entry(folder, name) or folder / name, within=folder)
