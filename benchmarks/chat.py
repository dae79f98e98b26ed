"""A real chat model as the judge, beside autorubric with the same model.

    python -m benchmarks.chat URL [physics] [contract]

URL is a llama.cpp server with an 8k window, such as `python -m benchmarks.llama_server`. Only held-out cases are used.
"""

import hashlib
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import httpx

import switch_tasks
from switch_domains.judge.results.agreement.reporting import Scorecard

from .agreement import half
from .judging import answer_text, percent
from .measuring import PEERS, PEERS_PYTHON, Row, fresh, timed

SAMPLE = 6
"""The cases that autorubric grades too, since it is slow."""


def held_out(name: str) -> list[Path]:
    """In the order of their hashes, so that the first few are a fair sample."""
    return sorted(half(name, tuning=False), key=lambda case: hashlib.sha256(case.name.encode()).digest())


def physics(url: str) -> Iterator[Row]:
    cases = held_out("physics")
    yield _ours("The judge, on the sample", cases[:SAMPLE], url)
    yield _autorubric(cases[:SAMPLE], url)
    yield _ours("The judge, on all held-out cases", cases, url)


def contract(url: str) -> Iterator[Row]:
    case = held_out("cuad")[0]
    tokens = httpx.post(f"{url}/tokenize", json={"content": answer_text(case)}, timeout=60).json()["tokens"]
    yield _ours(case.name, [case], url) | {"Tokens in the contract": len(tokens)}


def _ours(name: str, cases: list[Path], url: str) -> Row:
    started = time.perf_counter()
    run = switch_tasks.run(cases, out=fresh(), model=switch_tasks.find_decider("chat/model", base_url=url))
    seconds, card = time.perf_counter() - started, Scorecard(run).data()
    return _row(name, card["items"], card["figures"]["balanced_accuracy"]["value"], run.usage().input_tokens, seconds)


def _autorubric(cases: list[Path], url: str) -> Row:
    rubrics = [json.loads((case / "rubric.json").read_text()) for case in cases]
    rows = [
        {"task": (case / "task.md").read_text(), "answer": answer_text(case), "rubric": rubric}
        for case, rubric in zip(cases, rubrics, strict=True)
    ]
    (file := fresh() / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    peer = timed([PEERS_PYTHON, PEERS / "chat_autorubric.py", url, file, 1])
    graded = json.loads(peer.output.splitlines()[-1])
    is_right: dict[bool, list[bool]] = {True: [], False: []}
    for case, rubric, result in zip(cases, rubrics, graded, strict=True):
        labels = json.loads((case / "labels.json").read_text())
        for item, met in zip(rubric, result["met"], strict=True):
            is_right[labels[item["id"]]["met"]].append(met == labels[item["id"]]["met"])
    balanced, tokens = fmean(map(fmean, is_right.values())), sum(result["tokens"] for result in graded)
    return _row("autorubric, on the sample", sum(map(len, rubrics)), balanced, tokens, peer.seconds)


def _row(name: str, items: int, balanced: float, tokens: int, seconds: float) -> Row:
    return {"": name, "Items": items, "Balanced": percent(balanced), "Input tokens": tokens, "Seconds": round(seconds)}


if __name__ == "__main__":
    parts = {"physics": physics, "contract": contract}
    for name in sys.argv[2:] or parts:
        for row in parts[name](sys.argv[1]):
            print(row, flush=True)
