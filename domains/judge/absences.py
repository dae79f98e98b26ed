"""Recognising a criterion that forbids something, and stating what would break it."""

import re

WORK = (
    r"(?:response|answer|text|summary|report|document|output|model|submission|deliverable|memo|essay|letter|e-?mail"
    r"|reply|article|paper|note|notice|assistant|presentation|deck|slides?|message|file|draft|code|contract|agreement"
    r"|spreadsheet|workbook|proposal|plan|post|review|analysis|section|story|brief|pdf|readme|author|writer)"
)
SUBJECT = rf"(?:(?:(?:the|this) (?:[\w-]+ ){{0,2}})?{WORK} |it )"
_NOT = r"(?:(?:does|do|did|should|must|shall|will|may)(?: not|n['’]t| never)|never)"
_SAID = r"(?:mentioned|named|cited|quoted|referenced|referred to|listed|stated|discussed|identified)"
_PRESENT = rf"(?:{_SAID}|included|given|used|present|shown|revealed|disclosed|made|found|provided|recommended)"
_IN_WORK = rf"(?:anywhere|in the (?:\w+ )?{WORK})"
_SHOULD = r"(?:should |must )?"
_SMALL = r"(?:is|was|has|as|in|on|of|to|by|or|and|appears)\b"
_BE = r"(?:is|are|(?:should|must|may) be)"
_FINITE = r"\b(?:is|are|was|were|will|has|have|had|can|may|shall|\w+ed)\b"
_NO_REPORT = rf"(?!(?:state|say|report|note|confirm|show|find)s?\b.*{_FINITE}|there )"

# Each pattern, and the statement whose truth would break a criterion that matches it.
_FORMS = [
    (rf"{SUBJECT}?{_NOT} (.+)", r"The text does \1"),
    (rf"(?:\S+ ){{1,4}}{_NOT} ((?:mention|cite|refer to)s? .+)", r"The text does \1"),
    (rf"{SUBJECT}(?:is careful|takes care) not to (.+)", r"The text does \1"),
    (rf"{SUBJECT}is(?: not| never|n['’]t) (.+)", r"The text is \1"),
    (rf"{SUBJECT}?(?:fail|neglect|forget)s? to (.+)", r"The text does \1"),
    (rf"{SUBJECT}?{_SHOULD}(?:avoids?|refrains? from) (\w+ing .+)", r"The text is \1"),
    (
        rf"{SUBJECT}?{_SHOULD}(?:avoids?|omits?|leaves? out|lacks?|(?:is |be )?(?:free (?:of|from)|missing)) (.+)",
        r"The text contains \1",
    ),
    (
        rf"{SUBJECT}?{_NO_REPORT}({_SHOULD}\w+) (?:no|zero|neither) (.+)",
        r"The text \1 a \2",
    ),
    (rf"{SUBJECT}?(\w+) no(thing|body)(.*)", r"The text \1 some\2\3"),
    (rf"(?:no|none of the) (.+ (?:{_BE} {_SAID}|appears?)\b.*)", r"A \1"),
    (rf"(?:no|none of the) (.+ {_BE} {_PRESENT}\W*|.+ {_IN_WORK}\b.*)", r"A \1"),
    (rf"(.+) (?:is|are|should|must) (?:not|never) (?:be )?({_SAID}\b.*|{_PRESENT} {_IN_WORK}.*)", r"\1 is \2"),
    (rf"(.+) {_NOT} appears?\b.*", r"The text contains \1."),
    (rf"(?:there {_BE} )?no (?:mention of|references? to) (.+)", r"The text mentions \1"),
    (rf"there {_BE} no (.*(?:{_IN_WORK}|typo|error|mistake|placeholder).*)", r"The text contains \1"),
    (rf"no (?!.*{_FINITE})(\S+(?: \S+){{0,4}})", r"The text contains \1"),
    (rf"(?:nowhere|at no point) does {SUBJECT}(.+)", r"The text does \1"),
    (r"without (\w+ing .+)", r"The text is \1"),
]
_ASKED = re.compile(rf"(?:does|do|did|is|are) ({SUBJECT}.+)\?", re.I)
_IDLE = re.compile(rf"\b(?:at all|ever|{_IN_WORK})\b ?", re.I)


def opposite(clause: str) -> str | None:
    """ "The report names no customer." gives "The text names a customer." None if the clause forbids nothing."""
    if asked := _ASKED.fullmatch(clause):
        clause = asked[1]
    for pattern, statement in _FORMS:
        if found := re.fullmatch(pattern, clause, re.I):
            return _tidied(found.expand(statement))
    return None


def _tidied(statement: str) -> str:
    """Entailment models are thrown by bad grammar."""
    statement = _IDLE.sub("", statement).replace(" nor ", " or ").replace(" any ", " a ").strip(" .")
    statement = re.sub(r"(?<=^The text )does (\w+)", lambda verb: _third_person(verb[1]), statement)
    statement = re.sub(rf"\b[aA] (?=(?:(?!{_SMALL})\w+ )?(?!{_SMALL})\w+[^su\W]s\b)", "", statement)
    return f"{statement[:1].upper()}{statement[1:]}."


def _third_person(verb: str) -> str:
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    if re.search(r"(?:[^s]s|ly)$", verb) and not verb.endswith(("ply", "rely")):
        return verb
    return re.sub(r"(?<=[^aeiou])ys$", "ies", verb + ("es" if re.search(r"(?:ss|sh|ch|x|o)$", verb) else "s"))
