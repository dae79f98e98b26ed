"""Times opening a PDF for the judge beside PyMuPDF's bare text extraction.

    python benchmarks/open_pdf.py [PDF or FOLDER]...

With no argument it uses the sample report, repeated to 216 and to 2,160 pages. Each figure is the least CPU time
of several rounds, taken in turn in one process, OCR included.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pymupdf

from switch_domains.judge.documents import read_document

SAMPLE = Path(__file__).parent.parent / "cases" / "judge" / "water-report" / "answer" / "report.pdf"
ROUNDS = 5


def bare(path: Path) -> None:
    with pymupdf.open(path) as document:
        for page in document:
            page.get_text()


def cpu_seconds(work: Callable[[Path], object], path: Path) -> float:
    def used() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    start = used()
    work(path)
    return used() - start


def measure(path: Path) -> tuple[float, float, float]:
    """Bare extraction, the first opening and the second."""
    rounds = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as os.environ["SWITCH_TASKS_CACHE"]:
            rounds.append([cpu_seconds(work, path) for work in (bare, read_document, read_document)])
    plain, first, second = map(min, zip(*rounds, strict=True))
    return plain, first, second


def repeated_samples(folder: Path) -> Iterator[Path]:
    for copies in (2, 20):
        with pymupdf.open() as document, pymupdf.open(SAMPLE) as sample:
            for copy in range(copies):
                document.insert_pdf(sample, final=copy == copies - 1)
            document.save(path := folder / f"report-x{copies}.pdf")
        yield path


def main(arguments: list[Path]) -> None:
    print("| PDF | Pages | Bare, s | First, s | First / bare | Second, s | Second / first |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        named = [pdf for path in arguments for pdf in (sorted(path.rglob("*.pdf")) if path.is_dir() else [path])]
        for path in named or repeated_samples(Path(scratch)):
            plain, first, second = measure(path)
            name = path.parent.parent.name if path.parent.name == "answer" else path.name
            times = f"{plain:.3f} | {first:.3f} | {first / plain:.2f} | {second:.3f} | {second / first:.3f}"
            print(f"| {name} | {len(pymupdf.open(path))} | {times} |", flush=True)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
