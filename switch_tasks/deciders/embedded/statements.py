"""An entailment model checks plain statements, so questions and lead-ins are reworded into them."""

import re

from ...toolkit.sentences import sentences

SAYS = (
    r"(?:state|say|mention|note|explain|indicate|report|show|convey|specif(?:y|ie)|conclude|clarif(?:y|ie)|impl(?:y|ie)"
    r"|acknowledge|confirm|point|identif(?:y|ie)|warn|emphasi[sz]e|highlight|claim|assert|make|recogni[sz]e)s?"
    r"(?: out| clear)?"
)
_TEXT = (
    r"(?:response|answer|text|summary|report|document|agreement|contract|output|model|submission|deliverable|memo"
    r"|essay|letter|e-?mail|reply|article|passage|paper|note|assistant|presentation|deck|message)"
)
SPEAKER = rf"(?:(?:the|this) (?:\w+ )?{_TEXT} |{_TEXT} |it )"
_REPORTED = re.compile(rf"{SPEAKER}?(?:(?:should|must|does|\w+ly) )*{SAYS} (?:\w+ly )?that,? (.+)", re.I | re.S)
_LEAD_IN = re.compile(rf"(?i:{SPEAKER}|{SAYS}\b)[^:.]{{0,50}}:\s+([A-Z\d“\"$]\S*(?:\s+\S+){{2,}})", re.S)
_VERB_FIRST = re.compile(
    rf"(?:\w+ly )?(?:{SAYS}|(?:advise|ask|recommend|suggest|include|provide|give|list|describe|name|cite|discuss|offer"
    r"|contain|use|address|cover|define|propose|present|compare|calculate|encourage|tell|inform|urge|instruct)s?"
    r"|should|must) (?!(?:is|are|was|were|of|has|have)\b)",
    re.I,
)
_ASKS = re.compile(
    r"(is|are|was|were|do|does|did|has|have|had|can|could|will|would|shall|should|may|must) (.+)\?", re.I
)
_SUBJECT = re.compile(r"(?:(?:the|an?|this|that|these|those|any|one|each|every|all|its|their|our) )?\S+(?: [A-Z]\S*)*")
_DEFINES = re.compile(
    r"(?:(?:this is )?(?:met|true|satisfied) (?:if|when)|that is|in other words|this means(?: that)?)\W+", re.I
)
_ILLUSTRATES = re.compile(
    r"\(?(?:for (?:example|instance)|e\.g\.|examples?\b|such|this (?:\w+ )?includes?|note\b)", re.I
)


def statements_in(text: str) -> list[list[str]]:
    """What must all be true, each in one wording or more. Sentences that only give examples ask for nothing."""
    found: list[list[str]] = []
    for sentence in sentences(" ".join(text.split())):
        if found and (defined := _DEFINES.match(sentence)):
            found[-1].append(statement(sentence[defined.end() :].rpartition(": ")[2]))
        elif not (found and _ILLUSTRATES.match(sentence)):
            found.append([statement(sentence)])
    return found or [[text]]


def reported(sentence: str) -> str | None:
    """What a sentence such as "The reply says that it rained" reports, if anything."""
    said = _LEAD_IN.fullmatch(sentence) or _REPORTED.fullmatch(sentence)
    return said[1] if said else None


def statement(sentence: str) -> str:
    """ "Does the reply say that it rained?" becomes "It rained." """
    if asked := _ASKS.fullmatch(sentence):
        verb, rest = asked[1].lower(), asked[2]
        subject = _SUBJECT.match(rest)
        # Where the subject ends is a guess, and "do" is not needed.
        end = subject.end() if subject else 0
        sentence = rest if verb in ("do", "does", "did") else f"{rest[:end]} {verb}{rest[end:]}"
    if fact := reported(sentence):
        sentence = fact
    elif _VERB_FIRST.match(sentence):
        sentence = f"The text {sentence[0].lower()}{sentence[1:]}"
    return sentence[:1].upper() + sentence[1:] + ("" if sentence.endswith((".", "?", "!", '"', "”")) else ".")
