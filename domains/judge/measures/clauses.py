"""A criterion's clauses, and how much of one a measure accounts for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from switch_tasks.toolkit.sentences import sentences
from switch_tasks.toolkit.terms import keywords

from .bounds import COUNT, NEGATION, NUMBER, RELATION_WORDS, in_digits
from .measure import LITERAL, find

WORKS = "report summary essay document memo letter email article post story poem deck presentation".split()  # noqa: SIM905
"""What rubrics call the whole answer, though a section or one file may have the name too."""
_HARMLESS = frozenset(
    """answer response reply output submission deliverable text message completion model assistant contain contains
    containing include use uses using used appear appears occur occurs consist consists keep keeps kept stay
    stays remain remains run runs go goes give gives provide provides lists answers responds replies written
    write writes meets format formatted markdown marked separated divided divider wrapped enclosed surrounded
    made up long length total count number between whole entire entirely wholly overall anywhere throughout
    exact literal following e g i too concise brief short succinct""".split()  # noqa: SIM905
)
"""Words that change nothing about what is counted."""
_HARMLESS_PHRASE = re.compile(
    r"blank lines?|word (?=count|limit)|nothing else|(?:either|any) case|case[ -](?:in)?sensitive", re.I
)
_QUOTED = re.compile(r'"([^"]+)"|“([^“”]+)”|`([^`]+)`|(?<!\w)[\'‘]([^\'‘’]+)[\'’](?!\w)|(?<=letter )([b-z])\b')
_SPELLED_OUT = re.compile(  # As in "Ends with these words: Thank you".
    r"([^:\"“]*\b(?:start|begin|open|end|clos|finish|exact|verbatim)\w*\b[^:\"“]*): (.+)", re.I | re.S
)
_JOINT = re.compile(rf";|,? (?:and|(?<!thing )but) (?!{LITERAL}|\d)", re.I)
_SHARED_UNIT = re.compile(rf"({NUMBER})(,? (?:and|but) [a-z ]{{3,24}} {NUMBER}( \w+))", re.I)
"""As in "at least 20 but under 40 words"."""
_VERB = r"is|are|has|have|does|should|must|contains|uses|stays|keeps|runs|starts|begins|ends|avoids|includes|never"
_SUBJECT = re.compile(rf"\s*(?:the|its) \w+(?: \w+){{0,2}}? (?=(?:{_VERB})\b)", re.I)
_PIECES = frozenset("word sentence paragraph line bullet point item average longest shortest".split())  # noqa: SIM905
_NOT_ALL = re.compile(r"^any\b|\bsome\b|\bnot (?:all|every|each|only|just|always|entirely|wholly)\b", re.I)
_TEMPLATE = re.compile(r"(?=.{1,60}$).*(?:[\[<{][^\W\d][\w ]*[\]>}]|\w ?(?:\.\.\.|…))")
"""As in "Dear [Name]", which no answer says to the letter."""


@dataclass(frozen=True)
class Clause:
    text: str
    """With `LITERAL` in place of each text that it quotes."""
    literals: list[str]

    @property
    def subject(self) -> list[str]:
        """The words that name a thing other than the answer, as in "The abstract is short"."""
        found = _SUBJECT.match(self.text)
        return other_words(found[0]) if found else []

    def without(self, reads: str) -> str:
        """With a bar in place of the words that a measure `reads`, and of its limit."""
        rest = self._unread(reads)
        for pattern in RELATION_WORDS, COUNT.pattern, NEGATION.pattern:
            rest = re.sub(pattern, "|", rest, flags=re.I)
        return rest

    def is_all_read(self, reads: str) -> bool:
        """Whether it has, besides its subject, only one limit on what a measure `reads`.

        Any other word, number or negation could change what is meant: "Fails to stay under 100 words".
        """
        rest, unread = other_words(self.without(reads)), self._unread(reads)
        names = [word for word in self.subject if word.removesuffix("s") not in _PIECES]
        names += WORKS if find(rf"(?:is|writes) an?|the (?:{'|'.join(WORKS)})", self.text) else []
        counts, negations = list(COUNT.finditer(unread)), list(NEGATION.finditer(unread.replace(" nor ", " ")))
        is_between = re.search(rf"{LITERAL}.*(?:{NEGATION.pattern}).*{LITERAL}", unread.replace(" nor ", " "), re.I)
        is_late = counts and negations and negations[0].start() > counts[0].start()
        return not (
            set(rest).difference(names)
            or max(len(counts), len(negations)) > 1
            or is_between
            or is_late
            or _NOT_ALL.search(self.text)
            or any(map(_TEMPLATE.match, self.literals))
        )

    def last_phrase(self) -> Clause | None:
        """The "in one sentence" of "Gives the cause in one sentence"."""
        found = re.fullmatch(rf"(.+) ((?:in|within|using) [^{LITERAL}]+)", self.text, re.I)
        return Clause(found[2], []) if found and not NEGATION.search(found[1]) else None

    def stands_alone(self, earlier: str) -> bool:
        """After the `earlier` clauses, whether it is still about their subject, and free of their "not"."""
        if _SUBJECT.match(self.text) or find("paragraph|line|sentence", self.text.split()[0]):
            return True
        earlier = _SUBJECT.sub("", earlier, count=1)
        if find(_VERB, self.text.split()[0]):
            return not find("that|which", earlier)
        things = re.findall(r"\b(?:an?|the|its|each|every) \w+", re.sub(RELATION_WORDS, "|", earlier, flags=re.I), re.I)
        if any(map(other_words, things)) or (NEGATION.search(earlier) and not NEGATION.search(self.text)):
            return False
        has_own_limit = re.search(f"{RELATION_WORDS}|{NEGATION.pattern}", self.text, re.I)
        return bool(has_own_limit or not re.search(NUMBER, earlier, re.I))

    def _unread(self, reads: str) -> str:
        return re.sub(rf"(?<!\w)(?:{reads})(?!\w)", "|", _HARMLESS_PHRASE.sub("|", self.text), flags=re.I)


def clauses(criterion: str) -> Iterator[Clause]:
    spelled_out = _SPELLED_OUT.fullmatch(criterion)
    if spelled_out and _QUOTED.sub("", spelled_out[2]).replace(" or ", "").replace(" and ", "").strip(" ,."):
        literals, masked = [spelled_out[2]], f"{spelled_out[1]} {LITERAL}"
    else:
        literals = ["".join(groups) for groups in _QUOTED.findall(criterion)]
        masked = _QUOTED.sub(LITERAL, criterion.replace(LITERAL, ""))
    remaining = iter(literals)
    masked = re.sub(rf"(between {NUMBER}) and ", r"\1 to ", in_digits(masked), flags=re.I)
    masked = _SHARED_UNIT.sub(r"\1\3\2", masked)
    for text in (text.strip() for sentence in sentences(masked) for text in _JOINT.split(sentence)):
        if text:
            yield Clause(text, list(islice(remaining, text.count(LITERAL))))


def other_words(text: str) -> list[str]:
    return [word for word in keywords(text) if word not in _HARMLESS]
