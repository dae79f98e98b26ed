"""A case as the judge works on it: the rubric's items, and the answer in parts."""

from functools import cached_property

from switch_tasks import Image, InputError, Limits, count_tokens

from ..inputs.materials import Materials
from ..judge_file import JudgeFile
from ..measures.text import Text
from ..passages.excerpts import Excerpt
from ..passages.inventory import Group, Inventory
from ..search.index import Index
from ..search.languages import is_foreign
from ..search.sources import Sources
from .criteria import criteria_of
from .state import Progress
from .turns import as_shown

WINDOW_SHARE, TOTAL_WINDOW_SHARE = 0.6, 0.27
"""What is left for passages once a request's questions, rules and task have had their most."""
LANGUAGE_SAMPLE = 40
"""The passages from which the answer's language is told."""
OTHER_ROLES = {"system", "developer", "user", "tool"}
FACTS: tuple[Group, ...] = ("count", "files", "changes", "compare")


class Case:
    """Making one blocks, and so does `prepare`: they may run OCR or LibreOffice."""

    def __init__(self, materials: Materials, judge: JudgeFile, limits: Limits) -> None:
        self.materials, self.judge, self.limits = materials, judge, limits
        self.rubric = materials.rubric
        self.sees = limits.images is not None and "look" in judge.choices
        self.criteria = criteria_of(self.rubric.items)
        self.parts = Inventory(materials, judge.passage_words, limits.images if self.sees else None)
        self.documents = self.parts.documents
        self.passages = self.parts.ids("text")
        self.suspects = [id for id in self.passages if self.parts[id].suspect]
        self.context = {n: turn for n, turn in enumerate(materials.transcript) if n not in self.parts.turns}
        """The turns of a transcript that are not the assistant's."""
        if not self.parts.turns and (speakers := {turn.role for turn in materials.transcript} - OTHER_ROLES):
            named = ", ".join(sorted(speakers))
            raise InputError(f'The answer has turns by {named}. Give those that are to be graded the role "assistant".')
        self.task_tokens = count_tokens(as_shown(materials.task))
        self.latest_plan: object = None
        self._beside: dict[Group, Sources] = {}
        if not self.is_short:  # Here it holds up no other case.
            _ = self.index

    @cached_property
    def index(self) -> Index:
        parts = self._parts_of("text").items()
        texts = {id: f"{part.heading} {part.header} {part.text}" for id, part in parts}
        return Index(texts, [each.query for each in self.criteria])

    @cached_property
    def text(self) -> Text:
        readable = [each for each in self.documents if each.blocks or each.page_count]
        return Text.of([*self.parts.turns.values(), *readable])

    @cached_property
    def has_pictures(self) -> bool:
        return any(document.pictures for document in self.documents)

    @cached_property
    def is_plain(self) -> bool:
        """Whether the answer's text is all there is to it."""
        return not self.has_pictures and all(each.format == "plain" and not each.gaps for each in self.documents)

    def is_empty(self, item: Progress) -> bool:
        """A prompt injection is no answer."""
        has_text = len(self.passages) > len(item.withheld) or not set(item.withheld).issuperset(self.passages)
        return not (has_text or self.has_pictures or self.parts.unread(figures_read=False))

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

    def pages(self, item: Progress) -> list[str]:
        """Laying out an Office file is slow, so it waits for an item that needs it."""
        needs_them = "images" in item.needs or "pictures" in item.needs
        return [*self.parts.ids("page"), *(self.parts.ids("layout") if needs_them else ())]

    def facts_for(self, item: Progress) -> list[Group]:
        hints = self.criteria[item.number].wording.hints
        is_counted = item.measured is not None and item.measured.rest is not None
        wanted = (hints - {"count"}) if is_counted else (hints | {"count"}) if item.measured else hints
        return [group for group in FACTS if group in wanted and group in self.judge.choices]

    def reads_figures(self, item: Progress) -> bool:
        return item.everywhere or "pictures" in item.needs or self.rests_on_absence(item)

    def whole(self, item: Progress) -> list[str]:
        """All of the answer, as far as this item is concerned."""
        images = self.parts.unseen
        if "images" in item.needs or "pictures" in item.needs:
            pages = self.pages(item)  # A chart that was drawn, not embedded, shows only on its page.
            paged = {self.parts[id].file for id in pages}
            images = [*pages, *(id for id in self.parts.ids("picture") if self.parts[id].file not in paged)]
        if "images" in item.needs:
            return images
        facts = (id for group in self.facts_for(item) if group != "count" for id in self.parts.ids(group))
        return [*self.passages, *(self.parts.ids("figure") if self.reads_figures(item) else ()), *facts, *images]

    def rests_on_absence(self, item: Progress) -> bool:
        """A penalty or a condition that was not found works in the answer's favour."""
        criterion = self.criteria[item.number]
        return not item.everywhere and (criterion.item.weight < 0 or criterion.condition_of is not None)

    def scans_for(self, item: Progress) -> bool:
        """Whether all of the answer is read before this item is given up."""
        return self.judge.scan and (self.rests_on_absence(item) or (not self.is_short and self._differs_in_language))

    def compared_with(self, item: Progress) -> list[Sources]:
        """A reference answer may be among the task's documents, and the other way round."""
        groups: list[Group] = []
        if "sources" in item.needs:
            groups.append("source" if self._has_sources else "reference")
        if "reference" in item.needs:
            groups.append("reference" if self.parts.ids("reference") or not self._has_sources else "source")
        return [self._sources(group) for group in dict.fromkeys(groups) if self.parts.ids(group)]

    def is_prepared(self, item: Progress) -> bool:
        has_figures = self.parts.has_figures_to_read and self.reads_figures(item)
        return not (item.needs or has_figures or (self.facts_for(item) and not self.is_plain))

    def prepare(self, item: Progress) -> None:
        self.whole(item)
        self.compared_with(item)
        for group in self.facts_for(item):
            self.parts.ids(group)

    def passes(self, item: Progress, p: float) -> bool:
        calibration = self.judge.calibration
        return self.calibrated(item, p) >= (calibration.threshold if calibration else self.judge.threshold)

    def calibrated(self, item: Progress, p: float) -> float:
        criterion, calibration = self.criteria[item.number], self.judge.calibration
        if calibration is None or criterion.condition_of is not None or criterion.item.levels:
            return p
        return calibration.probability(criterion.item.criterion, p)

    def is_broken(self, item: Progress) -> bool:
        """A breach at even odds is one."""
        return item.breach is not None and not self.passes(item, 1 - item.breach - 1e-9)

    def image(self, part: Excerpt) -> Image:
        assert self.limits.images
        document = next(document for document in self.documents if document.name == part.file)
        if part.picture:
            return document.picture_image(part.picture, self.limits.images)
        return document.page_image(part.page or 1, self.limits.images)

    @property
    def _has_sources(self) -> bool:
        return "sources" in self.judge.choices and bool(self.parts.ids("source"))

    def _sources(self, group: Group) -> Sources:
        if group not in self._beside:
            queries = [*(each.query for each in self.criteria), *(self.parts[id].text for id in self.passages)]
            self._beside[group] = Sources(self._parts_of(group), queries)
        return self._beside[group]

    @cached_property
    def _differs_in_language(self) -> bool:
        sample = " ".join(self.parts[id].text for id in self.passages[:: len(self.passages) // LANGUAGE_SAMPLE + 1])
        return is_foreign(sample) != is_foreign(" ".join(item.criterion for item in self.rubric.items))

    def _parts_of(self, group: Group) -> dict[str, Excerpt]:
        return {id: self.parts[id] for id in self.parts.ids(group)}
