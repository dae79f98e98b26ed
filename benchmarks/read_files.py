"""Our readers beside markitdown, on the public files: phrases and rows kept, and CPU time. Neither runs OCR."""

import json
import re
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from .measuring import DATA, PEERS, PEERS_PYTHON, PROGRAM, Row, fresh, timed, times
from .reading import cpu_seconds, uncached_text, words

ROUNDS = 3
KINDS = {"PDF": ".pdf", "Word": ".docx", "Excel": ".xlsx", "PowerPoint": ".pptx", "HTML": ".html", "CSV": ".csv"}
LONG = (
    "judge/contractnli/*/answer/*.docx",
    "judge/cuad/jointcorp*/answer/*.pdf",
    "judge/nc-mmlongbench/netflix*/answer/*.pdf",
    "wikipedia/legacy_page_*.html",
)


def rows() -> Iterator[Row]:
    listed = {path: json.loads(path.read_text()) for path in sorted(DATA.glob("documents/*/expected.json"))}
    expected = {path.with_name(each["file"]): each for path, each in listed.items() if "password" not in each}
    expected |= {path: {} for pattern in LONG for path in sorted(DATA.glob(pattern))}
    command = [PEERS_PYTHON, PEERS / "read_markitdown.py", str(ROUNDS), *expected]
    peer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    for kind, suffix in KINDS.items():
        paths = [path for path in expected if path.suffix == suffix]
        with patch("shutil.which", lambda name: None):
            ours = {path: uncached_text(path) for path in paths}
            seconds = sum(min(cpu_seconds(partial(uncached_text, path)) for _ in range(ROUNDS)) for path in paths)
        theirs = {path: peer[str(path)]["text"] for path in paths}
        their_seconds = sum(peer[str(path)]["seconds"] for path in paths)
        lost = {path: set(words(re.sub(r"\]\(.*?\)", " ", theirs[path]))) - set(words(ours[path])) for path in paths}
        print(*(f"{path.name}: {sorted(each)[:40]}" for path, each in lost.items() if each), sep="\n", file=sys.stderr)
        yield {
            "": f"{kind} ({len(paths)})",
            "Phrases, ours": _kept(ours, expected, "phrases"),
            "Phrases, markitdown": _kept(theirs, expected, "phrases"),
            "Rows, ours": _kept(ours, expected, "rows"),
            "Rows, markitdown": _kept(theirs, expected, "rows"),
            **_timings(seconds, their_seconds),
        }
    yield _whole_commands(next(path for path in expected if path.suffix == ".docx"))


def _whole_commands(path: Path) -> Row:
    def seconds(*command: object) -> float:
        return min(cpu_seconds(partial(timed, command, {"SWITCH_TASKS_CACHE": str(fresh())})) for _ in range(ROUNDS))

    ours, theirs = seconds(*PROGRAM, "read", path), seconds(PEERS_PYTHON, "-m", "markitdown", path)
    return {"": "The whole command, on one Word file"} | dict.fromkeys("1234", "") | _timings(ours, theirs)


def _timings(ours: float, theirs: float) -> Row:
    milliseconds = {"Ours, ms": round(1000 * ours, 1), "markitdown, ms": round(1000 * theirs, 1)}
    return milliseconds | {"Its time over ours": times(theirs / ours)}


def _kept(texts: dict[Path, str], expected: dict[Path, dict], what: str) -> str:
    found = []
    for path, text in texts.items():
        # Markdown's own marks are no loss.
        lines = unicodedata.normalize("NFKC", text).replace("**", "").replace("\\", "").splitlines()
        if what == "rows":
            wanted = expected[path].get("same_row", [])
            found += (any(all(cell in line for cell in row) for line in lines) for row in wanted)
        else:
            whole = " ".join(" ".join(lines).split())
            found += (each in whole for key in ("must_find", "displayed_as") for each in expected[path].get(key, []))
    return f"{sum(found)} of {len(found)}" if found else ""
