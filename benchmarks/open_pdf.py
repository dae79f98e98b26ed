"""Opening a PDF for the judge, beside PyMuPDF's bare text extraction. The least CPU time of five rounds."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

import pymupdf

from switch_domains.judge.documents import read_document

from .judging import SETS, repeated_report
from .measuring import Row, fresh, times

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
        return [_cpu_seconds(work, path) for work in (_bare, read_document, read_document)]


def _bare(path: Path) -> None:
    with pymupdf.open(path) as document:
        for page in document:
            page.get_text()


def _cpu_seconds(work: Callable[[Path], object], path: Path) -> float:
    def used() -> float:  # With Tesseract's.
        return time.process_time() + os.times().children_user + os.times().children_system

    start = used()
    work(path)
    return used() - start
