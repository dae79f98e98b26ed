"""Code proposes how a criterion could be measured. The model picks one of the proposals, or none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product
from pathlib import PurePosixPath

from switch_tasks.toolkit.sentences import sentences
from switch_tasks.toolkit.terms import keywords

from .bounds import NEGATION, NUMBER, RELATION_WORDS
from .findings import Finding, together
from .forms import measures_of_form
from .literals import measures_of_literals
from .measure import LITERAL, Measure
from .text import Text

MOST_READINGS = 4
MOST_OTHER_WORDS = 5
"""A clause with more words that no measure accounts for is about something else."""
LONGEST_CLAUSE = 400

_QUOTED = re.compile(r'"([^"]+)"|“([^“”]+)”|`([^`]+)`|(?<!\w)[\'‘]([^\'‘’]+)[\'’](?!\w)|(?<=letter )([b-z])\b')
_SPELLED_OUT = re.compile(
    r"([^:\"“]*\b(?:start|begin|open|end|clos|finish|exact|verbatim)\w*\b[^:\"“]*): (.+)", re.I | re.S
)
"""As in "Ends with these words: Thank you"."""
_JOINT = re.compile(rf";|,? (?:and|but) (?!{LITERAL}|\d)", re.I)
_NAMED = re.compile(r"\b(?:the|its|each|every) (\w+(?: \w+)?)", re.I)
_SUBJECT = re.compile(r"(?:the|its) \w+(?: \w+){0,2}? (?:is|are|has|have|does|should|must|contains)\b", re.I)
_REPORTED = re.compile(r"\b(?:say|state|note|mention|explain|report|warn|advise|show|claim)s? that\b", re.I)
_A_PLACE = re.compile(rf"\b(?:first|last|next|final|opening|closing|top) {NUMBER}", re.I)
"""As in "within the first two sentences", which is no count."""
_EXCEPTION = re.compile(
    rf"\b(?:or|unless|if|except|excluding|when|whenever|otherwise)\b|\b(?:like|such as|e\.g\.),? {LITERAL}", re.I
)
_WORKS = frozenset("report summary essay document memo letter email article post story poem deck presentation".split())  # noqa: SIM905
"""What rubrics call the whole answer, though a section or one file may have the name too."""
_ABOUT_FORM = frozenset(
    """answer response reply output submission deliverable text message completion model assistant contain
    contains containing include use uses using used appear appears occur occurs consist consists keep
    keeps kept stay stays remain remains run runs give gives provide provides written write writes
    format formatted markdown marked separated divided divider wrapped enclosed surrounded blank lines
    long length total count number between whole entire entirely wholly overall anywhere throughout each
    every either both exact verbatim literal word words keyword keywords phrase phrases letters
    character characters symbol string term terms times case sensitive insensitive following like
    example e g i nothing else other before after part parts section sections made up""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Reading:
    """One measure for each clause that has any."""

    measures: tuple[Measure, ...]

    @property
    def statement(self) -> str:
        return ", and ".join(measure.statement for measure in self.measures)

    def test(self, text: Text) -> Finding:
        return together(measure.test(text) for measure in self.measures)

    def suits(self, text: Text) -> bool:
        return text.typed is not None or not any(measure.needs_markup for measure in self.measures)


@dataclass(frozen=True)
class Proposal:
    readings: tuple[Reading, ...]
    names: frozenset[str]
    """The other words of the measured clauses, which may name what is measured: "the executive summary"."""
    may_be_a_part: bool
    may_ask_more: bool
    """Whether the criterion has words that no measure accounts for. If so, a count alone cannot meet it."""

    def part_of(self, text: Text) -> Text | None:
        """The section or the files that the criterion names."""
        for heading, section in text.sections() if self.names else ():
            words = {word for word in _other_words(heading) if not word[0].isdigit()}
            is_title = heading == text.blocks[0].text and words <= _WORKS
            if words and words <= self.names and not is_title:
                return section
        named = [each for each in text.documents if self.names.intersection(keywords(PurePosixPath(each.name).stem))]
        return Text.of(named) if named and len(text.documents) > 1 else None


@lru_cache(maxsize=4096)
def proposal_for(criterion: str) -> Proposal | None:
    found: list[list[Measure]] = []
    names, may_be_a_part, may_ask_more = set[str](), False, False
    for clause, literals in _clauses(" ".join(criterion.split())):
        if _REPORTED.search(clause):  # What follows is about the world.
            may_ask_more = True
            break
        measures = _measures_in(clause, literals)
        rest = _without(clause, measures[0].reads if measures else "(?!)")
        others = [word for word in _other_words(rest) if word not in _WORKS]
        if _EXCEPTION.search(rest):  # A count that fails may then not settle it.
            return None
        if (
            measures
            and not _A_PLACE.search(clause)
            and len(others) <= (0 if measures[0].is_far_fetched else MOST_OTHER_WORDS)
        ):
            names.update(_other_words(rest))
            may_be_a_part = may_be_a_part or any(word in others for word in keywords(" ".join(_NAMED.findall(rest))))
            found.append(measures)
        subject = _SUBJECT.match(rest) if measures in found else None
        others = [word for word in others if not (subject and word in keywords(subject[0]))]
        may_ask_more = may_ask_more or bool(others) or (not measures and bool(literals or re.search(NUMBER, clause)))
    if not found:
        return None
    readings = tuple(map(Reading, islice(product(*found), MOST_READINGS)))
    return Proposal(readings, frozenset(names), may_be_a_part, may_ask_more)


def _measures_in(clause: str, literals: list[str]) -> list[Measure]:
    if len(clause) > LONGEST_CLAUSE:
        return []
    return measures_of_literals(clause, literals) if literals else measures_of_form(clause)


def _clauses(criterion: str) -> Iterator[tuple[str, list[str]]]:
    """Each with the texts that it quotes, which are taken out of it."""
    spelled_out = _SPELLED_OUT.fullmatch(criterion)
    if spelled_out and _QUOTED.sub("", spelled_out[2]).replace(" or ", "").replace(" and ", "").strip(" ,."):
        literals, masked = [spelled_out[2]], f"{spelled_out[1]} {LITERAL}"
    else:
        literals = ["".join(groups) for groups in _QUOTED.findall(criterion)]
        masked = _QUOTED.sub(LITERAL, criterion.replace(LITERAL, ""))
    remaining = iter(literals)
    masked = re.sub(rf"(between {NUMBER}) and ", r"\1 to ", masked, flags=re.I)
    for clause in (clause for sentence in sentences(masked) for clause in _JOINT.split(sentence)):
        yield clause, list(islice(remaining, clause.count(LITERAL)))


def _without(clause: str, read: str) -> str:
    """With a bar in place of all that a measure accounts for."""
    for pattern in RELATION_WORDS, NUMBER, rf"(?<!\w)(?:{read})(?!\w)", NEGATION.pattern:
        clause = re.sub(pattern, "|", clause, flags=re.I)
    return clause


def _other_words(text: str) -> list[str]:
    return [word for word in keywords(text) if word not in _ABOUT_FORM]
