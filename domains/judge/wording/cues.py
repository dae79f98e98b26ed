"""The words which show that a criterion needs more than a few passages of the answer's text."""

import re

from .phrases import SUBJECT, WORK

_PIECE = (
    r"(?:section|page|slide|figure|table|chart|claim|citation|paragraph|heading|sentence|chapter|bullet|acronym|number"
    r"|date|amount|calculation|formula|reference|quot(?:e|ation)|link|statement|fact|information|recommendation|row"
    r"|column|cell|abbreviation|unit|source)s?"
)
_COLOUR = r"(?:red|green|blue|yellow|orange|gr[ae]y|colou?red|shaded|highlighted|cent(?:e?red)|underlined|bold)"
_LOOK_OF_ALL = (
    rf"layout(?! of the (?!{WORK}|page|table|chart|sheet))|laid out|fonts?|typefaces?|typography"
    r"|colou?r[- ](?:scheme|palette)|white ?space|line spacing"
    r"|(?:page|inch|cm|wide|narrow) margins|(?:single|double)[- ]spaced|\d+[- ]?(?:pt|point) (?:type|text)"
    r"|arial|calibri|times new roman"
    r"|visually|(?:il)?legible|(?:looks?|appears?) (?:professional|polished)|(?:un)?cluttered"
    r"|(?:professionally|well|neatly|cleanly|consistently)[- ]formatted"
    r"|visual (?:design|style|appeal|hierarchy)"
    r"|(?:overall|professional|consistent|clean|poor) formatting|formatting (?:is|and)|aesthetic\w*"
    r"|(?:text|labels?|content|elements?|tables?)(?: \w+){0,3} (?:cut off|clipped|overlap\w*|overflow\w*)"
    r"|schriftart\w*|seitenr[aä]nd\w*|mise en page|typographie|maquetaci[oó]n|tipograf[ií]a|impaginazione|opmaak"
    r"|lettertype|шрифт\w*|в[её]рстк\w+"
)
_LOOK_OF_A_PART = (
    r"colou?r[- ]cod\w+|(?:brand|\w+['’]s) colou?rs|logo|letterhead|watermark|in (?:bold|italics?)|italici[sz]ed"
    r"|(?:is|are) (?:bold|italic|underlined)|bold(?:ed|face)|(?:left|right|cent(?:re|er))[- ]aligned"
    r"|(?:landscape|portrait) orientation|(?:high|low)[- ]resolution|blurry|(?:tables?|cells?)(?: \w+){1,2} borders"
    rf"|(?:headings?|titles?|headers?|cells?|rows?|text|bars?|background|values?)(?: \w+){{0,2}} (?:is|are|in)"
    rf" (?:\w+ ){{0,2}}{_COLOUR}|(?:chart|graph|diagram|slide)s? (?:is|are) (?:easy to read|readable|clear)"
)

WHOLE = re.compile(
    rf"\b(?:all|every|each)(?: of)?(?: the| its)? (?:\w+ )?{_PIECE}\b|\bthroughout(?: the {WORK}|\W*$)"
    rf"|\b(?:whole|entire) {WORK}|\b(?:written (?:entirely )?in|tone(?! of the (?!{WORK}))|grammar)\b"
    r"|\b(?:grammatical(?:ly)?|spelling|anonymi[sz]ed|anonymous|de-identified)\b"
    r"|\bis in (?:English|French|German|Spanish)\b"
    rf"|^{SUBJECT}?(?:is (?:\w+ )?(?:concise|consistent|coherent|polite|professional|respectful|accurate|faithful)"
    r"|(?:\w+ )?(?:only|consistent(?:ly)?)|always|(?:contains|has|includes|uses|lists) (?:no more than|at most))\b",
    re.I,
)
"""It is plainly about all of the answer."""

SWEEPING = re.compile(
    r"\b(?:not(?! to\b| only\b)|no(?!-)|none|nothing|nobody|nowhere|never|neither|cannot|without|zero"
    r"|(?<!not )only|solely|always|exclusively|absent|absence|avoid(?:s|ed)|omit(?:s|ted)|exclude[sd]|redacted"
    r"|refuses|declines|free (?:of|from))\b|n['’]t\b|\w-free\b|^(?:all|every|each)\b",
    re.I,
)
"""It may be about all of the answer, or may be a fact that the answer should state."""

LOOK_OF_ALL = re.compile(rf"\b(?:{_LOOK_OF_ALL})\b", re.I)
"""It is about how every page looks."""

VISUAL = re.compile(rf"\b(?:{_LOOK_OF_ALL}|{_LOOK_OF_A_PART})\b|排版|字体|レイアウト|フォント|레이아웃|글꼴", re.I)

PICTORIAL = re.compile(
    r"\b(?:chart|graph|diagram|picture|photo(?:graph)?|image|screenshot|illustration|plot(?! of the)|(?<!road )map)s?\b"
    r"|\b(?:a|the) figure\b",
    re.I,
)

_COMPARES = (
    r"(?:match|agree|consistent|contradict|accura|faithful|support|found|present|appear|same|differ|beyond|based|align"
    r"|reflect|correspond|reconcile|traceable|are (?:not )?in|is (?:not )?in|taken from|drawn from)"
)
_SOURCE = (
    r"(?:(?:the|its) (?:sources?|originals?)(?: (?:documents?|files?|data|material|text|article)\b|\W*$)"
    r"|(?:provided|attached|supplied|reference|source|input) "
    r"(?:documents?|files?|data|materials?|spreadsheets?|report|article)\b)"
)
NEEDS = {
    name: re.compile(pattern, re.I)
    for name, pattern in {
        "sources": rf"\b{_COMPARES}.*\b{_SOURCE}|\b{_SOURCE} (?:accurately|faithfully|correctly)",
        "count": r"\b(?:words|pages|sentences|paragraphs|length|concise|brief|wörter\w?|seiten|mots|palabras|páginas"
        r"|parole|palavras|woorden|слов)\b|\b(?:word|page) (?:count|limit)|\d+ ?[字語단]",
        "files": r"\b(?:files?|filename|pdf|docx?|xlsx?|pptx?|excel|powerpoint|word (?:document|format)|spreadsheet)\b",
        "changes": r"\b(?:un)?track(?:ed)?[- ](?:changes?|edits?|insertions?|deletions?)"
        r"|\b(?:redlin|(?:are|is) tracked)",
        "compare": r"\b(?:original|unchanged|unaltered|untracked|no other (?:changes|edits)"
        r"|(?:previous|earlier) (?:version|draft))\b",
    }.items()
}
"""The wording that calls for each choice type that reads something other than the answer's own text."""

ORIGINAL = re.compile(
    r"\b(?:(?:from|to|with|in|as) the (?:original|(?:previous|earlier) (?:version|draft))(?: (?:\w+ )?"
    rf"{WORK})?\W*$|untracked|no other (?:changes|edits))",
    re.I,
)
"""It cannot be settled without the file that the answer revises."""
