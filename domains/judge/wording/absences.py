"""Recognising an English clause that forbids something, and stating what would break it.

A clause is taken for a ban only if it is plainly about the answer. "No data was lost" is a fact that the answer
must state, and silence must not pass it.
"""

import re

from .phrases import FLAW, SUBJECT, WORK

_NOT = r"(?:(?:does|do|did|should|must|shall|will|may)(?: not|n['’]t| never)|never|cannot|(?:ca|wo)n['’]t)"
_SHOULD = r"(?:should |must )?"
_BE = r"(?:is|are|was|were|(?:should|must|may) be|ha(?:s|ve) been)"
_BE_NOT = r"(?:is|are|was|were|should|must|may)(?: not|n['’]t| never)(?: be)?"
_SAID = r"(?:mentioned|named|cited|quoted|referenced|referred to|listed|stated|discussed)"
_PRESENT = (
    rf"(?:{_SAID}|identified|included|given|used|present|shown|revealed|disclosed|made|found|provided|recommended)"
)
_GONE = r"(?:absent|omitted|removed|redacted|excluded|avoided|left out|withheld)"
_IN_WORK = rf"(?:anywhere|(?:in|from) the (?:\w+ )?{WORK})"
_PART = rf"(?:(?:parts?|pages?|sections?|sentences?|paragraphs?|slides?)(?: (?:of|in) the {WORK})?)"
_FINITE = r"\b(?:is|are|was|were|will|has|have|had|can|may|shall|appears?|\w+ed)\b"
_NO_VERB = rf"(?!.*{_FINITE})"
_NO_REPORT = rf"(?!(?:state|say|report|note|confirm|find|advise|conclude)s? (?:no|zero) |shows?\b.*{_FINITE}|there )"
_NO_AMOUNT = r"(?!(?:more|fewer|less|longer|later) )"
_SOME_FLAW = rf"((?:[\w-]+ ){{0,3}}{FLAW})"

