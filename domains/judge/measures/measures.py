"""What code can measure, and the words in a clause that suggest each measure."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ..documents import Block
from ..rubric import Bounds
from .bounds import NEGATION, NUMBER, limits, value_of
from .findings import Finding, counted, has_at_edge, is_json, occurrences, singular, together
from .text import Text

LITERAL = "\ufffc"
"""Stands in a clause for each quoted text."""

_LENGTHS = {
    "words": r"words?|wörter\w?|worte|mots|palabras|parole|palavras|woorden|слов\w?",
    "characters": r"characters?|chars|zeichen|caractères|caracteres",
    "sentences": r"sentences?|sätze\w?|oraciones|frases",
    "paragraphs": r"paragraphs?|stanzas?|absätze\w?|paragraphes|párrafos",
    "lines": r"lines?|zeilen|lignes|líneas",
    "pages": r"pages?|seiten|páginas|pagine",
    "slides": r"slides?|folien",
}
_LAYOUT = {
    "bullets": r"bullet(?:ed)?(?:[ -](?:point|list|item))?s?|list items?",
    "numbered items": r"numbered (?:list|item|step|point)s?",
    "headings": r"(?:sub)?headings?",
}
# Each mark's names, and what it looks like.
_MARKS = {
    "commas": (r"commas?", "[,，]"),
    "semicolons": (r"semi-?colons?", ";"),
    "colons": (r"colons", ":"),
    "full stops": (r"full stops?", r"\.(?!\w)"),
    "exclamation marks": (r"exclamation (?:mark|point)s?", "[!！]"),
    "question marks": (r"question marks?", "[?？]"),
    "em dashes": (r"em[ -]?dash(?:es)?", "—"),
    "digits": (r"digits|numerals", r"\d"),
    "emojis": (r"emojis?", "[\U0001f300-\U0001faff\u2600-\u27bf\u2b50]"),
    "hashtags": (r"hashtags?", r"(?<![\w#])#[^\W\d]"),
    "URLs": (r"urls?", r"\b(?:https?://|www\.)\S+"),
    "code blocks": (r"code blocks?", r"(?s)```.*?```"),
}
_ENCLOSURES = {
    r"square brackets": ("[", "]"),
    r"curly (?:braces|brackets)": ("{", "}"),
    r"parentheses|round brackets": ("(", ")"),
    r"double ang\w+ brackets": ("<<", ">>"),
    r"(?:double )?(?:quotation marks|quotes)": ('"', '"'),
    r"bold(?: text| face)?": ("**", "**"),
    r"italics|asterisks": ("*", "*"),
}
_EXAMPLE = re.compile(r"(?<!\S)([<\[{*_~]+)\w[\w ]{0,40}([>\]}*_~]+)")
_PIECE = r"(?P<piece>sentence|paragraph|line|bullet)(?: point)?s?"
_BEFORE_A_UNIT = rf"{NUMBER}|to|or|more|fewer|less|markdown|full|complete|short|total|separate|distinct"
FEWEST_CHARACTERS = 10
"""Fewer are the people in a story."""
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_EACH = re.compile(rf"\b(?:each|every|all|no|any|per)(?: of)?(?: the| its)? {_PIECE}\b", re.I)
_NTH = re.compile(
    rf"\b(?:(?P<nth>{'|'.join(_ORDINALS)}|last|final|\d\d?(?:st|nd|rd|th)) )?{_PIECE}(?: (?P<n>\d\d?))?\b", re.I
)
_CAPITALS = r"(?:all[ -])?(?:capital letters?|capitals|upper[ -]?case(?: letters?)?|caps)"
_LOWER_CASE = r"(?:all[ -])?(?:lower[ -]?case(?: letters?)?|small letters)"


@dataclass(frozen=True)
class Measure:
    statement: str
    """What is tested, with the answer as its subject: "has at least 3 bullets"."""
    test: Callable[[Text], Finding]
    reads: str
    """A pattern for the words of the clause that it accounts for."""
    needs_markup: bool = False
    """Only text as it was typed shows it reliably."""
    is_far_fetched: bool = False
    """Its words are common, so it is offered only if it accounts for the whole clause."""


def measures_in(clause: str, literals: list[str]) -> list[Measure]:
    """The readings of a clause by the first kind of measure that has any."""
    kinds = (_labelled, _edges, _phrases) if literals else (_separated, _letter_case, _enclosed, _counts, _json)
    return next(filter(None, (list(kind(clause, literals)) for kind in kinds)), [])


def _find(words: str, clause: str) -> re.Match[str] | None:
    return re.search(rf"(?<!\w)(?:{words})(?!\w)", clause, re.I)


def _counting(
    clause: str, number: re.Match[str] | None, unit: str, count: Callable[[Text], int | None], reads: str
) -> Iterator[Measure]:
    """In all of the answer, or in each of its sentences, paragraphs, lines or bullets."""
    each = _EACH.search(clause) if number else None
    pieces = f"{each['piece'].lower()}s" if each else unit

    def test(bounds: Bounds, text: Text) -> Finding:
        if pieces == unit:
            return counted(count(text), unit, bounds)
        counts = [count(Text([Block(piece)])) or 0 for piece in text.pieces(pieces)]
        said = (
            f"Counted {min(counts):,} to {max(counts):,} {unit} in its {pieces}." if counts else f"It has no {pieces}."
        )
        return Finding(bool(counts) and all(map(bounds.holds, counts)), said)

    for limit in limits(clause, number):
        where = "" if pieces == unit else f" in each {singular(pieces)}"
        needs_markup = unit not in _LENGTHS and unit not in _MARKS
        yield Measure(
            f"has {limit.words} {singular(unit) if limit.words.endswith(' 1') else unit}{where}",
            partial(test, limit.bounds),
            f"{reads}|{_EACH.pattern}",
            needs_markup,
        )


def _counts(clause: str, _: list[str]) -> Iterator[Measure]:
    names = _LAYOUT | {unit: name for unit, (name, _) in _MARKS.items()} | _LENGTHS
    unnumbered = []
    for unit, name in names.items():
        if not _find(name, clause):
            continue
        count = partial(_matches, _MARKS[unit][1]) if unit in _MARKS else partial(Text.count, unit=unit)
        counts_it = (
            rf"{NUMBER}(?=\+?(?:[ -]+(?:{_BEFORE_A_UNIT})){{0,4}}[ -]+(?:{name})\b(?! (?:of|from) (?:the|an?)\b))"
        )
        comes_after = _find(rf"(?:{name}) (?:count|limit)|number of (?:{name})", clause)
        if number := re.search(NUMBER if comes_after else counts_it, clause, re.I):
            if unit != "characters" or value_of(number[0]) >= FEWEST_CHARACTERS:
                yield from _counting(clause, number, unit, count, name)
            return
        elif unit not in _LENGTHS and not re.search(NUMBER, clause, re.I):
            unnumbered.append(replace(next(_counting(clause, None, unit, count, name)), is_far_fetched=True))
    yield from unnumbered[:1]


def _matches(pattern: str, text: Text) -> int:
    return len(re.findall(pattern, text.whole))


def _letter_case(clause: str, _: list[str]) -> Iterator[Measure]:
    found = _find(f"({_CAPITALS})|{_LOWER_CASE}", clause)
    if not found:
        return
    reads, before = f"{_CAPITALS}|{_LOWER_CASE}", clause[: found.start()]
    if _find("words?", clause) and found[1] and (number := re.search(NUMBER, clause, re.I)):
        yield from _counting(clause, number, "words in capitals", _words_in_capitals, reads)
    elif not (NEGATION.search(before) and _find("all|in", before[-4:] + found[0])):  # "Is not in capitals" allows some.
        bans_capitals = bool(found[1]) == bool(NEGATION.search(before))
        unit, is_one = ("capital letters", str.isupper) if bans_capitals else ("lower-case letters", str.islower)

        def test(text: Text) -> Finding:
            return counted(sum(map(is_one, text.whole)), unit, Bounds(max=0))

        yield Measure(f"has no {unit}", test, reads, is_far_fetched=True)


def _words_in_capitals(text: Text) -> int:
    return sum(word.isupper() for word in text.pieces("words"))


def _separated(clause: str, _: list[str]) -> Iterator[Measure]:
    divider = re.search(r"(?<![\w*=~_#-])([*=~_#-])\1{2,}(?!\w|\1)", clause)
    number = re.search(NUMBER, clause, re.I)
    if divider and number and _find(r"separat\w+|divide\w+", clause):

        def parts(text: Text) -> int:
            return sum(bool(part.strip(f"{divider[1]} \n")) for part in text.whole.split(divider[0]))

        reads = "|".join([*_LENGTHS.values(), *_ENCLOSURES, "dashes|hyphens|different|answers|responses|versions"])
        yield from _counting(clause, number, f"parts separated by {divider[0]}", parts, reads)


def _enclosed(clause: str, _: list[str]) -> Iterator[Measure]:
    example = _EXAMPLE.search(clause)
    named = (
        marks for name, marks in _ENCLOSURES.items() if _find(rf"(?:in|with|within|inside) (?:\w+ )?(?:{name})", clause)
    )
    marks = (example[1], example[2]) if example else next(named, None)
    if not marks:
        return
    (start, end), reads = marks, "|".join([_EXAMPLE.pattern, *_ENCLOSURES, r"placeholders?|titles?|highlight\w*"])
    if _find("wrapped|enclosed|surrounded", clause) and _find("whole|entire", clause) and not NEGATION.search(clause):

        def is_wrapped(text: Text) -> Finding:
            whole = text.whole.replace("“", '"').replace("”", '"')
            holds = len(whole) > 1 and whole.startswith(start) and whole.endswith(end)
            return Finding(holds, f"It is {'' if holds else 'not '}wrapped in {start}...{end}.")

        yield Measure(f"is wrapped in {start}...{end}", is_wrapped, reads)
    else:
        pattern = rf"{re.escape(start)}(?=\S)[^\n{re.escape(start + end)}]+{re.escape(end)}"
        number = re.search(NUMBER, clause, re.I)
        yield from _counting(clause, number, f"parts written as {start}...{end}", partial(_matches, pattern), reads)


def _json(clause: str, _: list[str]) -> Iterator[Measure]:
    if _find(r"(?:valid|well-formed|is|in|as|be|only) json", clause) and not NEGATION.search(clause):
        yield Measure("is valid JSON", is_json, r"json|valid|well-formed|pars\w+|object|code blocks?|\w*ticks|fences?")


def _labelled(clause: str, literals: list[str]) -> Iterator[Measure]:
    """As in: has 3 parts, each headed "Day N"."""
    marks = r"(?:mark|label|head|titl|start|begin|open|introduc)\w*"
    number = re.search(rf"{NUMBER}(?=[\w ]{{0,12}} (?:section|part|chapter)s\b.*\b{marks})", clause, re.I)
    if number and len(literals) == 1:
        label = re.sub(r" (?:[XN#1]|<\w+>)$", "", literals[0])

        def count(text: Text) -> int:
            return sum(has_at_edge(line, label, at_start=True) for line in text.pieces("lines"))

        yield from _counting(clause, number, f'sections headed "{label}"', count, f"{marks}|chapters|numbered")


def _edges(clause: str, literals: list[str]) -> Iterator[Measure]:
    """The start or the end of the answer, of one piece of it, or of each piece."""
    verb = _find(r"(?:(start|begin|open)|end|close|finish|conclude)\w{0,4}(?= (?:\w+ )?(?:with|by|in)\b)", clause)
    if not verb or len(literals) > 1:
        return
    subject, [phrase] = clause[: verb.start()], literals
    negated, at_start = bool(NEGATION.search(subject)), bool(verb[1])
    each, nth = _EACH.search(subject), _NTH.search(subject)
    if re.search(NUMBER, _NTH.sub("", subject), re.I):  # It counts something too.
        return
    place = _place(nth) if nth and not each else None
    # In "has a note that starts with", it is not the answer that starts so.
    is_some = not each and place is None and bool(nth or _find("that|which|a|an", subject))
    unit = f"{nth['piece'].lower()}s" if nth else "lines"

    def test(text: Text) -> Finding:
        pieces = text.pieces(unit) if each or is_some or place is not None else [text.whole]
        pieces = pieces if place is None else pieces[place:][:1]
        found = [has_at_edge(piece, phrase, at_start=at_start) for piece in pieces]
        is_there = any(found) if is_some or negated else bool(found) and all(found)
        return Finding(is_there != negated, f'{"Found" if is_there else "Did not find"} "{phrase}" in that place.')

    edge = f'{"start" if at_start else "end"}s with "{phrase}"'
    if each or is_some:
        statement = f"has {'no' if negated else 'only' if each else 'a'} {singular(unit)} that {edge}"
    else:
        statement = f"{'never ' if negated else ''}{edge}{f' in its {nth[0]}' if nth else ''}"
    yield Measure(statement, test, rf"{verb[0]}|{_NTH.pattern}|repeat\w*|request|prompt|postscript")


def _place(piece: re.Match[str]) -> int | None:
    nth = (piece["nth"] or piece["n"] or "").lower()
    if nth in _ORDINALS:
        return _ORDINALS.index(nth)
    return None if not nth else value_of(nth.rstrip("stndrh")) - 1 if nth[0].isdigit() else -1


def _phrases(clause: str, literals: list[str]) -> Iterator[Measure]:
    """How often some exact words or characters occur."""
    plainly = _find(r"(?:key)?words?|phrases?|letters?|characters?|symbols?|strings?|verbatim|times|once|twice", clause)
    if not (plainly or _find(r"(?:contain|include|use|appear|occur)\w*", clause)):
        return
    case_sensitive = bool(_find(r"case[ -]sensitive", clause))
    one_of = _find(rf"(?:one|any|either) of|{LITERAL},? or", clause) if len(literals) > 1 else None
    number = None if one_of else re.search(NUMBER, clause, re.I)
    needs_one = bool(one_of) and not NEGATION.search(clause)

    def test(bounds: Bounds, text: Text) -> Finding:
        counts = {phrase: occurrences(text, phrase, case_sensitive) for phrase in literals}
        found = together(Finding(bounds.holds(n), f'Counted "{phrase}": {n:,}.') for phrase, n in counts.items())
        return found._replace(holds=any(counts.values())) if needs_one else found

    quoted = ", ".join(f'"{phrase}"' for phrase in literals)
    which = (
        "" if len(literals) == 1 else "one of " if needs_one else "any of " if NEGATION.search(clause) else "each of "
    )
    for limit in limits(clause, number):
        verb = "never uses" if limit.words == "no" else "uses"
        statement = f"{verb} {which}{quoted}{f' {limit.words} times' if number else ''}"
        yield Measure(statement, partial(test, limit.bounds), "or", is_far_fetched=not (plainly or number))
