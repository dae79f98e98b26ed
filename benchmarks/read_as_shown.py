"""The words and numbers that LibreOffice prints for the public Office files, and how many of them we read."""

import sys
from collections.abc import Iterator

import pymupdf

from switch_domains.judge.documents import libreoffice
from switch_domains.judge.documents.source import Source

from .measuring import DATA, Row
from .reading import uncached_text, words

KINDS = {"Word": "docx", "Excel": "xlsx", "PowerPoint": "pptx"}


def rows() -> Iterator[Row]:
    for kind, suffix in KINDS.items():
        paths = sorted(path for folder in ("documents", "judge") for path in (DATA / folder).rglob(f"*.{suffix}"))
        shown, missed, added = [], [], []
        for path in paths:
            pages = pymupdf.open(stream=libreoffice.convert(Source(path.name, path.read_bytes()), "pdf").data)
            theirs, ours = set(words(" ".join(page.get_text() for page in pages))), set(words(uncached_text(path)))
            print(f"{path}\n  missed {sorted(theirs - ours)}\n  added {sorted(ours - theirs)}", file=sys.stderr)
            shown += theirs
            missed += theirs - ours
            added += ours - theirs
        yield {
            "": f"{kind} ({len(paths)})",
            "Words that we read too": _share(shown, missed, numbers=False),
            "Numbers that we read too": _share(shown, missed, numbers=True),
            "Only in our text": len(added),
        }


def _share(shown: list[str], missed: list[str], *, numbers: bool) -> str:
    total, lost = (sum(word[0].isdigit() == numbers for word in each) for each in (shown, missed))
    return f"{total - lost:,} of {total:,}"
