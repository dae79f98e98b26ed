"""How far the judge agrees with people, and what it reads to get there.

    python benchmarks/judge.py DATA [--out runs/judge] [--model ID] [--sets NAME...]

DATA holds one folder of labelled cases for each set. A run that was interrupted goes on where it stopped.
Afterwards a sample is graded twice more, side by side: by the judge, and by reading everything with the same model.
"""

import argparse
import asyncio
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean, median

import switch_tasks
from switch_domains.judge import Judge, ranking
from switch_domains.judge.agreement.reporting import Scorecard
from switch_domains.judge.case import Case
from switch_domains.judge.documents import read_folder
from switch_domains.judge.state import Grading, Progress
from switch_tasks import Request, markdown_table
from switch_tasks.deciders.local.models import count_input_tokens

SETS = ("realsumm", "summhay", "contractnli", "cuad", "nc-financebench")
SAMPLE = {"contractnli": (3, 17), "cuad": (1, 6)}
"""The first cases of a set by name, and the first items of each. Reading everything takes too long for more."""


class ReadEverything(Judge):
    """Checks every item against every passage, in windows that the items share."""

    async def start(self, case: Case) -> Grading:
        case.judge = case.judge.model_copy(update={"rounds": 1, "sure": 1.0, "keep": 0})
        return Grading(items=[Progress(number=n, queue=case.of_kind("text")) for n in range(len(case.criteria))])


def tokens_of(text: str) -> int:
    return asyncio.run(count_input_tokens(Request(text, {})))


def own_tokens(cases: Path) -> int:
    return sum(tokens_of(document.text) for answer in cases.glob("*/answer") for document in read_folder(answer))


def measured(cases: Path, out: Path, model: str, domain: type[Judge] = Judge) -> dict:
    ranked: set[str] = set()
    similarities = ranking.similarities

    async def noting(query, texts):
        ranked.update(texts)
        return await similarities(query, texts)

    ranking.similarities, started = noting, time.process_time()
    run = switch_tasks.run(cases, out=out, model=model, domain=domain)
    ranking.similarities, seconds = similarities, time.process_time() - started
    card = Scorecard(run, None).data()
    figures = {name: figure["value"] for name, figure in card["figures"].items() if figure}
    own, interval = own_tokens(cases), card["figures"]["balanced_accuracy"]
    return {
        "Items": card["items"],
        "Accuracy": percent(figures["accuracy"]),
        "Balanced": percent(figures["balanced_accuracy"]),
        "95% interval": f"{percent(interval['low'])} to {percent(interval['high'])}",
        "Undecided": card["counts"]["undecided"] + card["counts"]["failed"],
        "Calibration error": round(figures["calibration_error"], 2),
        "Page in first 5": percent(figures.get("evidence_pages")),
        "Input tokens": run.usage().input_tokens,
        "Over the documents'": round(run.usage().input_tokens / own, 3),
        "Embedded for ranking": round(tokens_of(" ".join(ranked)) / own, 2),
        "Median steps": median(result.steps for result in run.results()),
        "CPU s": round(seconds),
    }


def percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 1)


def sampled(cases: Path, count: int, items: int, to: Path) -> Path:
    for case in sorted(cases.iterdir())[:count]:
        copy = to / case.name
        if not copy.exists():
            shutil.copytree(case, copy, copy_function=shutil.copyfile, ignore=shutil.ignore_patterns("rubric.json"))
            copy.chmod(0o755)
            kept = json.loads((case / "rubric.json").read_text())[:items]
            labels = json.loads((case / "labels.json").read_text())
            (copy / "rubric.json").write_text(json.dumps(kept))
            (copy / "labels.json").write_text(json.dumps({item["id"]: labels[item["id"]] for item in kept}))
    return to


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=Path("runs/judge"))
    parser.add_argument("--model", default="local")
    parser.add_argument("--sets", nargs="*", default=SETS)
    parser.add_argument("--sample", choices=["judge", "everything", "none"], help="Only this side of the sample.")
    given = parser.parse_args()

    rows = [{"Set": name} | measured(given.data / name, given.out / name, given.model) for name in given.sets]
    if rows:
        print(markdown_table(rows), flush=True)
    if labelled := [row["Balanced"] for row in rows if not row["Set"].startswith("nc-")]:
        print(f"Mean balanced accuracy over the {len(labelled)} sets that people labelled: {fmean(labelled):.1f}\n")
    if given.sample is None:
        for side in "judge", "everything":  # A process each, since the embedded model remembers what it has read.
            subprocess.run([sys.executable, *sys.argv, "--sample", side, "--sets"], check=True)
    elif given.sample != "none":
        domain, rows = Judge if given.sample == "judge" else ReadEverything, []
        for name, size in SAMPLE.items():
            cases = sampled(given.data / name, *size, given.out / "samples" / name)
            out = given.out / f"{name}-sample-{given.sample}"
            rows.append({"Sample": f"{name}, {given.sample}"} | measured(cases, out, given.model, domain))
        print(markdown_table(rows), flush=True)


if __name__ == "__main__":
    main()
