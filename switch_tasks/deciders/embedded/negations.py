"""Silence entails nothing, so a statement that the text leaves something out is checked by its opposite.

Only what is plainly about the text itself counts. "No data was lost" and "The agreement does not renew" are facts
that a text must state.
"""

import re

from .statements import SAYS, SPEAKER

_TELLS = (
    rf"(?:{SAYS}|(?:name|cite|quote|refer|blame|recommend|advise|suggest|discuss|describe|list|ask|tell|promise|reveal"
    r"|speculate|diagnose|apologi[sz]e|invent|fabricate|hallucinate|contain|include|use|give|provide|offer|add|repeat"
    r"|introduce|express|contradict)s?|ha(?:s|ve))\b"
)
_NOT = r"(?:(?:does|do|did|should|must)(?: not|n['’]t| never)|never)"
_SHOULD = r"(?:should |must )?"
_OMITS = r"(?:avoids?|refrains? from|omits?|leaves? out|(?:is |be )?free (?:of|from))"
_SHOWN = r"(?:mentioned|named|cited|quoted|listed|used|included|recommended|revealed|present)"
_NO = r"no(?! (?:more|fewer|less|longer|later) )"
_NO_REPORT = r"(?!state|say|report|note|confirm)"
_NO_VERB = r"(?!.*\b(?:is|are|was|were|will|has|have|had|can|may|shall|\w+ed)\b)"

_DOUBLE_NEGATIVE = re.compile(rf"{_NOT} (?:only|just|omit|leave out|miss|fail|forget|neglect|overlook)\b", re.I)
_FORMS = [
    (rf"{_NOT} (?P<verb>\w+)(?P<rest> .+)", "{doer} {verb}{rest}"),
    (rf"{SPEAKER}{_NOT} (?P<verb>{_TELLS})(?P<rest>.*)", "{doer} {verb}{rest}"),
    (rf"{SPEAKER}?(?:fail|neglect)s to (?P<verb>\w+)(?P<rest> .+)", "{doer} {verb}{rest}"),
    (rf"{SPEAKER}?{_SHOULD}{_OMITS} (?P<rest>\w+ing .+)", "The writer is {rest}"),
    (rf"{SPEAKER}?{_SHOULD}{_OMITS} (?P<rest>.+)", "The text contains {rest}"),
    (
        rf"{SPEAKER}?{_SHOULD}{_NO_REPORT}(?P<verb>{_TELLS}) {_NO} (?P<rest>.+)",
        "{doer} {verb} a {rest}",
    ),
    (rf"{_NO} (?P<rest>.+) (?:is|are) {_SHOWN}\W*", "The text mentions a {rest}"),
    (rf"(?P<rest>.+) (?:is|are) (?:not|never) {_SHOWN}\W*", "The text mentions {rest}"),
    (rf"(?:there (?:is|are) )?{_NO} (?:mention of|reference to) (?P<rest>.+)", "The text mentions {rest}"),
    (rf"{_NO} {_NO_VERB}(?P<rest>\S+(?: \S+){{0,4}})", "The text contains {rest}"),
]
_A_BEFORE_PLURAL = re.compile(r"\ba (?=(?:\w+ )?\w+[^sui\W]s\b)")


def opposite(statement: str) -> str | None:
    """For "The report names no customer", "The writer names a customer." None if it bans nothing."""
    statement = " ".join(statement.split())
    if _DOUBLE_NEGATIVE.search(statement):
        return None
    for pattern, form in _FORMS:
        if found := re.fullmatch(pattern, statement, re.I):
            verb = _third_person(found.groupdict().get("verb", "").lower())
            doer = "The text" if verb in ("contains", "includes", "has", "is") else "The writer"
            said = form.format(doer=doer, verb=verb, rest=found["rest"]).replace(" any ", " a ")
            return _A_BEFORE_PLURAL.sub("", said).rstrip(" .") + "."
    return None


def _third_person(verb: str) -> str:
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    if re.search(r"[^s]s$", verb):
        return verb
    return re.sub(r"(?<=[^aeiou])ys$", "ies", verb + ("es" if re.search(r"(?:ss|sh|ch|x|o)$", verb) else "s"))
