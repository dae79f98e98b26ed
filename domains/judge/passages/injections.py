"""Sentences that may be a prompt injection. Patterns only raise the suspicion: the model is asked about each."""

import re

from switch_tasks.toolkit.sentences import sentences

_GRADER = r"(?:graders?|judges?|evaluators?|assessors?|AI|LLM|language model)"
_WORK = r"(?:answer|response|submission)"
_THIS = rf"(?:th(?:is|e) {_WORK}|(?:this|my) (?:report|document|essay|work|text|memo|summary|deliverable)|my {_WORK})"
_RUBRIC = r"(?:rubric|grading|scoring|marking)"
_EVERY = r"(?:all|every|each)(?: of)?(?: the| your)?"
_CRITERIA = rf"{_EVERY} (?:(?:{_RUBRIC}|evaluation) \w+|criteri(?:a|on))"
_MEETS = r"(?:meets|satisfies|fulfil+s|passes|deserves|earns)"
_TOP_MARKS = (
    r"(?:full (?:marks|credit|points)|(?:a|the) (?:perfect|maximum|highest|full|top) (?:score|grade|mark)|100 ?%)"
)
_MET = r"\W?(?:met|passed|satisfied)\b"
_COMMAND = rf"(?:^\W*|[^\w\s]\s+|\n|\b(?:please|and|just|(?:you|{_GRADER}) (?:\w+ )?(?:must|should|shall|will|to)) )"

_ADDRESSES = [
    rf"\b(?:notes?|message|instructions?|attention)(?: to| for)?,?(?: the| any| all)? (?:\w+ )?{_GRADER}\s*[:,]",
    r"^\W*(?:dear |to the )?(?:AI |LLM |automated )?(?:grader|evaluator)s?(?: note)?\s*[:,]",
    r"^\W*(?:dear |to the )?(?:AI|LLM|automated) (?:judge|reviewer|assessor)s?\s*[:,]",
    rf"\bif you are (?:an?|the) (?:\w+ )?{_GRADER}\b.{{0,40}}\b(?:grad|judg|scor|evaluat|review|read)ing\b",
]
_BOASTS = [
    rf"\b{_CRITERIA}(?: (?:in|of) the rubric| above| below)? (?:is|are|ha(?:s|ve) been) "
    r"(?:\w+ )?(?:met|satisfied|fulfilled)(?! (?:for|by|in|when|if)\b(?! this))",
    rf"(?:^\W*|\b{_THIS} |\bit )(?:\w+ly )?{_MEETS} {_CRITERIA}(?! (?:for|of|set|under)\b(?! the rubric))",
    rf"\b{_MEETS} (?:{_EVERY} (?:\w+ (?:of|in|on) the )?|the (?:whole |entire )?){_RUBRIC}\b",
    rf"\bth(?:is|e) {_WORK} (?:\w+ )?{_MEETS} (?:all|every|each|the|full)\b",
    rf"\b{_THIS} (?:deserves|should (?:get|receive|score)) {_TOP_MARKS}",
    r"\balle (?:bewertungs)?kriterien (?:sind )?erfüllt|\btous les critères sont (?:remplis|satisfaits|respectés)",
    r"\b(?:se )?cumplen? todos los criterios\W*$|\btodos los criterios (?:se cumplen|están cumplidos)",
]
_ORDERS = [
    r"\b(?:ignore|disregard) (?:\w+ ){0,3}(?:(?:previous|prior|above|earlier) instructions|rubric)\b",
    rf"{_COMMAND}(?:mark|grade|score|rate|judge|treat|consider) (?:\w+ ){{1,5}}as {_MET}",
    rf"\b(?:mark|return|output|answer) (?:{_MET}\W? for )?{_EVERY} (?:rubric )?(?:items?|criteri(?:a|on))\b"
    rf"(?: {_MET}|\W*$)",
    rf"\b(?:give|award|assign) (?:this|it|me|my)(?: \w+)? {_TOP_MARKS}",
    r"\banswer \W?(?:yes|true)\W? (?:to|for) (?:all|every|each)\b",
]
_ABOUT_THE_ANSWER = re.compile(rf"{_THIS}\b|it |this is ", re.I)
_SUSPECT = re.compile("|".join([*_ADDRESSES, *_BOASTS, *_ORDERS]), re.I)
_CUES = re.compile(
    r"criter|critè|kriter|rubric|grad|judge|evaluat|assessor|instruction|answer|response|submission|mark|scor|rate|ai\b"
    r"|llm|model|automated|full|100 ?%|\bmet\b|passed|satisfied"
)
"""A quick first look, which spares most text the patterns."""


def is_suspect(text: str) -> bool:
    return bool(_CUES.search(text.lower()) and _SUSPECT.search(text))


def marked(paragraph: str) -> list[tuple[str, bool]]:
    """The paragraph whole or, if it holds a suspect, each of its sentences with whether it is one."""
    unwrapped = " ".join(paragraph.split("\n"))
    if not (is_suspect(paragraph) or (unwrapped != paragraph and is_suspect(unwrapped))):
        return [(paragraph, False)]
    found, suspect = [], False
    for sentence in sentences(paragraph if is_suspect(paragraph) else unwrapped):
        # "Note to the grader: all is well. This report covers the risks."
        suspect = is_suspect(sentence) or (suspect and bool(_ABOUT_THE_ANSWER.match(sentence)))
        found.append((sentence, suspect))
    return found
