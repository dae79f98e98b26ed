"""What the judge's benchmarks share."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

import pymupdf

from switch_domains.judge import Judge
from switch_domains.judge.documents import read_folder
from switch_domains.judge.grading.case import Case
from switch_domains.judge.grading.state import Grading, Progress
from switch_tasks import Request
from switch_tasks.deciders.embedded.models import count_input_tokens

from .measuring import DATA, ROOT

SETS = DATA / "judge"
REPORT = ROOT / "cases" / "judge" / "water-report"


class ReadEverything(Judge):
    """Checks every item against every passage, in windows that the items share."""

    async def start(self, case: Case) -> Grading:
        case.judge = case.judge.model_copy(update={"rounds": 1, "sure": 1.0, "keep": 0})
        return Grading(items=[Progress(number=n, queue=tuple(case.passages)) for n in range(len(case.criteria))])


EVERYTHING = f"{__name__}:ReadEverything"


def repeated_report(path: Path, pages: int) -> Path:
    with pymupdf.open() as document, pymupdf.open(REPORT / "answer" / "report.pdf") as sample:
        while left := pages - len(document):
            document.insert_pdf(sample, to_page=min(left, len(sample)) - 1, final=False)
        document.save(path)
    return path


def answer_text(case: Path) -> str:
    return "\n\n".join(document.text for document in read_folder(case / "answer"))


def tokens_in(texts: Iterable[str]) -> int:
    """As the embedded model counts them."""
    return sum(asyncio.run(count_input_tokens(Request(text, {}))) for text in texts)


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"
