"""Words in a criterion that make it worth asking the model what it needs, or showing it a fact. They settle nothing."""

import re

_HINTS = {
    "looks": r"""layout|laid out|fonts?|type(?:face|set)s?|typography|colou?r\w*|white ?space|spac(?:ing|ed)|margins|
        visual\w*|(?:il)?legib\w+|readable|looks?|appearance|(?:un)?cluttered|formatt(?:ed|ing)|design|aesthetic\w*|
        cut off|clipped|truncated|overlap\w*|overflow\w*|logo|letterhead|watermark|bold\w*|italic\w*|underlined|
        \w*aligned|cent(?:e?red)|shaded|highlighted|landscape|portrait|resolution|blurry|borders?|red|green|blue|
        yellow|schrift\w+|seitenr\w+|mise en page|typographie|maquetaci\w+|tipograf\w+|impaginazione|opmaak|
        шрифт\w*|в[её]рстк\w+|\w*(?:排版|字体|レイアウト|フォント|레이아웃|글꼴)\w*""",
    "picture": r"(?:chart|graph|diagram|picture|photo\w*|image|screenshot|illustration|plot|map)s?|(?:a|the) figure",
    "sources": r"""sources?|originals?|unchanged|unaltered|untracked|faithful\w*|hallucinat\w+|fabricat\w+|
        (?:provided|attached|supplied|input|reference) \w+|(?:previous|earlier) (?:version|draft)""",
    "reference": r"reference|(?:model|gold|ideal|expected|sample) (?:answer|solution|response|output)|ground truth",
    "count": r"""\d.*\b(?:words|pages|sentences|paragraphs)|(?:word|page) (?:count|limit)|concise|brief|
        \w*\d+ ?[字語단]\w*""",
    "files": r"files?|filename|pdf|docx?|xlsx?|pptx?|excel|powerpoint|word (?:document|format)|spreadsheet",
    "changes": r"(?:un)?track(?:ed)?[- ](?:changes?|edits?|insertions?|deletions?)|redlin\w+|(?:are|is) tracked",
    "compare": r"""original|unchanged|unaltered|untracked|no other (?:changes|edits)|
        (?:previous|earlier) (?:version|draft)""",
}
_PATTERNS = {
    name: re.compile(r"\b(?:{})\b".format(re.sub(r"\n\s*", "", words)), re.I) for name, words in _HINTS.items()
}
_CONDITION = re.compile(
    r"(?:if|when(?:ever)?|where) (?P<before>[^,:;]{5,300}),|[^:]{5,500}?, (?:if|when|where) (?P<after>[^,:;]{5,300})$",
    re.I,
)
HINTED = 2000
"""The characters of a criterion that are looked at."""


def hints_in(criterion: str) -> frozenset[str]:
    return frozenset(name for name, pattern in _PATTERNS.items() if pattern.search(criterion[:HINTED]))


def condition_in(criterion: str) -> str | None:
    """For "If a voucher is offered, states its expiry", "A voucher is offered." """
    found = _CONDITION.match(criterion)
    words = (found["before"] or found["after"]).rstrip(". ") if found else ""
    return f"{words[0].upper()}{words[1:]}." if len(words.split()) >= 3 else None
