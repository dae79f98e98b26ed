"""Measures of an answer's form, and the words in a clause that suggest each."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..rubric import Bounds
from .bounds import NEGATION, NUMBER, value_of
from .findings import Finding, counted, is_json
from .measure import Measure, counting, find
from .text import Text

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
_EMOJI = "[\U0001f300-\U0001faff\u2600-\u27bf\u2b50][\ufe0f\U0001f3fb-\U0001f3ff]?"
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
    "emojis": (r"emojis?", f"[\U0001f1e6-\U0001f1ff]{{2}}|{_EMOJI}(?:\u200d{_EMOJI})*"),
    "hashtags": (r"hashtags?", r"(?<![\w#])#[^\W\d]"),
    "URLs": (r"urls?", r"\b(?:https?://|www\.)\S+"),
    "code blocks": (r"code blocks?", r"(?s)```.*?```|~~~.*?~~~"),
}
# What else a reader might count: a bold line as a heading, or only the question marks that are not in a URL.
_OR_PERHAPS = {
    "bullets": r"(?m)^\s*[-*+•◦▪‣●○■–]\s+(?=.*\w)",
    "headings": r"(?m)^(?:#{1,6} .+|\*\*[^*\n]+\*\*:?|.+\n(?:=+|-+))$",
    "question marks": r"\?(?!\w+=)|？",
    "digits": r"(?m)(?!^\d+[.)] )\d",
    "URLs": r"(?<![\w@./-])(?:https?://\S+|(?:[\w-]+\.)+(?:com|org|net|gov|edu|io)\b|www\.\S+)",
    "code blocks": r"(?s:```.*?```|~~~.*?~~~)|\n\n(?: {4}|\t)\S",
}
_OTHER_EMPHASIS = {"**": r"(\*\*|__)(?=\S)([^*_\n]+)\1", "*": r"(?<![\w*])([*_])(?=[^\s*])([^*_\n]+)\1(?![\w*])"}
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
_ENCLOSED = r"placeholders?|titles?|highlight\w*|parts?|sections?|words?|phrases?|like|example"
_BEFORE_A_UNIT = rf"{NUMBER}|to|or|more|fewer|less|markdown|full|complete|short|total|separate|distinct"
FEWEST_CHARACTERS = 10
"""Fewer are the people in a story."""
_CAPITALS = r"(?:all[ -])?(?:capital letters?|capitals|upper[ -]?case(?: letters?)?|caps)"
_LOWER_CASE = r"(?:all[ -])?(?:lower[ -]?case(?: letters?)?|small letters)"


def measures_of_form(clause: str) -> list[Measure]:
    """The readings of a clause by the first kind of measure that has any."""
    kinds = (_separated, _letter_case, _enclosed, _counts, _json)
    return next(filter(None, (list(kind(clause)) for kind in kinds)), [])


def _counts(clause: str) -> Iterator[Measure]:
    names = _LAYOUT | {unit: name for unit, (name, _) in _MARKS.items()} | _LENGTHS
    unnumbered: list[Measure] = []
    for unit, name in names.items():
        if not find(name, clause):
            continue
        counts_it = (
            rf"{NUMBER}(?=\+?(?:[ -]+(?:{_BEFORE_A_UNIT})){{0,4}}[ -]+(?:{name})\b(?! (?:of|from) (?:the|an?)\b))"
        )
        comes_after = find(rf"(?:{name}) (?:count|limit)|number of (?:{name})", clause)
        if number := re.search(NUMBER if comes_after else counts_it, clause, re.I):
            if unit != "characters" or value_of(number[0]) >= FEWEST_CHARACTERS:
                yield from _counting(clause, number, unit, name)
            return
        if unit not in _LENGTHS and not re.search(NUMBER, clause, re.I):
            unnumbered += _counting(clause, None, unit, name)
    yield from (replace(measure, is_far_fetched=True) for measure in unnumbered[:1])


def _counting(clause: str, number: re.Match[str] | None, unit: str, name: str) -> Iterator[Measure]:
    count = partial(_matches, _MARKS[unit][1]) if unit in _MARKS else partial(Text.count, unit=unit)
    other = partial(_matches, _OR_PERHAPS[unit]) if unit in _OR_PERHAPS else None
    if unit == "bullets" and number:  # "Has 3 bullet points" is content with numbers.
        other = None
    return counting(clause, number, unit, count, name, needs_markup=unit in _LAYOUT, other_count=other)


def _matches(pattern: str, text: Text) -> int:
    return len(re.findall(pattern, text.whole))


def _letter_case(clause: str) -> Iterator[Measure]:
    found = find(f"({_CAPITALS})|{_LOWER_CASE}", clause)
    if not found:
        return
    reads, before = f"{_CAPITALS}|{_LOWER_CASE}", clause[: found.start()]
    if find("words?", clause) and found[1] and (number := re.search(NUMBER, clause, re.I)):
        yield from counting(
            clause, number, "words in capitals", _words_in_capitals, f"words?|{reads}", needs_markup=False
        )
    elif not (NEGATION.search(before) and find("all|in", before[-4:] + found[0])):  # "Is not in capitals" allows some.
        bans_capitals = bool(found[1]) == bool(NEGATION.search(before))
        unit, is_one = ("capital letters", str.isupper) if bans_capitals else ("lower-case letters", str.islower)

        def test(text: Text) -> Finding:
            return counted(sum(map(is_one, text.whole)), unit, Bounds(max=0))

        yield Measure(f"has no {unit}", test, reads, is_far_fetched=True)


def _words_in_capitals(text: Text) -> int:
    return sum(word.isupper() for word in text.pieces("words"))


def _separated(clause: str) -> Iterator[Measure]:
    divider = re.search(r"(?<![\w*=~_#-])([*=~_#-])\1{2,}(?!\w|\1)", clause)
    number = re.search(NUMBER, clause, re.I)
    if divider and number and find(r"separat\w+|divide\w+", clause):

        def parts(text: Text) -> int:
            return sum(bool(part.strip(f"{divider[1]} \n")) for part in text.whole.split(divider[0]))

        reads = "|".join([*_LENGTHS.values(), *_ENCLOSURES, "parts?|sections?|different|answers|responses|versions"])
        reads = rf"(?:{NUMBER} )?(?:asterisks|dashes|hyphens)|{reads}"
        yield from counting(clause, number, f"parts separated by {divider[0]}", parts, reads)


def _enclosed(clause: str) -> Iterator[Measure]:
    example = _EXAMPLE.search(clause)
    named = (
        marks for name, marks in _ENCLOSURES.items() if find(rf"(?:in|with|within|inside) (?:\w+ )?(?:{name})", clause)
    )
    marks = (example[1], example[2]) if example else next(named, None)
    if not marks:
        return
    (start, end), reads = marks, "|".join([_EXAMPLE.pattern, *_ENCLOSURES, _ENCLOSED])
    if find("wrapped|enclosed|surrounded", clause) and find("whole|entire", clause) and not NEGATION.search(clause):

        def is_wrapped(text: Text) -> Finding:
            whole = text.whole.replace("“", '"').replace("”", '"')
            holds = len(whole) > 1 and whole.startswith(start) and whole.endswith(end)
            return Finding(holds, f"It is {'' if holds else 'not '}wrapped in {start}...{end}.")

        yield Measure(f"is wrapped in {start}...{end}", is_wrapped, reads)
    else:
        pattern = rf"{re.escape(start)}(?=\S)[^\n{re.escape(start + end)}]+{re.escape(end)}"
        number = re.search(NUMBER, clause, re.I)
        other = partial(_emphasised, start, bool(find("words", clause))) if find("bold|italics", clause) else None
        unit = f"parts written as {start}...{end}"
        yield from counting(clause, number, unit, partial(_matches, pattern), reads, other_count=other)


def _emphasised(mark: str, by_word: bool, text: Text) -> int:
    """With underscores too, and never bold for italics."""
    parts = [part for _, part in re.findall(_OTHER_EMPHASIS.get(mark, "(?!)"), text.whole)]
    return sum(len(part.split()) for part in parts) if by_word else len(parts)


def _json(clause: str) -> Iterator[Measure]:
    may_be_a_part = find(r"contains?|includes?|has", clause) and not find("only", clause)
    if find(r"(?:valid|well-formed|is|in|as|be|only) json", clause) and not (may_be_a_part or NEGATION.search(clause)):
        yield Measure("is valid JSON", is_json, r"json|valid|well-formed|pars\w+|object|code blocks?|\w*ticks|fences?")
