"""Measures of the exact words that a clause quotes: where they stand, and how often."""

import re
from collections.abc import Iterator
from functools import partial

from ..rubric import Bounds
from .bounds import NEGATION, NUMBER, limits, value_of
from .findings import Finding, has_at_edge, occurrences, singular, together
from .measure import EACH, LITERAL, PIECE, Measure, counting, find
from .text import Text

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_SOME_OF = re.compile(
    rf"(?:exactly|most|than) one of|(?!one){NUMBER} (?:or \w+ )?of\b|(?:{NEGATION.pattern}).*\b(?:both|all)\b", re.I
)
"""As in "two of" and "not both", which count the phrases and not their uses."""
_LABELLED = "sections|parts|chapters|numbered|each|words?"
_QUOTED_THING = r"(?:key)?words?|phrases?|letters?|characters?|symbols?|strings?|verbatim"
_NTH = re.compile(
    rf"\b(?:(?P<nth>{'|'.join(_ORDINALS)}|last|final|\d\d?(?:st|nd|rd|th)) )?{PIECE}(?: (?P<n>\d\d?))?\b", re.I
)


def measures_of_literals(clause: str, literals: list[str]) -> list[Measure]:
    return list(_labelled(clause, literals)) or list(_edges(clause, literals)) or list(_phrases(clause, literals))


def _labelled(clause: str, literals: list[str]) -> Iterator[Measure]:
    """As in: has 3 parts, each headed "Day N"."""
    marks = r"(?:mark|label|head|titl|start|begin|open|introduc)\w*"
    number = re.search(rf"{NUMBER}(?=[\w ]{{0,12}} (?:section|part|chapter)s\b.*\b{marks})", clause, re.I)
    if number and len(literals) == 1:
        label = re.sub(r" (?:[XN#1]|<\w+>)$", "", literals[0])

        def count(text: Text) -> int:
            return sum(has_at_edge(line, label, at_start=True) for line in text.pieces("lines"))

        yield from counting(
            clause, number, f'sections headed "{label}"', count, f"{marks}|{_LABELLED}", needs_markup=False
        )


def _edges(clause: str, literals: list[str]) -> Iterator[Measure]:
    """The start or the end of the answer, of one piece of it, or of each piece."""
    verb = find(r"(?:(start|begin|open)|end|close|finish|conclude)\w{0,4}(?= (?:\w+ )?(?:with|by|in)\b)", clause)
    if not verb or len(literals) > 1:
        return
    subject, [phrase] = clause[: verb.start()], literals
    negated, at_start = bool(NEGATION.search(subject)), bool(verb[1])
    each, nth = EACH.search(subject), _NTH.search(subject)
    if re.search(NUMBER, _NTH.sub("", subject), re.I):  # It counts something too.
        return
    place = _place(nth) if nth and not each else None
    # In "has a note that starts with", it is not the answer that starts so.
    is_some = not each and place is None and bool(nth or find("that|which|a|an", subject))
    unit = f"{nth['piece'].lower()}s" if nth else "lines"

    def test(text: Text) -> Finding:
        pieces = text.pieces(unit) if each or is_some or place is not None else [text.whole]
        pieces = pieces if place is None else pieces[place:][:1]
        found = [has_at_edge(piece, phrase, at_start=at_start) for piece in pieces]
        is_there = any(found) if is_some or negated else bool(found) and all(found)
        return Finding(is_there != negated, f'{"Found" if is_there else "Did not find"} "{phrase}" in that place.')

    def is_unclear(text: Text) -> bool:
        """A letter opens with "Dear" below its subject line, and closes with "Regards" above its name."""
        if each or is_some or nth or negated or find(r"exact\w*|nothing|verbatim|no", clause) or test(text).holds:
            return False
        lines = text.pieces("lines")
        near = lines[:3] if at_start else lines[-4:]
        return any(has_at_edge(line.rstrip(","), phrase, at_start=at_start) for line in near)

    edge = f'{"start" if at_start else "end"}s with "{phrase}"'
    if each and not negated:
        statement = f"{edge} in each {singular(unit)}"
    elif each or is_some:
        statement = f"has {'no' if negated else 'a'} {singular(unit)} that {edge}"
    else:
        statement = f"{'never ' if negated else ''}{edge}{f' in its {nth[0]}' if nth else ''}"
    nothing_beyond = r"(?:no (?:other )?\w+|nothing(?: else)?) (?:before|after)"
    reads = rf"{verb[0]}|{nothing_beyond}|{EACH.pattern}|{_NTH.pattern.replace('?P<piece>', '')}|{_QUOTED_THING}"
    yield Measure(statement, test, rf"{reads}|repeat\w*|request|prompt|postscript", is_unclear=is_unclear)


def _place(piece: re.Match[str]) -> int | None:
    nth = (piece["nth"] or piece["n"] or "").lower()
    if nth in _ORDINALS:
        return _ORDINALS.index(nth)
    return None if not nth else value_of(nth.rstrip("stndrh")) - 1 if nth[0].isdigit() else -1


def _phrases(clause: str, literals: list[str]) -> Iterator[Measure]:
    """How often some exact words or characters occur."""
    plainly = find(f"{_QUOTED_THING}|times|once|twice", clause)
    if not (plainly or find(r"(?:contain|include|use|appear|occur)\w*", clause)):
        return
    if find("only", clause) or (len(literals) > 1 and _SOME_OF.search(clause)):
        return
    case_sensitive, is_exact = bool(find(r"case[ -]sensitive", clause)), bool(find(_QUOTED_THING, clause))
    one_of = find(rf"(?:one|any|either) of|{LITERAL},? or", clause) if len(literals) > 1 else None
    number = None if one_of else re.search(NUMBER, clause, re.I)
    needs_one = bool(one_of) and not NEGATION.search(clause)

    def test(bounds: Bounds, text: Text) -> Finding:
        counts = {phrase: occurrences(text, phrase, case_sensitive) for phrase in literals}
        found = together(Finding(bounds.holds(n), f'Counted "{phrase}": {n:,}.') for phrase, n in counts.items())
        return found._replace(holds=any(counts.values())) if needs_one else found

    def is_unclear(text: Text) -> bool:
        return not case_sensitive and any(_has_near_miss(text, each, is_exact=is_exact) for each in literals)

    quoted = ", ".join(f'"{phrase}"' for phrase in literals)
    which = (
        "" if len(literals) == 1 else "one of " if needs_one else "any of " if NEGATION.search(clause) else "each of "
    )
    for limit in limits(clause, number):
        verb = "never uses" if limit.words == "no" else "uses"
        statement = f"{verb} {which}{quoted}{f' {limit.words} times' if number else ''}"
        reads = f"{_QUOTED_THING}|terms?|times|or|(?:each|one|either|both) of|either|both"
        yield Measure(
            statement,
            partial(test, limit.bounds),
            reads,
            is_far_fetched=not (plainly or number),
            is_unclear=is_unclear,
        )


def _has_near_miss(text: Text, phrase: str, *, is_exact: bool) -> bool:
    """Such as "net-zero" for "net zero", "todo" for "TODO" or, unless the very word is asked for, "refunds"."""
    forms = [re.escape(phrase.replace(" ", "-")) + r"\b"] if " " in phrase else []
    forms += [rf"(?-i:{re.escape(phrase.lower())})\b"] if phrase.isupper() and len(phrase) > 1 else []
    forms += [] if is_exact or len(phrase) == 1 else [re.escape(phrase) + r"\w"]
    return any(re.search(rf"\b{form}", text.whole, re.I) for form in forms)
