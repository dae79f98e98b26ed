"""Code proposes how a criterion could be measured. The model picks one of the proposals, or none."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, product
from pathlib import PurePosixPath

from switch_tasks.toolkit.terms import keywords

from .bounds import NUMBER
from .clauses import WORKS, Clause, clauses, other_words
from .findings import Finding, together
from .forms import measures_of_form
from .literals import measures_of_literals
from .measure import LITERAL, Measure
from .text import Text

MOST_READINGS = 4
MOST_OTHER_WORDS = 5
"""A clause with more words that no measure accounts for is about something else."""
LONGEST_CLAUSE = 400

_REPORTED = re.compile(r"\b(?:say|state|note|mention|explain|report|warn|advise|show|claim)s? that\b", re.I)
_A_PLACE = re.compile(rf"\b(?:first|last|next|final|opening|closing|top) {NUMBER}", re.I)
"""As in "within the first two sentences", which is no count."""
_EXCEPTION = re.compile(
    rf"\b(?:or|unless|if|except|excluding|when|whenever|otherwise)\b|\b(?:like|such as|e\.g\.),? {LITERAL}", re.I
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
        """If not, the model judges."""
        return not any((each.needs_markup and text.typed is None) or each.is_unclear(text) for each in self.measures)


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
            words = {word for word in other_words(heading) if not word[0].isdigit()}
            is_title = heading == text.blocks[0].text and words.issubset(WORKS)
            if words and words <= self.names and not is_title:
                return section
        named = [each for each in text.documents if self.names.intersection(keywords(PurePosixPath(each.name).stem))]
        return Text.of(named) if named and len(text.documents) > 1 else None


@lru_cache(maxsize=4096)
def proposal_for(criterion: str) -> Proposal | None:
    """A count settles only a clause that code has understood word for word. For any other, it is at most a hint."""
    understood: list[list[Measure]] = []
    hints: list[list[Measure]] = []
    earlier, names, may_be_a_part, may_ask_more = "", set[str](), False, False
    for clause in clauses(" ".join(criterion.split())):
        if _REPORTED.search(clause.text):  # What follows is about the world.
            may_ask_more = True
            break
        measures = _measures_in(clause)
        rest = clause.without(measures[0].reads if measures else "(?!)")
        if _EXCEPTION.search(rest):  # A count that fails may then not settle it.
            return None
        others = [word for word in other_words(rest) if word not in WORKS]
        subject = [word for word in clause.subject if word in other_words(rest)]
        is_free = not earlier or clause.stands_alone(earlier)
        earlier += f"{clause.text} "
        names.update(subject)
        may_be_a_part = may_be_a_part or any(word in others for word in subject)
        if not measures or len(others) > (0 if measures[0].is_far_fetched else MOST_OTHER_WORDS):
            may_ask_more = may_ask_more or bool(other_words(rest) or clause.literals or re.search(NUMBER, clause.text))
        elif is_free and clause.is_all_read(measures[0].reads):
            understood.append(measures)
            names.update(other_words(rest))
        elif is_free and (ending := _measures_of_ending(clause)):
            understood.append(ending)
            names.update(other_words(rest))
            may_be_a_part = may_ask_more = True
        else:
            hints.append([_as_a_hint(measures[0])])
            may_ask_more = True
    if not (understood or hints):
        return None
    readings = tuple(map(Reading, islice(product(*(understood or hints)), MOST_READINGS)))
    return Proposal(readings, frozenset(names), may_be_a_part, may_ask_more)


def _measures_in(clause: Clause) -> list[Measure]:
    if len(clause.text) > LONGEST_CLAUSE or _A_PLACE.search(clause.text):
        return []
    return measures_of_literals(clause.text, clause.literals) if clause.literals else measures_of_form(clause.text)


def _measures_of_ending(clause: Clause) -> list[Measure]:
    """Of a length in which something is to be done. The model is asked whether that is all of the answer."""
    phrase = clause.last_phrase()
    measures = _measures_in(phrase) if phrase and re.search(NUMBER, phrase.text, re.I) else []
    return measures if phrase and measures and phrase.is_all_read(measures[0].reads) else []


def _as_a_hint(measure: Measure) -> Measure:
    """The model is told of it if it holds. If it does not, that settles nothing."""
    return replace(measure, is_unclear=lambda text: not measure.test(text).holds)