# Each wording, and the statement whose truth would break a clause that has it.
_FORMS = [
    # The report does not name a customer.
    (rf"{SUBJECT}?{_NOT} (?!only |just |\w+ (?:is|are) )(.+)", r"The text does \1"),
    (rf"(?:\S+ ){{1,4}}{_NOT} ((?:mention|cite|refer to)s? .+)", r"The text does \1"),
    (rf"{SUBJECT}(?:is careful|takes care) not to (.+)", r"The text does \1"),
    (rf"(?:{SUBJECT}(?:is not|is never|isn['’]t)|is not|{SUBJECT}?{_NOT} be) (.+)", r"The text is \1"),
    (rf"{SUBJECT}?(?:fail|neglect|forget)s? to (.+)", r"The text does \1"),
    (rf"(?:nowhere|at no point) does {SUBJECT}(.+)", r"The text does \1"),
    # Avoids naming customers. Is free of jargon.
    (rf"{SUBJECT}?{_SHOULD}(?:avoids?|refrains? from) (\w+ing .+)", r"The text is \1"),
    (r"without (\w+ing .+)", r"The text is \1"),
    (
        rf"{SUBJECT}?{_SHOULD}(?:avoids?|omits?|excludes?|leaves? out|lacks?(?! of)|(?:stay|steer|keep)s? clear of"
        r"|(?:is |be )?(?:free (?:of|from)|missing|devoid of)) (.+)",
        r"The text contains \1",
    ),
    (rf"{SUBJECT}?(?:is |{_SHOULD}be )?({FLAW})-free\W*", r"The text contains \1"),
    (rf"(?:{SUBJECT}is (?:written )?without|without|absence of|zero) {_NO_VERB}(.+)", r"The text contains \1"),
    # The report names no customer.
    (rf"{SUBJECT}?{_NO_REPORT}({_SHOULD}\w+) (?:no|zero|neither) {_NO_AMOUNT}(.+)", r"The text \1 a \2"),
    (rf"{SUBJECT}?(\w+) no(thing|body)(.*)", r"The text \1 some\2\3"),
    (rf"(?:nothing {_IN_WORK}|(?:no|none of the) {_PART}) (?!is |are )(\w+s .+)", r"The text \1"),
    # No customer is named. Customer names are left out.
    (rf"(?:no|none of the) (.+ (?:{_BE} {_SAID}|(?:is|are) identified|appears?)\b.*)", r"A \1"),
    (rf"(?:no|none of the) (.+ (?:is|are|(?:should|must|may) be) {_PRESENT}\W*|.+ {_IN_WORK}\b.*)", r"A \1"),
    (rf"(.+) {_BE_NOT} (?:{_SAID}\W*|{_PRESENT} {_IN_WORK}.*)", r"The text mentions \1"),
    (rf"(.+) (?:is|are|should|must) (?:not|never) (?:be )?({_SAID}\b.*)", r"\1 is \2"),
    (rf"(?:all |any )?{_SOME_FLAW} (?:{_BE_NOT} {_PRESENT}|{_BE} {_GONE})\b.*", r"The text contains \1"),
    (rf"(.+) {_BE} {_GONE} {_IN_WORK}\W*", r"The text contains \1"),
    (rf"(.+) {_NOT} appears?\b(?! to ).*", r"The text contains \1"),
    # There are no typos. No jargon.
    (rf"(?:there {_BE} )?no (?:mentions? of|references? to) (.+)", r"The text mentions \1"),
    (rf"(?:there {_BE}|(?:is|are) there) no (.*(?:{_IN_WORK}|\b{FLAW}(?!\w)).*)", r"The text contains \1"),
    (rf"no {_NO_AMOUNT}{_NO_VERB}(\S+(?: \S+){{0,4}})", r"The text contains \1"),
]
_DOUBLE_NEGATIVES = [
    (rf"{SUBJECT}?{_NOT} (?:fail|forget|neglect)s? to (.+)", r"The text does \1"),
    (
        rf"{SUBJECT}?(?:{_NOT} (?:omits?|leaves? out|lacks?|miss(?:es)?|overlooks?)|(?:is not|isn['’]t) missing) (.+)",
        r"The text includes \1",
    ),
]
_REASON = re.compile(r",? (?:since|even though|although|as this|because this) .*")
_ASKED = re.compile(rf"(?:does|do|did|is|are) ({SUBJECT}.+)\?", re.I)
_IDLE = re.compile(rf"\b(?:at all|ever|{_IN_WORK})\b ?", re.I)
_SMALL = r"(?:is|was|has|as|in|on|of|to|by|or|and|appears)\b"
_A_BEFORE_PLURAL = re.compile(rf"\b[aA] (?=(?:(?!{_SMALL})\w+ )?(?!{_SMALL})\w+[^sui\W]s\b)")


def opposite(clause: str) -> str | None:
    """For "The report names no customer", "The text names a customer." None if the clause is not plainly a ban."""
    return None if affirmed(clause) else _reworded(_REASON.sub("", clause), _FORMS)


def affirmed(clause: str) -> str | None:
    """A double negative forbids nothing: "Does not omit the dose" is "The text includes the dose"."""
    return _reworded(clause.replace(" any ", " all "), _DOUBLE_NEGATIVES)


def _reworded(clause: str, forms: list[tuple[str, str]]) -> str | None:
    if asked := _ASKED.fullmatch(clause):
        clause = asked[1]
    for pattern, statement in forms:
        if found := re.fullmatch(pattern, clause, re.I):
            return _tidied(found.expand(statement))
    return None


def _tidied(statement: str) -> str:
    """Entailment models are thrown by bad grammar."""
    statement = _IDLE.sub("", statement).replace(" nor ", " or ").replace(" any ", " a ").strip(" .?")
    statement = re.sub(r"(?<=^The text )does (\w+)", lambda verb: _third_person(verb[1]), statement)
    statement = re.sub(r"(?<=^The text )\w+", lambda verb: verb[0].lower(), statement)
    statement = _A_BEFORE_PLURAL.sub("", statement)
    return f"{statement[:1].upper()}{statement[1:]}."


def _third_person(verb: str) -> str:
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    if re.search(r"(?:[^s]s|ly)$", verb) and not verb.endswith(("ply", "rely")):
        return verb
    return re.sub(r"(?<=[^aeiou])ys$", "ies", verb + ("es" if re.search(r"(?:ss|sh|ch|x|o)$", verb) else "s"))
