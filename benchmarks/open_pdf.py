"""Opening a PDF for the judge, beside PyMuPDF's bare text extraction. The least CPU time of five rounds."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pymupdf

from switch_domains.judge.documents import read_document

from .judging import SETS, repeated_report
from .measuring import Row, fresh, times
from .reading import cpu_seconds

ROUNDS = 5


def rows() -> Iterator[Row]:
    pdfs = {path.parents[1].name: path for path in sorted(SETS.glob("nc-financebench/*/answer/*.pdf"))}
    pdfs |= {f"our sample, repeated to {n:,}": repeated_report(fresh() / "report.pdf", n) for n in (200, 2000)}
    for name, path in pdfs.items():
        bare, first, second = map(min, zip(*(_round(path) for _ in range(ROUNDS)), strict=True))
        yield {
            "": name,
            "Pages": len(pymupdf.open(path)),
            "Bare, s": round(bare, 2),
            "First time, over bare": times(first / bare),
            "Second time, over bare": times(second / bare),
        }


def _round(path: Path) -> list[float]:
    with patch.dict(os.environ, SWITCH_TASKS_CACHE=str(fresh())):
        return [cpu_seconds(partial(work, path)) for work in (_bare, read_document, read_document)]


def _bare(path: Path) -> None:
    with pymupdf.open(path) as document:
        for page in document:
            page.get_text()
