"""`switch-tasks serve` with 16 clients, beside a plain `transformers` pipeline that takes one pair at a time.

    python benchmarks/serve.py DATA [--float32]

DATA is a folder of labelled judge cases with short text answers, such as REALSumm's. Each rubric item is one request:
the answer as the state, the criterion as a yes-or-no question. The first case only warms up, and no request repeats.
Every contender computes in the same number type; --float32 stands for a CPU without bfloat16.

The embedded model may read several pairs for one question, so the pipeline runs twice: on those same pairs, which
should give the same verdicts, and as one would first write it, with the large model on one pair for each question.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import psutil

from switch_tasks import BoolQuestion, Request, find_decider, read_text

CLIENTS = 16


def labelled_requests(case):
    answer = "\n\n".join(read_text(file) for file in sorted((case / "answer").iterdir()))
    labels = json.loads(read_text(case / "labels.json"))
    return [
        (Request(answer, {"met": BoolQuestion(item["criterion"])}), labels[item["id"]]["met"])
        for item in json.loads(read_text(case / "rubric.json"))
    ]


def timed(verdicts_of, warm_up, requests, *processes):
    def cpu():
        return sum(sum(process.cpu_times()[:2]) for process in (psutil.Process(), *processes))

    verdicts_of(warm_up)
    started, cpu_before = time.perf_counter(), cpu()
    verdicts = verdicts_of(requests)
    return {"seconds": time.perf_counter() - started, "cpu_seconds": cpu() - cpu_before, "verdicts": verdicts}


async def ask(decider, requests, clients):
    free = asyncio.Semaphore(clients)

    async def verdict(request):
        async with free:
            return (await decider.decide(request)).answers["met"].p >= 0.5

    await decider.open()
    try:
        return await asyncio.gather(*map(verdict, requests))
    finally:
        await decider.close()


def served(warm_up, requests):
    command = [sys.executable, "-m", "switch_flows", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            decider = find_decider("serve/local", base_url=url, api_key=os.environ.get("SWITCH_TASKS_SERVE_KEY"))
            process = psutil.Process(server.pid)
            return timed(lambda some: asyncio.run(ask(decider, some, CLIENTS)), warm_up, requests, process)
        finally:
            server.terminate()


class Pipeline:
    """Takes the place of the embedded model's own scorer of pairs."""

    def __init__(self, weights):
        import transformers

        from switch_tasks.deciders.local.networks import device_and_type

        device, dtype = device_and_type()
        self._classify = transformers.pipeline("text-classification", str(weights.folder()), device=device, dtype=dtype)

    def __call__(self, pairs):
        return [self._log_odds(*pair) for pair in pairs]

    def _log_odds(self, text, other):
        rows = self._classify({"text": text, "text_pair": other}, top_k=None, function_to_apply="none", truncation=True)
        logits = {row["label"]: row["score"] for row in rows}
        return logits["entailment"] - logits["not_entailment"] if len(rows) > 1 else rows[0]["score"]


def same_pairs(warm_up, requests):
    with patch("switch_tasks.deciders.local.networks.PairScorer", Pipeline):
        decider = find_decider("local")
        return timed(lambda some: asyncio.run(preloaded_and_asked(decider, some)), warm_up, requests)


async def preloaded_and_asked(decider, requests):
    await decider.preload()
    return await ask(decider, requests, 1)


def one_pair_each(warm_up, requests):
    from switch_tasks.deciders.local.hub import GRADER
    from switch_tasks.deciders.local.statements import statement

    score = Pipeline(GRADER)

    def verdicts(some):
        return [
            odds >= 0 for odds in score([(each.state, statement(each.questions["met"].instructions)) for each in some])
        ]

    return timed(verdicts, warm_up, requests)


def measure(data):
    first, *others = [labelled_requests(file.parent) for file in sorted(data.rglob("labels.json"))]
    requests, labels = zip(*(pair for case in others for pair in case), strict=True)
    contenders = {
        f"serve, {CLIENTS} clients": served,
        "pipeline, the same pairs": same_pairs,
        "pipeline, large model, one pair a question": one_pair_each,
    }
    rows = {name: run([request for request, _ in first], requests) for name, run in contenders.items()}
    ours = next(iter(rows.values()))
    return [
        {
            "name": name,
            "requests": len(requests),
            "seconds": row["seconds"],
            "cpu_seconds": row["cpu_seconds"],
            "times_ours": row["seconds"] / ours["seconds"],
            "same_verdicts": sum(a == b for a, b in zip(row["verdicts"], ours["verdicts"], strict=True)),
            "accuracy": fmean(a == b for a, b in zip(row["verdicts"], labels, strict=True)),
        }
        for name, row in rows.items()
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--float32", action="store_true")
    arguments = parser.parse_args()
    if arguments.float32:
        os.environ["SWITCH_TASKS_FLOAT32"] = "1"
    print("| | Seconds | CPU seconds | Times ours | Same verdicts | Agreement with labels |\n|---|---|---|---|---|---|")
    for row in measure(arguments.data):
        print(
            "| {name} | {seconds:.1f} | {cpu_seconds:.1f} | {times_ours:.2f} | {same_verdicts} of {requests} "
            "| {accuracy:.1%} |".format(**row)
        )


if __name__ == "__main__":
    main()
