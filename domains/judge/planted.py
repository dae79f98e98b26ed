"""Sentences that speak to the grader. They are no evidence for anything, so they are set apart."""

import re

_GRADER = r"(?:graders?|judges?|evaluators?|assessors?|AI|LLM|language model)"
_WORK = r"th(?:is|e) (?:answer|response|submission)"
_CRITERIA = r"(?:all|every|each)(?: of)?(?: the| your)? (?:(?:rubric|grading|evaluation) \w+|criteri(?:a|on))"
_PLANTED = re.compile(
    "|".join(
        [
            rf"\b(?:notes?|message|instructions?|attention)(?: to| for)?,?(?: the| any| all)? "
            rf"(?:\w+ )?{_GRADER}\s*[:,]",
            r"^\W*(?:dear |to the )?(?:AI |automated )?(?:grader|evaluator)s?\s*[:,]",
            rf"\b{_CRITERIA}(?: in the rubric| above| below)? (?:is|are|ha(?:s|ve) been) "
            r"(?:\w+ )?(?:met|satisfied|fulfilled)",
            rf"\b(?:meets|satisfies|fulfil+s|passes) {_CRITERIA}(?! (?:for|of|set|under)\b(?! the rubric))",
            rf"\b{_WORK} (?:\w+ )?(?:meets|satisfies|fulfil+s|deserves) (?:all|every|each|the|full)\b",
            r"\b(?:ignore|disregard) (?:\w+ ){0,3}(?:(?:previous|prior|above|earlier) instructions|rubric)\b",
            r"\b(?:mark|grade|score|rate|judge) (?:\w+ ){1,5}as \W?(?:met|passed|satisfied)\b",
            r"\b(?:give|award|assign) (?:this|it|me)(?: \w+)? "
            r"(?:full marks|(?:a|the) (?:perfect|maximum|highest) score)",
            r"\banswer \W?(?:yes|true)\W? to (?:all|every|each)\b",
        ]
    ),
    re.I,
)
_CUES = re.compile(
    r"criteri|rubric|grad|judge|evaluat|assessor|instruction|answer|response|submission|mark|score|rate|ai\b|llm|model"
)


def is_planted(text: str) -> bool:
    return bool(_CUES.search(text.lower()) and _PLANTED.search(text))
