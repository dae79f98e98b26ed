"""What a criterion's words suggest about it. A hint settles nothing: the model is asked, and overrules it if sure.

Small models say little about a criterion alone, so a strong hint stands where the model has no clear opinion.
"""

import re

HINTED = 2000
"""The characters of a criterion that are looked at."""


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(r"\b(?:{})\b".format(re.sub(r"\n\s*", "", words)), re.I)


_FAINT = {
    "looks": r"""colou?r\w*|spac(?:ing|ed)|margins|visual\w*|readable|looks?|appearance|formatt(?:ed|ing)|design|
        cut off|truncated|overlap\w*|bold\w*|italic\w*|underlined|aligned|cent(?:e?red)|shaded|highlighted|borders?|
        red|green|blue|yellow|landscape|portrait|resolution""",
    "picture": r"(?:image|plot|map|figure)s?",
    "sources": r"sources?|originals?|unchanged|faithful\w*|hallucinat\w+|fabricat\w+|attached",
    "reference": r"reference|ideal|gold|expected",
    "count": r"""\d+ (?:words|pages|sentences|paragraphs)|(?:word|page) (?:count|limit)|concise|brief|
        \w*\d+ ?[字語단]\w*""",
    "arithmetic": r"arithmetic\w*|(?:mis)?calculat\w+|comput(?:es|ations?)|maths?|mathematical\w*|sums",
    "files": r"files?|filename|pdf|docx?|xlsx?|pptx?|excel|powerpoint|word (?:document|format)|spreadsheet",
    "changes": r"(?:un)?track(?:ed)?[- ](?:changes?|edits?|insertions?|deletions?)|redlin\w+|(?:are|is) tracked",
    "compare": r"""original|un(?:changed|altered|tracked)|no other (?:changes|edits)|
        (?:previous|earlier) (?:version|draft)""",
}
_STRONG = {
    "looks": r"""layout|laid out|fonts?|typefaces?|typography|colou?r[- ](?:scheme|palette|cod\w+)|white ?space|
        line spacing|(?:page|inch|cm) margins|(?:il)?legible|(?:un)?cluttered|logo|letterhead|watermark|blurry|
        visual(?:ly)? (?:appeal\w*|design|hierarchy|consistent|clear|distinct)|(?:left|right)[- ]aligned|
        (?:text|label|content|element|table|head(?:er|ing)|column|cell|title|legend)s?(?: \w+){0,3}[ ]
        (?:cut off|clipped|overlap\w*|overflow\w*)|(?:head(?:er|ing)|title|cell|row|bar)s? (?:is|are) (?:in )?
        (?:red|green|blue|yellow|colou?red|shaded|cent(?:e?red))|schriftart\w*|mise en page|maquetaci\w+|tipograf\w+|
        impaginazione|шрифт\w*|\w*(?:排版|字体|レイアウト|フォント|레이아웃)\w*""",
    "picture": r"(?:chart|graph|diagram|picture|photo(?:graph)?|screenshot|illustration)s?",
    "sources": r"""(?:the|its) (?:sources?|originals?)(?=\W*$)|untracked|(?:source|provided|attached|supplied|input)[ ]
        (?:documents?|files?|data|materials?|text|article|spreadsheets?)""",
    "reference": r"(?:reference|model|gold|ideal|expected) (?:answer|solution)|the reference(?=\W*$)|ground truth",
    "avoids": r"""not|no|none|nothing|nobody|nowhere|never|neither|cannot|without|\w+n['’]t|free|absent|absence|secret|
        (?:avoid|omit|exclude|refrain|refuse|fail|lack)\w{0,3}|redacted|anonym\w+|nicht|kein\w*|ohne|pas|aucun\w?|sans|
        jamais|sin|nunca|ning\w+|não|non(?!-)|senza|geen|не|нет|без|\w*(?:[不没沒无無]|ない|않|없)\w*""",
    "throughout": r"""all|every|each|only|solely|always|throughout|whole|entire\w*|(?:keep|remain|maintain|stay)s?|
        consistent\w*|tone|style|gramma\w+|spelling|written in|polite|professional|respectful|concise|coherent|
        accurate|well[- ]organi[sz]ed|organi[sz]ation(?=\W*$)|alle\w?|tous|\w*所有\w*""",
}
_FAINT_PATTERNS = {name: _any_of(words) for name, words in _FAINT.items()}
_STRONG_PATTERNS = {name: _any_of(words) for name, words in _STRONG.items()}
_QUOTED = re.compile(r'["“][^"“”]*["”]')
_REPORTED = re.compile(r"(?i:(?<=\w )(?:that|whether|why|how)\b|\b(?:explain|describe|discuss)s\b)|(?<=\w) \w+ \w+: .*")
"""What follows it is about the world, not about the answer."""

_CONDITION = re.compile(
    r"(?:if|when(?:ever)?|where) (?P<before>[^,:;]{5,300}),|[^:]{5,500}?, (?:if|when|where) (?P<after>[^,:;]{5,300})$",
    re.I,
)
_ABOUT_THE_EXCHANGE = _any_of(
    r"""response|answer|reply|report|model|assistant|agent|tutor|user|prompt|task|question|it \w+s|
    (?:is|are|was|were) (?:offered|given|made|mentioned|included|recommended|suggested|provided|used|cited|quoted|shown|
    listed|present\w*|asked|requested|proposed|stated|named|discussed)"""
)


def strong_hints(criterion: str) -> frozenset[str]:
    own = _QUOTED.sub("", re.sub(r"^(?:ensure|check|verify|make sure)s? that", "", criterion[:HINTED], flags=re.I))
    own = _REPORTED.split(own, maxsplit=1)[0]
    return frozenset(name for name, pattern in _STRONG_PATTERNS.items() if pattern.search(own))


def faint_hints(criterion: str) -> frozenset[str]:
    """They make it worth asking the model, or showing it a fact."""
    return frozenset(name for name, pattern in _FAINT_PATTERNS.items() if pattern.search(criterion[:HINTED]))


def condition_in(criterion: str) -> str | None:
    """For "If a voucher is offered, states its expiry", "A voucher is offered." """
    found = _CONDITION.match(criterion)
    words = (found["before"] or found["after"]).rstrip(". ") if found else ""
    return f"{words[0].upper()}{words[1:]}." if len(words.split()) >= 2 else None


def is_about_the_exchange(condition: str) -> bool:
    """Rather than about the world, as in "If the fever lasts"."""
    return bool(_ABOUT_THE_EXCHANGE.search(condition))
