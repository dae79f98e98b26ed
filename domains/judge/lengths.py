"""Limits on length. Models count badly, so code reads the limit and does the counting."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from switch_tasks import sentences

from .absences import WORK
from .documents import Block, Document

_NAMED = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER = rf"\b(\d[\d,]{{0,12}}|a single|{'|'.join(_NAMED)})"
_UNIT = r"[ -](?P<unit>word|character|sentence|paragraph|page|slide)s?\b(?! (?:doc|file))"
_NOT = r"(?:no|not|never|n['’]t)(?: be| have| contain| use| run| go)?"
# Each wording, with the least and the most that it allows given its numbers.
_BOUNDS: dict[str, Callable[..., tuple[float, float]]] = {
    rf"(?:between )?{_NUMBER}(?: and | to | ?[-–] ?){_NUMBER}{_UNIT}": lambda a, b: (a, b),
    rf"(?:at least|{_NOT} (?:fewer|less|shorter) than|(?:a )?minimum(?: of)?|≥|>=) ?{_NUMBER}{_UNIT}": lambda n: (
        n,
        math.inf,
    ),
    rf"(?:at most|{_NOT} (?:more than|longer than|exceeds?|exceeding|over)|up to|within|(?:a )?max(?:imum)?(?: of)?"
    rf"|limited to|fits? (?:on|in)|≤|<=) ?(?:the |a )?{_NUMBER}{_UNIT}": lambda n: (0, n),
    rf"{_NUMBER}{_UNIT},? (?:or (?:fewer|less|shorter|under)|at most|max(?:imum)?)": lambda n: (0, n),
    rf"{_NUMBER}{_UNIT},? (?:or (?:more|longer)|minimum)": lambda n: (n, math.inf),
    rf"(?:under|below|(?:fewer|less|shorter) than|<) ?{_NUMBER}{_UNIT}": lambda n: (0, n - 1),
    rf"(?:over|exceeds?|(?:more|longer) than|>) ?{_NUMBER}{_UNIT}": lambda n: (n + 1, math.inf),
    rf"(?:about|around|approximately|roughly) {_NUMBER}{_UNIT}": lambda n: (n * 0.9, n * 1.1),
    rf"(?:exactly {_NUMBER}|is {_NUMBER}){_UNIT}": lambda n: (n, n),
}
_FILLER = re.compile(
    r"\b(?:the|this|its?|is|are|be|do|does(?:n)?|should|must|ha(?:s|ve)|(?:contain|use|stay|keep|run|remain)s?|kept|to|of"
    r"|in|long|length|total|overall|whole|entire|final|limit|word count|written|section)\b|[^\w\s]",
    re.I,
)


@dataclass(frozen=True)
class Length:
    least: float
    most: float
    unit: str
    of: str
    """The words that are left of the clause: "report", "executive summary", or none."""

    def count(self, documents: Sequence[Document]) -> int | None:
        """None where it is not clear what to count, or the files have no such unit."""
        section = None if self.of in ("", "response", "answer") else self._section(documents)
        if section is None and not re.fullmatch(rf"(?:(?!each|every|all)(?:\w+ )?{WORK})?", self.of):
            return None
        if self.unit in ("page", "slide"):
            pages = [document.page_count or document.page_image_count for document in documents]
            return sum(pages) if all(pages) and section is None else None
        return count_in([b for each in documents for b in each.blocks] if section is None else section, self.unit)

    def _section(self, documents: Sequence[Document]) -> list[Block] | None:
        for document in documents:
            for heading, blocks in sections(document):
                is_title = heading is document.blocks[0] and re.search(rf"\b{WORK}$", self.of) and " " not in self.of
                if re.sub(r"^[\W\d]+|\W+$", "", heading.text).casefold() == self.of and not is_title:
                    return blocks
        return None


def length_in(clause: str) -> Length | None:
    for pattern, bounds in _BOUNDS.items():
        if found := re.search(pattern, clause, re.I):
            if re.search(r"\bthat\b|: \w+ \w+", clause[: found.start()]):
                return None  # A fact about something else: "says that the manual has over 300 pages".
            least, most = bounds(*(_number(text.lower()) for text in found.groups()[:-1] if text))
            rest = _FILLER.sub(" ", clause.replace(found[0], " "))
            return Length(least, most, found["unit"].lower(), " ".join(rest.casefold().split()))
    return None


def _number(text: str) -> int:
    return int(text.replace(",", "")) if text[0].isdigit() else _NAMED.index(text) + 1 if text in _NAMED else 1


def sections(document: Document) -> Iterator[tuple[Block, list[Block]]]:
    blocks = document.blocks
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            following = (blocks[later] for later in range(index + 1, len(blocks)))
            yield block, list(takewhile(lambda each: each.kind != "heading", following))


def count_in(blocks: Sequence[Block], unit: str) -> int:
    """Running headers, footnotes and comments do not count."""
    body = [block for block in blocks if block.kind not in ("margin", "note")]
    if unit == "word":
        return sum(len(re.findall(r"(?<!\S)\S*?[^\W_]", block.text)) for block in body)
    if unit == "character":
        return sum(len(block.text) for block in body)
    paragraphs = [block.text for block in body if block.kind == "paragraph"]
    return len(paragraphs) if unit == "paragraph" else sum(len(sentences(text)) for text in paragraphs)
