"""`switch-tasks serve` with 16 clients, beside a plain `transformers` pipeline that takes one pair at a time.

Each of REALSumm's items is one request: the answer as the state, the criterion as a yes-or-no question. The first case
only warms up, and no request repeats. The embedded model may read several pairs for one question, so the pipeline runs
twice: on those same pairs, and as one would first write it, with the large model on one pair for each question.
"""

import asyncio
import json
import os
import subprocess
import sys
import time
from operator import eq
from statistics import fmean
from unittest.mock import patch

from switch_tasks import BoolQuestion, Request, find_decider
from switch_tasks.toolkit.text import read_text

from .judging import SETS, percent
from .measuring import times

CLIENTS = 16


def labelled_requests(case):
    answer = "\n\n".join(read_text(file) for file in sorted((case / "answer").iterdir()))
    labels = json.loads(read_text(case / "labels.json"))
    return [
        (Request(answer, {"met": BoolQuestion(item["criterion"])}), labels[item["id"]]["met"])
        for item in json.loads(read_text(case / "rubric.json"))
    ]


def timed(verdicts_of, warm_up, requests):
    verdicts_of(warm_up)
    started = time.perf_counter()
    verdicts = verdicts_of(requests)
    return time.perf_counter() - started, verdicts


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
    command = [sys.executable, "-m", "switch_flows", "serve", "--model", "local/fast", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            decider = find_decider("serve/local/fast", base_url=url, api_key=os.environ.get("SWITCH_TASKS_SERVE_KEY"))
            return timed(lambda some: asyncio.run(ask(decider, some, CLIENTS)), warm_up, requests)
        finally:
            server.terminate()


class Pipeline:
    """Takes the place of the embedded model's own scorer of pairs."""

    def __init__(self, weights):
        import transformers

        from switch_tasks.deciders.embedded.runtime.pytorch import device_and_type

        device, dtype = device_and_type()
        self._classify = transformers.pipeline("text-classification", str(weights.folder()), device=device, dtype=dtype)

    def __call__(self, pairs):
        return [self._log_odds(*pair) for pair in pairs]

    def _log_odds(self, text, other):
        rows = self._classify({"text": text, "text_pair": other}, top_k=None, function_to_apply="none", truncation=True)
        logits = {row["label"]: row["score"] for row in rows}
        return logits["entailment"] - logits["not_entailment"] if len(rows) > 1 else rows[0]["score"]


def same_pairs(warm_up, requests):
    with patch("switch_tasks.deciders.embedded.runtime.networks.PairScorer", Pipeline):
        decider = find_decider("local/fast")
        return timed(lambda some: asyncio.run(preloaded_and_asked(decider, some)), warm_up, requests)


async def preloaded_and_asked(decider, requests):
    await decider.preload()
    return await ask(decider, requests, 1)


def one_pair_each(warm_up, requests):
    from switch_tasks.deciders.embedded.hub import GRADER
    from switch_tasks.deciders.embedded.statements import statement

    score = Pipeline(GRADER)

    def verdicts(some):
        return [
            odds >= 0 for odds in score([(each.state, statement(each.questions["met"].instructions)) for each in some])
        ]

    return timed(verdicts, warm_up, requests)


def rows():
    first, *others = map(labelled_requests, sorted((SETS / "realsumm").iterdir()))
    requests, labels = zip(*(pair for case in others for pair in case), strict=True)
    contenders = {
        f"`serve`, {CLIENTS} clients": served,
        "a pipeline, the same pairs": same_pairs,
        "a pipeline, the large model only": one_pair_each,
    }
    ran = {name: run([request for request, _ in first], requests) for name, run in contenders.items()}
    our_seconds, our_verdicts = next(iter(ran.values()))
    for name, (seconds, verdicts) in ran.items():
        yield {
            "": name,
            "Seconds": round(seconds, 1),
            "Over ours": times(seconds / our_seconds),
            "Same verdicts": f"{sum(map(eq, verdicts, our_verdicts, strict=True))} of {len(requests)}",
            "Accuracy": percent(fmean(map(eq, verdicts, labels, strict=True))),
        }
