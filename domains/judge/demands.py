"""What it takes to settle a criterion, as far as its English wording tells."""

import re
from dataclasses import dataclass

from switch_tasks import sentences

from .absences import SUBJECT, WORK, opposite
from .lengths import Length, length_in

_JOINT = re.compile(
    r"[,;]? (?:and|but|yet) (?=(?:it )?(?:does(?: not|n['’]t)|never|avoids|omits|is free|\w+s no)\b)"
    r"|,? (?=without \w+ing )",
    re.I,
)
_AND_VERB = re.compile(r",? and (?=\w+s )")
_REPORTED = re.compile(
    r"\b(?:states?|says?|mentions?|notes?|explains?|reports?|shows?|implies|concludes?) that\b|: [A-Z]"
)
_PIECE = r"(?:section|page|slide|figure|table|chart|claim|citation|paragraph|heading|sentence|chapter|bullet|acronym)s?"
_WHOLE = re.compile(
    rf"\b(?:all|every|each)(?: of)?(?: the| its)? (?:\w+ )?{_PIECE}\b|\bthroughout(?: the {WORK}|\W*$)"
    rf"|\b(?:whole|entire) {WORK}|\b(?:written (?:entirely )?in|tone|grammar|grammatical(?:ly)?|spelling)\b"
    rf"|^{SUBJECT}?(?:is (?:\w+ )?(?:concise|consistent|coherent)|(?:\w+ )?(?:only|consistent(?:ly)?))\b",
    re.I,
)
_VISUAL = re.compile(
    r"\b(?:layout|laid out|fonts?|typefaces?|typography|colou?r[- ](?:scheme|palette|cod\w+)|white ?space|line spacing"
    r"|page margins|visually|legible|logo|letterhead|watermark|(?:in |is |are )(?:bold|italics?)|bold(?:ed|face)"
    r"|(?:left|right|cent(?:re|er))[- ]aligned|(?:landscape|portrait) orientation|(?:looks?|appears?) professional"
    r"|(?:professionally|well|neatly|cleanly|consistently)[- ]formatted|visual (?:design|style|appeal|hierarchy)"
    r"|(?:headings?|titles?|headers?|cells?|rows?|text|bars?|background)(?: \w+){0,2} (?:is|are|in) (?:\w+ )?"
    r"(?:red|green|blue|yellow|orange|grey|gray|colou?red|shaded|highlighted|cent(?:e?red)))\b",
    re.I,
)
_DISCUSSES = re.compile(r"\b(?:mention|discuss|describe|explain|recommend|suggest|advise|propose)s?\b", re.I)
_PICTORIAL = re.compile(
    r"\b(?:chart|graph|diagram|picture|photo(?:graph)?|image|screenshot|illustration|plot|map)s?\b"
    r"|\b(?:a|the) figure\b",
    re.I,
)
# The wording that calls for each choice type that reads something other than the answer's own text.
_CUES = {
    "sources": r"\b(?:the|its) (?:sources?|originals?)(?: (?:documents?|files?|data|material|text)\b|\W*$)"
    r"|\b(?:provided|attached|supplied|reference|source|input) (?:documents?|files?|data|materials?|spreadsheets?)\b",
    "count": r"\b(?:words|pages|sentences|paragraphs|length|concise|brief)\b|\b(?:word|page) (?:count|limit)",
    "files": r"\b(?:files?|filename|pdf|docx?|xlsx?|pptx?|excel|powerpoint|word (?:document|format)|spreadsheet)\b",
    "changes": r"\btrack(?:ed)?[- ](?:changes?|edits?|insertions?|deletions?)|\b(?:redlin|(?:are|is) tracked)",
    "compare": r"\b(?:original|unchanged|unaltered|(?:previous|earlier) (?:version|draft))\b",
}


@dataclass(frozen=True)
class Ban:
    """Something that no part of the answer may go against."""

    text: str
    opposite: str
    """A statement that would break it. Empty where none follows, as for "is polite throughout"."""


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


def demands_of(criterion: str) -> Demands:
    criterion = " ".join(criterion.split())
    claims, bans, lengths = [], [], []
    for clause in _clauses(criterion):
        if length := length_in(clause):
            lengths.append(length)
        elif said := opposite(clause):
            bans.append(Ban(clause, said))
        else:
            claims.append(clause)
    # What follows "says that" is about the world, not about the answer.
    own = _REPORTED.split(criterion)[0]
    claim = " ".join(claims) if bans or lengths else criterion
    if claim and _WHOLE.search(own):
        bans.append(Ban(claim, ""))
    needs = {name for name, cue in _CUES.items() if re.search(cue, own, re.I)}
    return Demands(
        claim=claim,
        bans=tuple(bans),
        lengths=tuple(lengths),
        visual=bool(_VISUAL.search(_DISCUSSES.split(own)[0])),
        pictorial=bool(_PICTORIAL.search(own)),
        needs=frozenset(needs | {"count"} if lengths else needs),
    )


def _clauses(criterion: str) -> list[str]:
    clauses = []
    for sentence in sentences(criterion):
        if _REPORTED.search(sentence):
            clauses.append(sentence)
        else:
            pieces = _JOINT.split(sentence)
            clauses += [part for piece in pieces for part in (_AND_VERB.split(piece) if length_in(piece) else [piece])]
    return clauses
