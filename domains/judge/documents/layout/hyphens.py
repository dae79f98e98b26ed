"""A hyphen at a line's end may only split a word (infor-mation), or belong to it (re-sign)."""

import re
import string
from functools import cache
from typing import TYPE_CHECKING

from ..contents import Block, tidy
from ..spans import struck_on
from .lines import Line

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_UNDECIDED = "\ufdd0"  # a code that Unicode keeps for such use
_BROKEN = re.compile(rf"(?<![^\W\d_])([^\W\d_]*+){_UNDECIDED}(?=([^\W\d_]*))")
_PREFIXES = ("pre", "multi", "inter", "intra", "semi", "bi", "un")  # not words, yet often followed by a hyphen
_PUNCTUATION = string.punctuation + "“”‘’"


def paragraph_text(lines: list[Line]) -> str:
    """The lines as one. It may hold marks that `mend_hyphens` must replace."""
    parts = [line.text for line in lines]
    for index in range(len(parts) - 1):
        part = parts[index]
        if part[-1] == "]" and (rest := struck_on(part, parts[index + 1])):
            part, parts[index + 1] = part[:-1], rest
        before, after = part[-2:-1], parts[index + 1][0]
        if part[-1] in "-‐" and before.isalpha() and after.islower():
            is_compound = "-" in part.rpartition(" ")[2][:-1]
            parts[index] = part if is_compound else part[:-1] + _UNDECIDED
        elif not _runs_on(before, part[-1], after):
            parts[index] = part + " "
    return tidy("".join(parts))


def mend_hyphens(blocks: list[Block]) -> list[Block]:
    """The document's own spelling decides. Otherwise the hyphen stays between two words, which loses nothing."""
    if not any(_UNDECIDED in block.text for block in blocks):
        return blocks
    spelt = {word.strip(_PUNCTUATION) for word in set(" ".join(block.text for block in blocks).lower().split())}

    def mended(broken: re.Match[str]) -> str:
        start, end = broken[1].lower(), broken[2].lower()
        if f"{start}-{end}" in spelt or start + end in spelt:
            return broken[1] + ("-" if f"{start}-{end}" in spelt else "")
        words = _english()
        is_start = start in words or (start in _PREFIXES and start + end not in words)
        is_ending = len(end) <= 3 and start + end in words
        return broken[1] + ("-" if is_start and end in words and not is_ending else "")

    def mend(text: str) -> str:
        return _BROKEN.sub(mended, text) if _UNDECIDED in text else text

    return [Block(mend(text), page, kind, header and mend(header)) for text, page, kind, header in blocks]


def _runs_on(before: str, last: str, after: str) -> bool:
    """Whether no space belongs at the break: in a range, after a minus sign, or in Chinese and Japanese."""
    if last in "-‐−–":
        return before.isalnum() or (last != "–" and before in " (" and (after.isdigit() or after in "$€£"))
    return last == "\xad" or "\u3000" <= last <= "\u9fff"


@cache
def _english() -> SpellChecker:
    from spellchecker import SpellChecker

    return SpellChecker()
