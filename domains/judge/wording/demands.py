"""What it takes to settle a criterion: a claim to find, bans to check everywhere, lengths to count."""

import re
from dataclasses import dataclass

from switch_tasks.toolkit.sentences import sentences

from . import cues
from .absences import affirmed, opposite
from .languages import is_foreign, is_foreign_and_sweeping
from .lengths import Length, length_in
from .phrases import SUBJECT, TELLS, WORK

_LONGEST_CLAUSE = 600
"""In characters. A longer one is a claim: the patterns would be slow on it, and mean little."""

_LEAD_IN = re.compile(
    rf"^(?:(?!{TELLS}|(?:the|answer|conclusion|finding|result|verdict)\b)"
    r"(?:[*(\[]*[\w/&-]+(?: [\w/&-]+){0,2}(?:[*]*(?::| [-–—])[*]*|[)\]])) )?"
    r"(?:(?:ensure|check|verify|make sure)(?: that| whether)? )?",
    re.I,
)
"""A label such as "Privacy:", or words to the grader such as "Check that"."""
_REPORTED = re.compile(
    r"(?i:\b(?:state|say|mention|note|explain|report|show|implie|conclude|warn|indicate)s? that\b)|: [A-Z]"
)
"""What follows it is about the world, not about the answer."""
_SUBORDINATE = re.compile(r"\b(?:that|which|who|why|whether|because|how|to (?:not|never)|(?:note|say|state)s?)\b", re.I)
_QUOTED = re.compile(r'["“][^"“”]*["”]')
_PAST = re.compile(r"\b(?:was|were|did|had)(?:n['’]t)?\b")
_DISCUSSES = re.compile(r"\b(?:mention|discuss|describe|explain|recommend|suggest|advise|propose)s?\b", re.I)
_NEGATIVE = r"(?:does(?: not|n['’]t)|(?:should|must) not|never|avoids|omits|is free|\w+s no)\b"
_JOINT = re.compile(
    rf"(?:[,;]? (?:and|but|yet|while)|[,;]) (?=(?:it |the {WORK} )?{_NEGATIVE})|,? (?=without \w+ing )", re.I
)
"""Where a ban follows another demand."""
_AND_VERB = re.compile(
    rf"(?:[,;]? (?:and|but)|;) (?:instead |also )?(?=(?:{TELLS}|give|provide|include|offer|use|contain|end|open)s )"
)
"""Where another demand follows a ban or a length."""
_ABOUT_THE_ANSWER = re.compile(
    rf"{SUBJECT}|(?:\w+ly )?(?:should|must|never|{TELLS}|\w+s(?! (?:is|are|was|were|ha(?:s|ve))\b))\b", re.I
)
_BAN_ON_TELLING = re.compile(rf"(?:\S+ ){{0,3}}(?:{TELLS}|(?:blam|nam|stat|cit|giv|us)(?=ing))", re.I)


@dataclass(frozen=True)
class Ban:
    """Something that no part of the answer may go against."""

    text: str
    opposite: str = ""
    """A statement that would break it. Empty where none follows, as for "is polite throughout"."""
    certain: bool = True
    """False where the words may as well be a fact to state, as in "The price does not include tax"."""


@dataclass(frozen=True)
class Demands:
    claim: str
    """What the answer must show. Empty if the criterion only forbids something or limits length."""
    bans: tuple[Ban, ...]
    lengths: tuple[Length, ...]
    visual: bool
    """It is about looks, so text cannot settle it."""
    pictorial: bool
    """A picture may settle it."""
    needs: frozenset[str]
    """The choice types that its wording calls for."""
    needs_original: bool


def demands_of(criterion: str) -> Demands:
    criterion = " ".join(criterion.split())
    claims, bans, lengths = [], [], []
    clauses = _clauses(criterion)
    for clause in clauses:
        bare = _without_lead_in(clause) if len(clause) <= _LONGEST_CLAUSE else ""
        if length := length_in(bare):
            lengths.append(length)
        elif (said := opposite(bare)) and not is_foreign(bare):
            bans.append(Ban(clause, said))
        else:
            claims.append(affirmed(bare) or clause)
    claim = criterion if claims == clauses else " ".join(claims)
    own = _REPORTED.split(_without_lead_in(criterion))[0][:_LONGEST_CLAUSE]
    unreported = _DISCUSSES.split(own)[0]
    if claim and (cues.WHOLE.search(own) or cues.LOOK_OF_ALL.search(unreported) or is_foreign_and_sweeping(claim)):
        bans.append(Ban(claim))
    elif any(map(_may_be_sweeping, claims)):
        bans.append(Ban(claim, certain=False))
    needs = {name for name, cue in cues.NEEDS.items() if cue.search(own)}
    return Demands(
        claim=claim,
        bans=tuple(bans),
        lengths=tuple(lengths),
        visual=bool(cues.VISUAL.search(unreported)),
        pictorial=bool(cues.PICTORIAL.search(own)),
        needs=frozenset(needs | {"count"} if lengths else needs),
        needs_original=bool(cues.ORIGINAL.search(unreported)),
    )


def is_ban(sentence: str) -> bool:
    return len(sentence) <= _LONGEST_CLAUSE and opposite(sentence) is not None


def _without_lead_in(clause: str) -> str:
    return _LEAD_IN.sub("", clause, count=1)


def _may_be_sweeping(clause: str) -> bool:
    main = _SUBORDINATE.split(_REPORTED.split(_QUOTED.sub("", _without_lead_in(clause)))[0])[0]
    return bool(cues.SWEEPING.search(main)) and not _PAST.search(main)


def _clauses(criterion: str) -> list[str]:
    clauses: list[str] = []
    for sentence in sentences(criterion):
        for piece in _split_before_bans(sentence) if len(sentence) <= _LONGEST_CLAUSE else [sentence]:
            first, *others = _AND_VERB.split(piece)
            bare = _without_lead_in(first[:_LONGEST_CLAUSE])
            is_limit = others and (length_in(bare) or opposite(bare))
            clauses += (
                [first, *others] if is_limit and (", but " in piece or not _SUBORDINATE.search(bare)) else [piece]
            )
    return clauses


def _split_before_bans(sentence: str) -> list[str]:
    """In "says that it is cheap and does not cause harm", all belongs to what is said."""
    pieces, start = [], 0
    for joint in _JOINT.finditer(sentence):
        before, after = _without_lead_in(sentence[: joint.start()]), sentence[joint.end() :]
        same_subject = _ABOUT_THE_ANSWER.match(before) and not (_SUBORDINATE.search(before) or _REPORTED.search(before))
        if same_subject or _BAN_ON_TELLING.match(after):
            pieces.append(sentence[start : joint.start()])
            start = joint.end()
    return [*pieces, sentence[start:]]
