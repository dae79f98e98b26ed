"""What the benchmarks of reading files share."""

import os
import re
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import psutil

from switch_domains.judge.documents import read_document

from .measuring import fresh


def cpu_seconds(work: Callable[[], object]) -> float:
    """With that of the reader processes, Tesseract and LibreOffice."""

    def others() -> float:
        readers = sum(_own_seconds(child) for child in psutil.Process().children())
        return os.times().children_user + os.times().children_system + readers

    before, start = others(), time.process_time()
    work()
    return time.process_time() - start + others() - before


def uncached_text(path: Path) -> str:
    """With its attachments', a block to a line."""
    with patch.dict(os.environ, SWITCH_TASKS_CACHE=str(fresh())):
        return "\n".join(block.text for each in read_document(path).with_attachments() for block in each.blocks)


def words(text: str) -> list[str]:
    """Runs of letters, and numbers with their separators."""
    return re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+", unicodedata.normalize("NFKC", text).casefold())


def _own_seconds(process: psutil.Process) -> float:
    precise = Path(f"/proc/{process.pid}/schedstat")  # elsewhere, in steps of 10 ms
    return int(precise.read_text().split()[0]) / 1e9 if precise.exists() else sum(process.cpu_times()[:2])
